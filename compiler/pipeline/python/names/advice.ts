/** What to tell a user who names something that pipelines lack. */
import { distance } from "fastest-levenshtein";
import { nearestChoice } from "../../../descriptor/refuse.ts";

const sortedLetters = (word: string): string => [...word].sort().join("");

/**
 * The end of a message about an unknown name. It suggests only a name that is one slip away, as a merely similar one
 * often means something else: `cumsum` is no misspelling of `sum`.
 */
export function suggestion(name: string, choices: Iterable<string>, otherwise: string): string {
  const nearest = nearestChoice(name, [...choices]) ?? "";
  const [typed, meant] = [name.toLowerCase(), nearest.toLowerCase()];
  const isSlip = nearest !== "" && (distance(typed, meant) <= 1 || sortedLetters(typed) === sortedLetters(meant));
  return isSlip ? `Did you mean \`${nearest}\`?` : otherwise;
}

const GRIDS = "Write `meshgrid(arange(...), arange(...), indexing='ij')`, or `arange(n)[:, None]` for a column.";
const SAMPLES = "Keep the values floats, and give the output a `type` in the descriptor.";

const ownShortTime = (name: string): string =>
  `fftgen's own \`${name}(x, frame=..., hop=...)\` needs no import, and has the conventions of PyTorch.`;

/** By their full names, the members of modules that are often wanted. */
export const INSTEAD = new Map(
  Object.entries({
    "numpy.mgrid": GRIDS,
    "numpy.ogrid": GRIDS,
    "numpy.int16": SAMPLES,
    "numpy.int32": SAMPLES,
    "numpy.uint8": SAMPLES,
    "numpy.nan_to_num": "Write `where(isfinite(x), x, 0)`.",
    "numpy.split": "Take slices.",
    "numpy.random": "Pass the noise as an input.",
    "scipy.fftpack": "Use `scipy.fft`.",
    "scipy.signal.windows": "Write `get_window(name, n)`, with `fftbins=False` for a symmetric window.",
    "scipy.signal.convolve2d": "Use `fftconvolve`, with `border=` for a boundary.",
    "scipy.signal.correlate2d": "Use `correlate`, with `border=` for a boundary.",
    "scipy.signal.stft": ownShortTime("stft"),
    "scipy.signal.istft": ownShortTime("istft"),
    "scipy.signal.spectrogram": ownShortTime("stft"),
    "scipy.signal.square": "It is the square wave. For squares write `x ** 2`.",
    "scipy.ndimage.gaussian_filter": "Compute its weights with `exp`, and use `convolve1d` along each axis.",
  }),
);
