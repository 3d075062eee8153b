/** Calls of the `scipy.signal` library, on the inputs below. */
import type { CaseInput } from "../support/random-pipeline/case.ts";

export const INPUTS: Record<string, CaseInput> = {
  even: { shape: [2, 36] },
  other: { shape: [2, 36] },
  odd: { shape: [27] },
  cube: { shape: [3, 20, 2] },
  block: { shape: [1, 20, 2] },
  one: { shape: [1] },
  long: { shape: [600] },
  taper: { shape: [9] },
  gains: { shape: [36] },
  rate: { shape: [] },
  z: { shape: [2, 36], complex: true },
  zOdd: { shape: [27], complex: true },
  zTaper: { shape: [9], complex: true },
};

const everyPair = (firsts, seconds, call) => firsts.flatMap((first) => seconds.map((second) => call(first, second)));
const SIGNALS = ["even", "odd", "z", "zOdd"];

const SEGMENTINGS = [
  "",
  "nperseg=8",
  "fs=48000, nperseg=9, noverlap=6, detrend='linear'",
  "nperseg=8, nfft=13, scaling='spectrum', detrend=False",
  "window=('kaiser', 5), nperseg=7, nfft=10, noverlap=0, return_onesided=False",
  "window=taper, noverlap=-2, detrend=None",
];

/** Each gives one array. */
export const ARRAY_CALLS = [
  ...[
    "'hann', 8",
    "('tukey', 0.3), 9, False",
    "4.0, 7",
    "'flattop_periodic', 6, fftbins=False",
    "('gauss', 2), Nx=5",
  ].map((given) => `get_window(${given})`),
  ...everyPair(SIGNALS, ["", ", type='constant'"], (x, rest) => `detrend(${x}${rest})`),
  "detrend(cube, 1, 'l')",
  "detrend(cube, axis=0, type='c', bp=0, overwrite_data=False)",
  "detrend(one) + 1",
  ...everyPair(["even", "odd"], ["", ", 1", ", 2", ", N=15", ", 50"], (x, rest) => `hilbert(${x}${rest})`),
  "hilbert(cube, axis=1)",
  "hilbert(cube, 4, 0)",
  ...everyPair(SIGNALS, [1, 2, 3, 12, 27, 36, 41, 50], (x, num) => `resample(${x}, ${num}, axis=-1)`),
  ...everyPair(SIGNALS, [12, 41], (x, num) => `resample(${x}, ${num}, axis=-1, window='hamming')`),
  ...everyPair(SIGNALS, [12, 50], (x, num) => `resample(${x}, ${num}, axis=-1, domain='freq')`),
  ...everyPair(
    ["even", "z"],
    ["gains", "('kaiser', 4)", "5.0"],
    (x, window) => `resample(${x}, 20, None, 1, ${window})`,
  ),
  "resample(cube, 5)",
  "resample(cube, 8, axis=1)",
  "resample(one, 4)",
  ...everyPair(
    ["even", "zOdd"],
    ["", ", 10", ", 50", ", 1", ", 20, exp(-0.13j)", ", 9, 0.999 * exp(0.4j), 1.01 * exp(0.3j)", ", a=1j", ", 8, a=-1"],
    (x, rest) => `czt(${x}${rest})`,
  ),
  "czt(cube, 7, axis=1)",
  ...everyPair(
    ["even", "zOdd"],
    ["0.5", "[0.1, 0.3], 11", "(100, 130), m=50, fs=1000, endpoint=True", "array([0.2, -0.2])"],
    (x, rest) => `zoom_fft(${x}, ${rest})`,
  ),
  "zoom_fft(cube, 1, axis=0)",
];

/** Each gives a pair of arrays. */
export const PAIR_CALLS = [
  "resample(odd, 10, t=arange(27) * 0.5 + 3)",
  ...everyPair(["even", "zOdd"], SEGMENTINGS, (x, rest) => `welch(${x}, ${rest})`),
  ...everyPair(["even, other", "z, even"], SEGMENTINGS, (pair, rest) => `csd(${pair}, ${rest})`),
  "welch(long)",
  "welch(cube, 2.0, 'boxcar', 6, 1, 8, 'c', True, 'density', 1, 'mean')",
  "welch(odd, fs=2 + rate, nperseg=8)",
  "welch(z, window=zTaper)",
  "csd(even, even, nperseg=8)",
  "csd(even, z, nperseg=8, return_onesided=False)",
  "csd(long, odd, nperseg=16)",
  "csd(odd, long, nperseg=16)",
  "csd(cube, block, nperseg=6, axis=1)",
  "csd(even, gains, nperseg=6)",
  "coherence(even, other, nperseg=8)",
  "coherence(z, z ** 2, 10, 'hamming', 9, 3, 12, 'linear')",
  "coherence(cube, block, nperseg=6, axis=-2)",
  ...everyPair(
    ["even", "odd", "z"],
    [
      "",
      "nfft=20",
      "10, 'hann', 45, 'linear', scaling='spectrum'",
      "window=None, return_onesided=False, detrend=False",
    ],
    (x, rest) => `periodogram(${x}, ${rest})`,
  ),
  "periodogram(even, window=gains)",
  "periodogram(even, window=taper, nfft=9)",
  "periodogram(cube, axis=1)",
];

export const REFUSED_CALLS: [string, RegExp][] = [
  ["detrend(odd, bp=[5])", /Breakpoints/],
  ["detrend(odd, bp=5)", /Breakpoints/],
  ["detrend(odd, type='cubic')", /'linear' or 'constant'/],
  ["hilbert(z)", /must be real/],
  ["resample(odd, 0)", /num must be/],
  ["resample(odd, 5, domain='space')", /domain must be/],
  ["resample(odd, 5, window=taper)", /one value for each sample/],
  ["resample(odd, 5, window=cos)", /function/],
  ["welch(odd, average='median')", /median/],
  ["welch(odd, detrend=detrend)", /subtract it first|function/],
  ["welch(odd, scaling='psd')", /scaling must be/],
  ["welch(odd, nperseg=8, noverlap=8)", /noverlap must be/],
  ["welch(odd, nperseg=8, nfft=4)", /nfft must be/],
  ["welch(odd, window=gains)", /longer than the signal/],
  ["welch(odd, window=taper, nperseg=8)", /nperseg differs/],
  ["welch(odd, window='kaiser')", /beta/],
  ["csd(even, z)", /y is complex/],
  ["coherence(z, even)", /Make both complex/],
  ["periodogram(odd, window=taper)", /one value for each sample/],
  ["czt(odd, 0)", /m must be/],
  ["zoom_fft(odd, [1, 2, 3])", /fn must be/],
  ["zoom_fft(odd, 1, 1, endpoint=True)", /at least 2/],
];
