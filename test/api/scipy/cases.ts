/** Calls that SciPy answers, and calls that it refuses. Most are in f32 and tiny, since each new shape is compiled. */
import { Float16Array } from "@petamoriken/float16";
import { doubleNoise } from "../../support/numbers.ts";
import { expected, noise } from "../support.ts";
import type { Case, Operand } from "./compare.ts";

type Form = [args: Case["args"], options?: Case["options"], more?: Partial<Case>];

const each = (names: string[], forms: (name: string) => Form[]): Case[] =>
  names.flatMap((name) => forms(name).map(([args, options, more]) => ({ name, args, options, ...more })));

const real = (...shape: number[]) => noise(shape);
const complex = (...shape: number[]) => noise(shape, true);
const taps = (...shape: number[]) => noise(shape, false, 2);
const complexTaps = (...shape: number[]) => noise(shape, true, 2);
const plain = (given, shape: number[]): Operand => ({ data: Float64Array.from([given].flat(9)), shape, given });
const bare = (data): Operand => ({ data, shape: [data.length], given: data });

const FOURIER = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"];
const TRIGONOMETRIC = ["dct", "idct", "dst", "idst"];
const ALONG_AXIS = [...FOURIER, ...TRIGONOMETRIC];
const OVER_TWO = FOURIER.map((name) => `${name}2`);
const OVER_ALL = ALONG_AXIS.map((name) => `${name}n`);
const OVER_AXES = [...OVER_TWO, ...OVER_ALL];
const CONVOLUTIONS = ["convolve", "correlate"];
const SHIFTS = ["fftshift", "ifftshift"];

const takesReal = (name: string) => /^(rfft|ihfft)/.test(name);
const halvesAnAxis = (name: string) => /[rh]fft/.test(name);
const inputFor = (name: string) => (takesReal(name) || !name.includes("fft") ? real : complex);

const transforms = [
  ...each(ALONG_AXIS, (name) => {
    const x = inputFor(name);
    return [
      [[x(2, 3)]],
      [[x(2, 3)], { axis: 1, norm: "backward" }],
      [[x(2, 3)], { axis: 0, n: 3, norm: "ortho" }],
      [[x(2, 3)], { axis: -2, n: 3, norm: "ortho" }],
      [[x(2, 3)], { n: 2, norm: "forward" }],
      [[x(0, 3, 7)]],
      [[x(2, 0)], { n: 4 }],
      [[x(0, 0)], { n: 4 }],
    ];
  }),
  ...each(OVER_AXES, (name) => {
    const x = inputFor(name);
    return [
      [[x(2, 2, 3)]],
      [[x(2, 3)], { axes: 0 }],
      [[x(2, 3)], { axes: [-2] }],
      [[x(2, 3)], { axes: 0, s: 3, norm: "ortho" }],
      [[x(2, 3)], { axes: -1, s: 2, norm: "forward" }],
      [[x(2, 3)], { axes: [1, 0], s: [-1, 3] }],
      [[x(2, 0, 3)], { axes: [0, 2] }],
      [[x(2, 0)], { s: [-1, 3] }],
    ];
  }),
  ...each(OVER_ALL, (name) => [
    [[inputFor(name)(2, 3)], { s: 2, norm: "forward" }],
    [[inputFor(name)(2, 3)], { s: -1 }],
  ]),
  ...each(
    OVER_AXES.filter((name) => !halvesAnAxis(name)),
    (name) => [[[real(2, 3)], { axes: [] }], ...(name.endsWith("n") ? ([[[plain(5, [])]]] as Form[]) : [])],
  ),
  ...each(["fft", "irfft", "hfft"], () => [[[real(2, 3)]]]),
  ...each(["fft", "rfft", "dct"], () => [[[real(1)]]]),
  ...each(["irfftn", "hfft2"], () => [[[complex(2, 1)]]]),
  ...each(["dct", "idstn"], () => [[[complex(2, 3)], { type: 3 }]]),
  ...each(TRIGONOMETRIC, () => [
    [[real(2, 3)], { type: 1, orthogonalize: true }],
    [[real(2, 3)], { type: 2, norm: "ortho", orthogonalize: false }],
    [[real(2, 3)], { type: 3, norm: "forward", orthogonalize: true }],
    [[real(2, 3)], { type: 4, orthogonalize: false }],
  ]),
  ...each(["dctn", "idctn", "dstn", "idstn"], () => [[[real(2, 3)], { orthogonalize: true }]]),
];

const SIGNED = [Int8Array, Int16Array, Int32Array, Float32Array, Float64Array];
const UNSIGNED = [Uint8Array, Uint8ClampedArray, Uint16Array, Uint32Array];
const doubles = [...doubleNoise(4)];
const EVERY_KIND: Operand[] = [
  ...SIGNED.map((Kind) => bare(Kind.of(-100, 3, 127, 8))),
  ...UNSIGNED.map((Kind) => bare(Kind.of(200, 3, 255, 8))),
  bare(BigInt64Array.of(-(2n ** 40n), 3n, 2n ** 41n + 1n, 8n)),
  bare(BigUint64Array.of(2n ** 40n, 3n, 2n ** 41n + 1n, 8n)),
  plain(doubles, [4]),
];
const halves = Float16Array.from(doubles);
const singles = real(4).data;

const arrayKinds = [
  ...each(["rfft", "fftshift"], () => EVERY_KIND.map((x) => [[x]])),
  ...each(["convolve"], () => EVERY_KIND.map((x) => [[x, taps(2)]])),
  ...each(["rfft"], () => [
    [[{ ...bare(Float32Array.from(halves)), given: halves }], undefined, { note: "given as halves" }],
    [[{ data: Float32Array.of(...singles, ...singles), shape: [2, 4], given: [singles, singles] }]],
    [[{ data: Float64Array.of(...singles, ...doubles), shape: [2, 4], given: [singles, doubles] }]],
    [[plain(doubles, [4])], { precision: "f32" }, { reference: "rfft(a0.astype('f'))" }],
    [[real(4)], { precision: "f64" }, { reference: "rfft(a0.astype('d'))" }],
  ]),
  ...each(["fft"], () => [
    [[{ data: Int16Array.of(1, 2, 3, 5), shape: [2], complex: true }]],
    [
      [
        {
          data: Float64Array.of(1, 2, 3, 5),
          shape: [2],
          complex: true,
          given: { re: [1, 3], im: Float32Array.of(2, 5) },
        },
      ],
    ],
  ]),
].map((call) => ({
  // SciPy transforms an f32 operand in f32 even beside an f64 one, where fftgen keeps all the digits.
  ...(call.name === "convolve" && { reference: "convolve(a0, a1 if a0.dtype == 'f' else a1.astype('d'))" }),
  ...call,
}));

const convolutions = [
  ...each(CONVOLUTIONS, (name) => [
    ...["full", "same", "valid"].flatMap((mode): Form[] => [
      [[real(5), taps(2)], { mode }],
      [[complex(2), complexTaps(5)], { mode }],
    ]),
    [[real(5), taps(2)], { axes: 0 }],
    [[real(5), taps(2)], { axes: [-1] }],
    [[real(2, 3), complexTaps(3, 4)], { mode: "valid" }],
    [[real(3, 2), taps(2, 2)], { axes: 0 }],
    [[real(2, 4), taps(1, 2)], { axes: -1, mode: "valid" }],
    [[real(1, 4), taps(3, 2)], { axes: 1 }],
    [[real(1, 4), taps(3, 2)], { axes: [1, 0], mode: "valid" }],
    [[real(1, 4), taps(3, 2)], { mode: "same" }],
    [[real(3, 2, 1), taps(1, 2, 2)], { axes: [1] }],
    [[real(1), taps(1)]],
    [[real(), taps()]],
    [[complex(), complexTaps()]],
    // SciPy's `same` would keep only the middle kernel's row.
    [
      [real(1, 100), taps(7, 3)],
      { axes: 1, mode: "same" },
      { reference: `${name}(np.tile(a0, (7, 1)), a1, "same", 1)` },
    ],
    [[plain([], [0]), plain([], [0])], { axes: 0 }],
    [[plain([5, 6], [2]), plain([], [0])], { axes: 0 }],
    [[plain([[], []], [2, 0]), plain([[7]], [1, 1])], { axes: 1 }],
  ]),
  ...each(["convolve"], () => [
    [[plain(4967, []), plain(3920, [])]],
    [[real(6), taps(2)], { mode: "circular" }, { reference: "irfft(rfft(a0) * rfft(a1, 6))" }],
  ]),
];

const BANDS = [
  [1, 0.5, 0],
  [0, 0.5, 1],
];

const shortTime = [
  ...each(["stft"], () => [
    [[real(2, 9)], { frame: 4 }],
    [[real(3, 3)], { frame: 4, axis: 1 }],
    [[complex(9)], { frame: 4, fftLength: 6, pad: "constant", norm: "ortho" }],
    [[real(9, 2)], { frame: 4, axis: 0, hop: 3, center: false, norm: "ortho", window: "hamming" }],
    [[real(9)], { frame: 4, axis: -1, frames: 2, window: Float32Array.of(1, 0.5), value: "magnitude" }],
    [[real(9)], { frame: 4, window: ["kaiser_symmetric", 3] }],
    [[real(9)], { frame: 4, value: "power", filterbank: BANDS }],
    [[plain([1, 2, 4, 8, 3], [5])], { frame: 4 }],
    [[real(0, 9)], { frame: 4 }],
    [[real(9, 0)], { frame: 4, axis: 0 }],
  ]),
  ...each(["istft"], () => [
    [[complex(2, 5, 3)]],
    [[complex(2, 5, 3)], { axis: -1 }],
    [[complex(4, 3, 2)], { axis: 0, frame: 5, hop: 2, center: false, window: "hamming", norm: "ortho", length: 9 }],
    [[complex(0, 5, 3)]],
  ]),
];

/** Each form twice: for the first item of the result, and for the second. */
const pairs = (forms: Form[]): Form[] =>
  forms.flatMap(([args, options]) => [0, 1].map((item): Form => [args, options, { item }]));

const TIMES = [3, 3.5, 4, 4.5, 5, 5.5];

const signalFunctions = [
  ...each(["get_window"], () => [[["flattop", 6]], [[["gaussian", 2], 5], { fftbins: false }], [[8.6, 7]]]),
  ...each(["detrend"], () => [[[real(2, 9)]], [[complex(5, 2)], { axis: 0, type: "constant" }]]),
  ...each(["hilbert"], () => [[[real(2, 8)]], [[real(6, 2)], { N: 9, axis: 0 }], [[plain([1, 2, 4, 8], [4])]]]),
  ...each(["resample"], () => [
    [[real(8, 2), 6]],
    [[complex(2, 6), 9], { axis: -1, window: ["kaiser", 4] }],
    [[complex(3), 4], { window: [1, 0.5, 0.25], domain: "freq" }],
    ...pairs([[[real(6), 4], { t: TIMES }]]),
  ]),
  ...each(["welch"], () =>
    pairs([
      [[real(2, 12)]],
      [[real(30)], { fs: 48000, nperseg: 8, noverlap: 6, nfft: 9, detrend: "linear", window: ["tukey", 0.4] }],
      [[complex(12, 2)], { window: [1, 3, 2, 1], axis: 0, scaling: "spectrum", detrend: false, average: "mean" }],
    ]),
  ),
  ...each(["periodogram"], () => pairs([[[real(9)]], [[real(2, 9)], { nfft: 6, fs: 0.5, return_onesided: false }]])),
  ...each(["csd", "coherence"], () => pairs([[[real(2, 20), taps(20)], { nperseg: 6 }]])),
  ...each(["czt"], () => [[[real(6)]], [[complex(5)], { m: 4, w: { re: 0.8, im: -0.59 }, a: -1.1 }]]),
  ...each(["zoom_fft"], () => [[[real(5), 0.5]], [[real(5, 2), [10, 30]], { m: 4, fs: 100, endpoint: true, axis: 0 }]]),
];

/** Rows of noise, each with its own peak. */
function atLevels(levels: number[], shape: number[], isComplex = false, seed = 1): Operand {
  const { data } = noise([levels.length, ...shape], isComplex, seed);
  const rowLength = data.length / levels.length;
  const scaled = data.map((value, index) => value * levels[Math.floor(index / rowLength)]);
  return { data: scaled, shape: [levels.length, ...shape], complex: isComplex };
}

const LEVELS = [2e-38, 1e-35, 0, 1, 1e31, 2e37];
const impulse = (height: number) => bare(new Float32Array(1019).fill(height, 1, 2));
const inDoubles = (call: string, kind = "f") => `${call.replace(/a\d/g, "($& * np.float64(1))")}.astype("${kind}")`;
const loudThenQuiet = real(24).data.map((value, index) => value * (index < 12 ? 1e37 : 1e-37));

const wholeRange = [
  ...each(["fft", "irfft", "dct"], (name) => [[[atLevels(LEVELS, [3], name !== "dct")]]]),
  ...each(["ifft"], () => [[[atLevels([3e38], [3], true)], {}, { reference: inDoubles("ifft(a0)", "F") }]]),
  ...each(["fft"], () =>
    [1e-35, 1e-37].map((height) => [[impulse(height)], {}, { note: `of ${height}`, byRow: false }]),
  ),
  ...each(["convolve"], () => {
    const reference = inDoubles("convolve(a0, a1, axes=1)");
    const kernels = (levels: number[]) => atLevels(levels, [2], false, 2);
    return [
      [
        [atLevels([1e30, 3e38, 2e-38, 1e-19, 1e19], [4]), kernels([1e-36, 2e-38, 3e38, 1e-18, 1e18])],
        { axes: 1 },
        { reference },
      ],
      [[atLevels([1e-37], [4]), kernels([1, 1e20, 1e38])], { axes: 1 }, { reference }],
    ];
  }),
  ...each(["stft"], () => [
    [[atLevels([2e-38, 1, 1e-33], [9])], { frame: 4 }],
    [[atLevels([2e-38, 1e37], [9])], { frame: 4, value: "db", window: [1, 0.7, 0.2, 0.4] }],
    [[bare(loudThenQuiet)], { frame: 4, hop: 4, center: false }],
    [[atLevels([2e-38, 1e-20, 1e5], [9])], { frame: 4, value: "magnitude", filterbank: BANDS }],
  ]),
  ...each(["istft"], () => [[[atLevels([1e-37, 1], [5, 3], true)]]]),
].map((call) => ({ byRow: true, ...call }));

const halfSpectrum = (shape: number[], axes: number[]): Operand => {
  const half = expected({ op: "rfft", axes }, real(...shape), true);
  return { ...half, data: Float64Array.from(half.data) };
};

const helpers = [
  ...each(SHIFTS, () => [
    [[plain([1, 2, 3, 4, 5], [5])]],
    [[plain([], [0])]],
    [[real(2, 0, 3)]],
    [[complex(3, 4, 5)]],
    [[{ data: Int32Array.of(2 ** 30 + 1, 2, 3, 4, 5, 6), shape: [2, 3] }]],
    ...[0, -1, [0], [2, -3], [0, 0]].map((axes): Form => [[real(3, 4, 5)], { axes }]),
  ]),
  ...each(["fftfreq", "rfftfreq"], () => [[[1]], [[8]], [[9]], [[8, 0.3]], [[9, -2]]]),
  ...each(["expandSpectrum"], () => [
    [[halfSpectrum([3, 4], [0, 1])]],
    [[halfSpectrum([5, 4], [0])], { axes: 0, n: 5 }],
    [[halfSpectrum([3, 2, 5], [2, 0])], { axes: [-1, 0], n: 3 }],
    [[complex(0, 3)], { axes: -1 }],
  ]),
  ...each(["melFilterbank"], () => [
    [[], { sampleRate: 16000, frame: 400, bands: 20 }],
    [[], { sampleRate: 8000, frame: 65, bands: 5, low: 0, high: 3000, scale: "htk", normalize: false }],
    [[], { sampleRate: 16000, frame: 512, bands: 23, scale: "kaldi" }],
  ]),
  ...each(["prevFastLength"], () =>
    [0, 1, 13, 1021, 93059, 2 ** 31 - 1].flatMap((n): Form[] => [[[n]], [[n], { real: true }], [[n], { real: false }]]),
  ),
  // Elsewhere the two differ on purpose: each picks what is fastest for its own kernels.
  ...each(["nextFastLength"], () =>
    [0, 1, 2, 1021, 2 ** 20 - 1].map((n) => [[n], { real: true }, { reference: `next_fast_len(${n}, True)` }]),
  ),
];

export const ANSWERED = { transforms, arrayKinds, convolutions, shortTime, signalFunctions, wholeRange, helpers };

export const REFUSED: Case[] = [
  ...each(ALONG_AXIS, (name) => [
    [[real()]],
    [[real(0)]],
    [[real(3, 0)]],
    ...[{ n: -1 }, { n: 2.5 }, { n: [2] }, { axis: 2 }, { axis: -3 }, { axis: [0] }, { axes: 0 }, { norm: "none" }].map(
      (options): Form => [[inputFor(name)(2, 3)], options],
    ),
  ]),
  ...each(OVER_AXES, (name) => [
    [[real(1, 0)]],
    [[real(1, 0)], { s: [2, -1] }],
    ...[
      { s: 0 },
      { s: [2, 0] },
      { s: [2, -2] },
      { s: [2, 2, 2] },
      { s: [2, 2], axes: 0 },
      { s: 2, axes: [0, 1] },
      { axes: 2 },
      { axes: [-3] },
      { axes: [0, -2] },
      { axes: [0.5] },
      { axes: [[0]] },
      { axis: 0 },
      { norm: "" },
    ].map((options): Form => [[inputFor(name)(2, 3)], options]),
  ]),
  // SciPy's `irfft` and `hfft` take an `n` of 0 for 1, which is a slip that fftgen does not copy.
  ...each(ALONG_AXIS, (name) => [
    [[real(3)], { n: 0 }, { reference: /^(irfft|hfft)/.test(name) ? `${name}n(a0, 0)` : undefined }],
  ]),
  ...each(OVER_TWO, () => [[[real(3)]], [[real(2, 3)], { s: 2 }]]),
  ...each(OVER_AXES.filter(halvesAnAxis), () => [[[real(2, 3)], { axes: [] }], [[real()]]]),
  ...each([...ALONG_AXIS, ...OVER_AXES].filter(takesReal), () => [[[complex(2, 3)]]]),
  ...each(["irfft", "hfft"], () => [[[complex(1)]]]),
  ...each(["fft", "rfftn"], () => [
    [[real(3)], { type: 2 }],
    [[real(3)], { orthogonalize: true }],
  ]),
  ...each(TRIGONOMETRIC, () => [
    [[real(3)], { type: 0 }],
    [[real(3)], { type: 5 }],
  ]),
  ...each(["dct", "idctn"], () => [[[real(1)], { type: 1 }]]),
  ...each(CONVOLUTIONS, () => [
    [[real(2, 3), taps(2)]],
    [[real(3), taps()]],
    [[real(2, 3), taps(3, 2)], { mode: "valid" }],
    [[real(2, 3), taps(3, 2)], { axes: 1 }],
    ...[{ axes: [] }, { axes: 1 }, { axes: -2 }, { axes: [0, 0] }, { axis: 0 }, { mode: "wrap" }].map(
      (options): Form => [[real(3), taps(2)], options],
    ),
  ]),
  ...each(["stft"], () => [
    [[real()], { frame: 4 }],
    [[real(0)], { frame: 4 }],
    [[real(9)], { frame: 4, fftLength: 3 }],
    [[real(3)], { frame: 4, center: false }],
    ...[{}, { frame: 4, hop: 0 }, { frame: 4, axis: 1 }].map((options): Form => [[real(9)], options]),
  ]),
  ...each(["istft"], () => [[[complex(3)]], [[complex(5, 3)], { axis: 1 }], [[complex(5, 0)]]]),
  ...each(SHIFTS, () => [
    [[real()]],
    ...[{ axes: 2 }, { axes: [-3] }, { axis: 1 }].map((options): Form => [[real(2, 3)], options]),
  ]),
  ...each(["get_window"], () => [[["hanning", 4]], [["kaiser", 4]], [[["hann", 2], 4]], [["hann", 0]]]),
  ...each(["detrend"], () => [[[real(4)], { type: "cubic" }]]),
  ...each(["hilbert"], () => [[[complex(4)]], [[real(4)], { N: 0 }], [[real(4)], { axis: 1 }]]),
  ...each(["resample"], () => [[[real(4), 0]], [[real(4), 3], { window: [1, 2] }], [[real(4), 3], { domain: "x)" }]]),
  ...each(["welch"], () =>
    [{ noverlap: 9 }, { nfft: 4 }, { scaling: "psd" }, { window: 5 }, { window: "hann')" }].map(
      (options): Form => [[real(9)], options],
    ),
  ),
  ...each(["periodogram"], () => [[[real(9)], { nperseg: 4 }]]),
  ...each(["csd", "coherence"], () => [[[real(2, 9), taps(3, 9)]], [[real(9), complexTaps(9)]]]),
  ...each(["czt"], () => [[[real(4)], { m: 0 }]]),
  ...each(["zoom_fft"], () => [[[real(4), [1, 2, 3]]]]),
  ...each(["fftfreq", "rfftfreq"], () => [[[0]], [[2.5]], [["4"]], [[4, 0]], [[4, "1"]]]),
  ...each(["expandSpectrum"], () => [
    [[complex()]],
    [[complex(0)]],
    [[complex(3)], { axes: [] }],
    [[complex(3)], { n: 0 }],
  ]),
  ...each(["melFilterbank"], () => [[[], { sampleRate: 8000, frame: 64, bands: 4, fmin: 100 }]]),
  ...each(["prevFastLength"], () => [[[-1]], [[2.5]], [[8], { complex: true }]]),
  ...each(["nextFastLength"], () => [-1, 2.5].map((n) => [[n], {}, { reference: `next_fast_len(${n})` }])),
];
