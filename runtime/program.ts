/**
 * The one contract between the compiler and the runtime: plain, versioned JSON that users store.
 *
 * A job is a run of independent *entries* (the leading batch axes). The runtime cuts them into *chunks* that fit the
 * device's bindings, and runs every dispatch once per chunk. It plans nothing.
 */

export type * from "./webgpu-types.ts";

export const PROGRAM_FORMAT = 2;

export type FreeSize =
  /** The size of a leading `null` axis, as given to `bind` or `run`. */
  | "batch"
  /** The size of the input's `null` time axis: samples for `stft` or a convolution, frames for `istft`. */
  | "length"
  /** The sizes of a convolution's two `null` axes, in their order in the shape. */
  | "height"
  | "width";

export type Variable =
  | FreeSize
  /** The entries in this chunk, and the number of its first one. */
  | "entries"
  | "firstEntry"
  /** After a port's id: the elements from the start of its bound range to the first element of this chunk. */
  | `${string}Offset`;

/** An integer that may depend on the parameters of `bind`. `/` rounds down. */
export type Size = number | Variable | [operator: "+" | "-" | "*" | "/" | "min" | "max", left: Size, right: Size];

export type Precision = "f16" | "f32" | "f64";

export type SampleType = "u8" | "i8" | "u16" | "i16" | "i32";

export type TextureFormat = "r32float" | "rg32float" | "rgba16float" | "rgba32float" | "rgba8unorm";

/** Only the set-up reads a constant, such as a convolution's kernel. */
export type Role = "input" | "constant" | "output";

/** One of the user's arrays. Strides and offsets count elements; a complex value is one element. */
export interface Port {
  /** The user's name for it; in a plain op, its id. An output may have the name of an input. */
  name: string;
  role: Role;
  /** The integers that it holds. Without this it holds floats of the program's precision. */
  type?: SampleType;
  shape: Size[];
  strides: Size[];
  offset: number;
  complex: boolean;
  /** Real and imaginary parts lie in two buffers of the same layout. */
  planar: boolean;
  /** f64 only: each number is a (high, low) pair of f32 rather than an IEEE double. */
  pairs: boolean;
  /**
   * The distance between entries, and the distance from an entry's first element to just past its last. An array that
   * all entries share has the stride 0 and its whole span.
   */
  entryStride: Size;
  entrySpan: Size;
  /** Bound as a `2d-array` view: sampled (`unfilterable-float`) as input, write-only storage as output. */
  texture?: { format: TextureFormat; channels: string };
}

/** A list of complex numbers, evaluated in f64. `root(n, k)` below is exp(-2 pi i k / n). */
export type Formula =
  /** For each multiplier m in turn, root(order, m * (start + step * j)) for j < count. */
  | { kind: "roots"; order: number; multipliers: number[]; count: number; start: number; step: number }
  /** root(2 n, j * j) for j < n. */
  | { kind: "chirp"; n: number }
  /** `length` values: the conjugate of the chirp's entry j at length - j, and at j if that is below `bins` (default n). Zeros between. */
  | { kind: "chirpFilter"; n: number; length: number; bins?: number }
  /** root(prime, generator ** -j mod prime) for j < prime - 1. */
  | { kind: "raderFilter"; prime: number; generator: number }
  | Spectrum
  | Permuted<Spectrum>
  /** Real values. */
  | ({ kind: "window"; length: number } & NamedWindow)
  /** Real values, spelled out. */
  | { kind: "values"; values: number[] }
  | Expression
  /**
   * For f64 at full accuracy: each value of a formula as a head that f32 holds, and after all heads, what each lacks. The
   * two give a root of unity to 2^-61, and its head is a multiple of 2^-16. `length` counts both halves.
   */
  | { kind: "limbs"; of: Formula; length: number };

/** `length` values, whose real parts are the result of step `re`. Step `im` gives the imaginary parts, if there are any. */
export interface Expression {
  kind: "expression";
  length: number;
  steps: ExpressionStep[];
  re: number;
  im?: number;
}

/** Each gives a flat list of reals. `from` lists the earlier steps that are its operands. */
export type ExpressionStep =
  /** What JSON cannot hold is a string: "NaN", "Infinity", "-Infinity" or "-0". */
  | { kind: "numbers"; values: (number | string)[] }
  /** 0, 1, ..., size - 1. */
  | { kind: "positions"; size: number }
  /** A formula's real parts (0) or imaginary parts (1). */
  | { kind: "part"; of: Formula; part: 0 | 1 }
  /** The operands have one length, or length 1. */
  | { kind: "pointwise"; name: RealFunction; from: number[] }
  /**
   * The operand has the shape [outer, size, inner]. The digits replace its middle axis, and read it at `offset` + their
   * weighted sum. Beyond its ends lie zeros, or what `numpy.pad` puts there in the mode `edge`.
   */
  | {
      kind: "remap";
      size: number;
      inner: number;
      digits: [size: number, weight: number][];
      offset: number;
      edge: "zero" | "wrap" | "reflect" | "symmetric" | "edge";
      from: number[];
    }
  /** Reduces the middle axis of [outer, size, inner]. */
  | { kind: "reduce"; name: "add" | "maximum" | "minimum"; size: number; inner: number; from: number[] };

/** As NumPy's of these names. A truth value is 0 or 1. */
export type RealFunction =
  | ("add" | "subtract" | "multiply" | "divide" | "negative" | "floorDivide" | "remainder" | "power" | "hypot")
  | ("where" | "less" | "lessEqual" | "equal" | "maximum" | "minimum" | "sign" | "abs" | "floor")
  | ("sqrt" | "exp" | "log" | "log10" | "log1p" | "sin" | "cos" | "tanh" | "arctan2");

/**
 * The forward DFT of a formula, divided by its length, which is the product of `digits` and has no prime factor above
 * 61. Bin k0 + digits[0] * (k1 + digits[1] * ...) lies at the row-major position [k0, k1, ...].
 */
export interface Spectrum {
  kind: "dft";
  of: Formula;
  digits: number[];
}

/** generator ** j mod prime for j < prime - 1. */
export interface Powers {
  kind: "powers";
  prime: number;
  generator: number;
}

/** At each row-major position of the digits, the entry of `of` at their weighted sum, modulo its length. */
export interface Permuted<Of> {
  kind: "permuted";
  of: Of;
  digits: [size: number, weight: number][];
}

export type WindowName =
  | ("hann" | "hamming" | "blackman" | "blackmanharris" | "nuttall" | "flattop")
  | ("bartlett" | "triang" | "cosine" | "boxcar" | "tukey" | "kaiser" | "gaussian");

/** As `scipy.signal.get_window` makes it. */
export interface NamedWindow {
  name: WindowName;
  /** Kaiser's beta, the Gaussian's standard deviation in samples, or Tukey's alpha, which is 0.5 by default. */
  parameter?: number;
  /** By default a window is periodic: the symmetric one that is a sample longer, without its last sample. */
  symmetric?: boolean;
}

/** A list of u32. */
export type IndexFormula = Powers | Permuted<Powers> | { kind: "indices"; values: number[] };

/** A buffer that the plan owns. */
export type OwnedBuffer =
  /** Formulas end to end, as (re, im): of f32, or for f64 in the form that the chosen arithmetic reads. */
  | { kind: "table"; formulas: Formula[] }
  | { kind: "indexTable"; formulas: IndexFormula[] }
  /** Formulas end to end, as a user's array: of f32, or IEEE doubles in f64. Only the real parts, unless `complex`. */
  | { kind: "literals"; complex: boolean; formulas: Formula[] }
  /** Holds values between dispatches. A chunk needs `entryBytes * entries + bytes`, and the set-up `setupBytes`. */
  | { kind: "scratch"; entryBytes: Size; bytes?: Size; setupBytes?: number }
  /** Written by the set-up, as a kernel's spectrum is. */
  | { kind: "constant"; bytes: number }
  /** Kept from run to run, as a stream's history is: zero at first and after `reset()`. */
  | { kind: "state"; bytes: number };

/**
 * A port's id, the id and `Im` for the imaginary half of planar data, or an index into the variant's `buffers`. In
 * place, the one buffer is called `input`, and its bound range covers both ports.
 */
export type Resource = string | number;

export interface Binding {
  resource: Resource;
  writable: boolean;
  /**
   * Present where one entry can outgrow a binding: this is the range's slice that starts `part * partBytes` into it.
   * Where the range ends before that, bind any buffer that nothing else in the dispatch uses.
   */
  part?: number;
}

/** What a kernel is given, on any device. */
export type KernelCall = Omit<Dispatch, "code" | "hooks">;

export interface Dispatch {
  label: string;
  /** WGSL with the entry point `main`. In f64, the chosen arithmetic's prelude goes in front. */
  code: string;
  /** Group 0, binding 0: a uniform buffer of these values as u32. */
  uniforms: Size[];
  /** Group 0, bindings 1 and up. */
  bindings: Binding[];
  /** Whether the shader needs the hooks' resources as group 1. */
  hooks: boolean;
  /** The shader numbers a workgroup `id.x + id.y * num_workgroups.x`, and ignores those past this count. */
  workgroups: Size;
}

export interface Limits {
  maxComputeWorkgroupStorageSize: number;
  maxComputeInvocationsPerWorkgroup: number;
  maxComputeWorkgroupSizeX: number;
  maxStorageBufferBindingSize: number;
  maxStorageBuffersPerShaderStage: number;
}

export interface Variant {
  /** It is only for adapters whose `adapterInfo.vendor` is one of these. Without this it is for all. */
  vendors?: string[];
  /** It is only for hosts that zero workgroup memory from one invocation. */
  serialZeroing?: true;
  /** The least that a device must offer. */
  limits: Limits;
  buffers: OwnedBuffer[];
  /** The size of a binding's `part`; a multiple of 256. */
  partBytes: number;
  /** The `entryBytes` of a chunk's scratch add up to at most this, unless one entry needs more. */
  scratchLimit: number;
  /** Each distinct dispatch, once. */
  dispatches: Dispatch[];
  /** Indices into `dispatches`, in the order in which they are played for each chunk. A loop repeats them. */
  sequence: number[];
  /**
   * Played when the constants are set, or by `load` if there are none, as one chunk of one entry. It reads constant
   * ports and tables, uses scratch, and writes the `constant` buffers.
   */
  setup: Dispatch[];
  setupSequence: number[];
}

/** What any device plays, and the buffers that it uses. */
export interface Passes<Call = KernelCall> extends Pick<Variant, "buffers" | "sequence" | "setupSequence"> {
  dispatches: Call[];
  setup: Call[];
}

/**
 * The kernels for the CPU. Those of `dispatches` and then those of `setup` are the module's exports `k0`, `k1` and on,
 * which `compiler/wasm/module.ts` describes.
 */
export interface CpuVariant extends Passes {
  /** WebAssembly, as lowercase hexadecimal digits. */
  module: string;
  /** The memory that a kernel works in. */
  workBytes: number;
  /** The size of all tables, so that a program whose tables cannot fit is refused before they are computed. */
  tableBytes: number;
  /** A chunk's arrays and scratch should take about this much, to stay in the cache. */
  chunkBytes: number;
  /** A multiple of so many entries fills the tiles. */
  chunkStep: number;
}

/** A resource that the user's hooks declare in group 1. */
export interface HookResource {
  name: string;
  layout: Omit<GPUBindGroupLayoutEntry, "visibility">;
  /** For an array without a declared length: the bytes that the hooks are certain to index. */
  minBytes?: Size;
  /** For a buffer whose numbers are all of one type: that type. */
  scalar?: "f32" | "f64" | "i32" | "u32";
}

export const ARITHMETIC_NAMES = ["native", "fma", "split", "limbs", "integer"] as const;

export type ArithmeticName = (typeof ARITHMETIC_NAMES)[number];

/** The ways to compute in f64, fastest first, and the test that picks one for a device. */
export interface DoubleSupport {
  arithmetics: { name: ArithmeticName; prelude: string }[];
  /** A small FFT to append to a prelude. */
  selfTest: string;
  /** The relative error that the self-test allows, where that differs from the bound for pairs of f32. */
  tolerance?: number;
}

export interface Program {
  format: typeof PROGRAM_FORMAT;
  /** The descriptor that this was compiled from, for `verify` and for messages. */
  descriptor: Record<string, unknown>;
  precision: Precision;
  /** Whether the ports `input` and `output` share one buffer. */
  inPlace: boolean;
  /**
   * By id, so that no user's text goes into a shader. A plain op has `output`, and `input` and `kernel` unless hooks
   * stand in for them. A pipeline numbers its own: `input0`, `constant1`, `output0`. A dispatch need not bind each.
   */
  ports: Record<string, Port>;
  /** The parameters that `bind` needs, with the range of each. */
  parameters: Partial<Record<FreeSize, [least: number, most: number]>>;
  /** For an STFT or its inverse as a stream: its plan's `latency`, and what a `length` must be a multiple of. */
  stream?: { latency: number; lengthStep: number };
  entries: Size;
  hookResources: HookResource[];
  doubles?: DoubleSupport;
  /** Best first: the runtime takes the first that is for the adapter, and whose limits the device meets. */
  variants: Variant[];
  /** Present if the CPU is among the targets. */
  cpu?: CpuVariant;
}
