/** A plain op's descriptor: the validator, the TypeScript type and the JSON Schema all come from here. */
import * as v from "valibot";
import { SAMPLE_TYPES } from "../math/samples.ts";
import { LIMITS } from "./limits.ts";
import { BORDERS } from "./problem.ts";
import { WINDOW_SPELLINGS, type WindowSpelling } from "./windows.ts";

export const OPS = [
  "fft",
  "ifft",
  "rfft",
  "irfft",
  "dct",
  "idct",
  "dst",
  "idst",
  "convolve",
  "correlate",
  "stft",
  "istft",
] as const;

export type Op = (typeof OPS)[number];

const integer = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
const list = <Item extends v.GenericSchema>(item: Item, most: number) =>
  v.pipe(v.array(item), v.minLength(1), v.maxLength(most));
export const field = <Schema extends v.GenericSchema>(schema: Schema, meaning: string) =>
  v.optional(v.pipe(schema, v.description(meaning)));

export const count = integer(1, LIMITS.integer);
const length = integer(1, LIMITS.length);
const weight = v.pipe(v.number(), v.minValue(-LIMITS.magnitude), v.maxValue(LIMITS.magnitude));
export const windowName = v.picklist(WINDOW_SPELLINGS);
export const windowWithParameter = v.strictTuple([windowName, weight]);
const windowValues = list(weight, LIMITS.window);
const window = v.union([windowName, windowValues, windowWithParameter]);
const hook = v.pipe(v.string(), v.minLength(1), v.maxLength(LIMITS.hookCharacters));

const texture = v.strictObject({
  format: v.picklist(["r32float", "rg32float", "rgba16float", "rgba32float", "rgba8unorm"]),
  channels: field(v.string(), 'One channel for real data and two for complex. Default: "r" or "rg".'),
});

export const layout = {
  type: field(v.picklist(SAMPLE_TYPES), "Integer samples: read as their values, and stored rounded and clamped."),
  strides: field(list(integer(0, LIMITS.integer), LIMITS.rank), "One per axis, in elements. Default: packed."),
  offset: field(integer(0, LIMITS.integer), "Elements before the first one."),
  planar: field(v.boolean(), "Real and imaginary parts lie in two buffers."),
  pairs: field(v.boolean(), "In f64, each number is a (high, low) pair of f32 rather than an IEEE double."),
  shift: field(v.boolean(), "ifftshift on input and fftshift on output; never along a halved axis."),
  texture: field(texture, "The array is a texture: [layers..., height, width]."),
};

const input = v.strictObject({
  ...layout,
  real: field(v.boolean(), "Real data for fft or ifft."),
  window: field(
    v.union([...window.options, list(window, LIMITS.rank)]),
    "A window's name, its name and parameter, its values, or a list with one of those for each transformed axis.",
  ),
  generated: field(v.boolean(), "The load hook makes up the input, and no buffer is bound."),
});

const output = v.strictObject({
  ...layout,
  value: field(v.picklist(["complex", "magnitude", "power", "db", "phase"]), "What is stored of each result."),
  filterbank: field(
    list(list(weight, LIMITS.filterbankWeights), LIMITS.filterbankWeights),
    "A matrix with one row per band and one column per bin.",
  ),
});

export type Layout = v.InferOutput<v.StrictObjectSchema<typeof layout, undefined>>;

export const descriptorSchema = v.strictObject({
  op: v.pipe(v.picklist(OPS), v.description("The transform, named as in SciPy.")),
  shape: v.pipe(
    list(v.nullable(count), LIMITS.rank),
    v.description(
      "The input's shape. A leading null is a batch sized later; an STFT's time axis and two convolved axes may be null too.",
    ),
  ),
  axes: field(
    list(integer(-LIMITS.rank, LIMITS.rank - 1), LIMITS.rank),
    "The axes to transform, negative from the end. A real transform halves the last one listed.",
  ),
  s: field(list(count, LIMITS.rank), "The length along each of axes, which pads or crops. For istft, the signal's."),
  norm: field(v.picklist(["backward", "ortho", "forward"]), "Which direction is scaled. Default: backward."),
  precision: field(v.picklist(["f16", "f32", "f64"]), "f16 is storage only, with f32 arithmetic. Default: f32."),
  accuracy: field(v.picklist(["fast", "full"]), "In f64, full is as accurate as hardware doubles. Default: fast."),
  type: field(v.picklist([1, 2, 3, 4]), "The type of a DCT or DST. Default: 2."),
  orthogonalize: field(v.boolean(), "Weighs a DCT's or DST's end points by sqrt(2). Default: true with norm ortho."),
  inPlace: field(v.boolean(), "One buffer is both input and output. Real transforms then use FFTW's padded rows."),
  input: field(input, "The input's layout and window."),
  output: field(output, "The output's layout and value."),
  load: field(hook, "WGSL with fn load(value, at), applied to each input element."),
  product: field(hook, "WGSL with fn product(signal, kernel, at), which combines a convolution's two spectra."),
  store: field(hook, "WGSL with fn store(value, at), applied to each output element."),
  kernelShape: field(
    list(count, LIMITS.rank),
    "The shape of a convolution's kernel. On a batch axis, a 1 here or in shape broadcasts.",
  ),
  mode: field(v.picklist(["full", "same", "valid", "circular", "stream"]), "A convolution's extent. Default: full."),
  border: field(
    v.picklist(BORDERS),
    "What a convolution finds beyond the signal's ends, as in scipy.ndimage. Default: zero.",
  ),
  complex: field(v.boolean(), "The signal of a convolution or an STFT is complex, and so is any kernel."),
  frame: field(integer(1, LIMITS.window), "The samples in one frame of an STFT."),
  fftLength: field(length, "The length of an STFT's transforms: each frame is padded at its end. Default: frame."),
  hop: field(length, "The samples from one frame to the next. Default: a quarter of frame."),
  window: field(window, "An STFT's window: a name, a name and its parameter, or values. Default: hann."),
  center: field(v.boolean(), "Frames are centred on their times, by padding the signal's ends. Default: true."),
  pad: field(v.picklist(["reflect", "constant"]), "What center pads with; constant is zeros. Default: reflect."),
  stream: field(v.boolean(), "Each run of an STFT or its inverse takes the next block of one long signal."),
  frames: field(count, "Keeps only the first so many frames of an STFT."),
});

/** A descriptor that has passed the schema. */
export type ValidDescriptor = v.InferOutput<typeof descriptorSchema>;

export type Accuracy = NonNullable<ValidDescriptor["accuracy"]>;

/** Of a problem, a computation or a program. */
export const hasFullAccuracy = ({ descriptor }: { descriptor: Record<string, unknown> }): boolean =>
  descriptor.accuracy === "full";

/** For callers who wrote no descriptor, and expect what SciPy gives. */
export const accuracyFields = (precision: unknown, accuracy: Accuracy = "full") =>
  precision === "f64" ? { accuracy } : {};

export type Frozen<Value> = { readonly [Key in keyof Value]: Frozen<Value[Key]> };

/** A list of numbers, or a typed array. */
type Weights = readonly number[] | (ArrayBufferView & ArrayLike<number> & Iterable<number>);
type GivenWindow = WindowSpelling | readonly [name: WindowSpelling, parameter: number] | Weights;

type WithTypedArrays = Omit<Frozen<ValidDescriptor>, "window" | "input" | "output"> & {
  readonly window?: GivenWindow;
  readonly input?: Omit<Frozen<v.InferOutput<typeof input>>, "window"> & {
    readonly window?: GivenWindow | readonly GivenWindow[];
  };
  readonly output?: Omit<Frozen<v.InferOutput<typeof output>>, "filterbank"> & {
    readonly filterbank?: readonly Weights[];
  };
};

/** What to transform: plain JSON, except that a window or a filterbank's row may be a typed array. */
export type Descriptor = { [Key in keyof WithTypedArrays]: WithTypedArrays[Key] };
