/**
 * The vocabulary of a recipe. Data is an array over named dimensions, and each step rewrites it.
 *
 * A gather or scatter only changes index arithmetic, and a pointwise step only adds arithmetic. A stage is the one step
 * that moves values: it redistributes them among the invocations, through workgroup memory where it must.
 */

import type { Formula, Precision, SampleType, Size } from "../../runtime/program.ts";
import type { Accumulate, Edge, ElementType, PointwiseFunction, ReductionFunction } from "../pipeline/graph/nodes.ts";

export interface Dim {
  name: string;
  size: Size;
}

/** A dimension as one digit of a longer index, to which it adds its position times `weight`. */
export interface Digit<S extends Size = number> {
  name: string;
  size: S;
  weight: number;
}

/** From positions in the `inner` dimensions to a position in the `outer` one that they replace. */
export type IndexMap = { outer: Dim } & (
  | {
      /** offset + the weighted digits: splits, padding, crops, shifts, reversals and frames. */
      kind: "affine";
      /** Slowest first, as they lie in scratch. */
      inner: Digit<Size>[];
      offset: number;
      edge: Edge;
      /** As in the graph's `remap`. */
      repeats?: boolean;
    }
  /**
   * Powers of the generator. The last digit has one spare position, for element 0. Within one tile, the exponent is the
   * weighted sum of the position's `exponents`, a digit for each stage.
   */
  | { kind: "rader"; inner: Digit[]; generator: number; exponents?: [size: number, weight: number][] }
  /**
   * The upper half of a spectrum is the conjugate of the lower. Of every `period` bins, only the lower half exist. Read
   * `oneSided`, the upper half is zero and the lower doubled, which leaves the real part of the signal as it is.
   */
  | { kind: "hermitian"; inner: [Digit]; period: number; oneSided?: boolean }
  /** The even positions, then the odd ones backwards. */
  | { kind: "evenOdd"; inner: [Digit] }
  /** A complex value k is the reals at `weight` k and at `second.offset` + `second.weight` k. */
  | { kind: "pair"; inner: [Digit<Size>]; second: { offset: number; weight: number } }
);

/** What a line transform needs to know beyond its own dimension. */
interface LineTransform {
  dim: string;
  /** The dimension's length, less the spare position if it has one. */
  size: number;
  inverse: boolean;
  /**
   * Whether it is the transposed algorithm: the stages in reverse order, each with its twiddles after its butterflies.
   */
  transposed: boolean;
  /**
   * The digits of the same axis that were transformed before, and the product of their lengths. They set its twiddles.
   */
  earlier: Digit[];
  earlierBins: number;
  /** Rader's prime, if element 0 is kept in a spare position. The stage next to the spectrum combines it with bin 0. */
  spare?: number;
}

/**
 * One Stockham stage of a transform, which follows stages whose radices multiply to `span`. The first of those multiply
 * to `coprime`, and need no twiddles here.
 */
export type Butterfly = { kind: "butterfly"; radix: number; span: number; coprime: number } & LineTransform;

/** Between the FFT of `size` packed pairs of reals, and the `size` + 1 bins of those reals. */
export interface RealPostprocess {
  kind: "realPostprocess";
  dim: string;
  size: number;
  inverse: boolean;
  /**
   * The FFT's stage next to the spectrum, if it is done here too. An invocation then takes the butterflies of k and of
   * -k.
   */
  paired?: Butterfly;
}

/** Only brings a whole short dimension into one invocation: the channels of a pixel, which share a word of memory. */
export interface Collect {
  kind: "collect";
  dim: string;
  size: number;
}

/** Work that one invocation does on a few values of one dimension. */
export type Operation = Butterfly | RealPostprocess | Collect;

export const butterflyOf = (operation: Operation): Butterfly | undefined =>
  operation.kind === "butterfly" ? operation : operation.kind === "realPostprocess" ? operation.paired : undefined;

/** Whether a stage changes its values, and makes them complex. */
export const transforms = ({ operations }: Pick<Stage, "operations">): boolean =>
  operations.some(({ kind }) => kind !== "collect");

export const butterfliesIn = ({ operations }: Pick<Stage, "operations">): Butterfly[] =>
  operations.flatMap((operation) => butterflyOf(operation) ?? []);

/** Whether it belongs to a transposed transform, such as the one that leads back from a convolution's spectrum. */
export const isReturning = (operation: Operation): boolean => butterflyOf(operation)?.transposed === true;

/** The dimension of a tile that numbers its independent lines. */
export const LINE = "line";

export interface Stage {
  kind: "stage";
  /** At most one for each dimension. With none, the stage only redistributes the values. */
  operations: Operation[];
  /** The tile's dimensions, in the order that they vary across invocations: fastest first. */
  lanes: string[];
  /** Whether an invocation may serve several lines. */
  crossesLines: boolean;
}

export type Pointwise =
  /** Multiplies by a table, whose index is the weighted sum of the digits. Rader's spare position is left as it is. */
  | { kind: "multiply"; by: Formula; at: Digit[]; conjugate: boolean }
  | { kind: "scale"; factor: number; only?: { dim: string; position: number } }
  /**
   * By a power of two, to keep f32 within its range. It is exact, and too cheap for the cost model to count. With
   * `subnormals` it takes a few more instructions to lift those too, which a GPU would flush to zero.
   */
  | { kind: "rescale"; exponent: number; subnormals?: boolean }
  /** Makes the imaginary part +0 where every listed dimension is at one of its `positions`. */
  | { kind: "realBins"; at: { dim: string; positions: number[] }[] }
  /** Negates the odd positions. */
  | { kind: "alternate"; dim: string }
  | { kind: "conjugate" | "realPart" | "imaginaryPart" }
  /** In f64, the steps from `normalizeExponent` to `restoreExponent` work on values divided by a power of two, one for each line. */
  | { kind: "normalizeExponent" }
  | { kind: "restoreExponent" }
  /** The user's WGSL. Each coordinate that it is told is the sum of some weighted digits. */
  | { kind: "hook"; name: "load" | "store"; complex: boolean; at: Coordinate[] }
  /** Any arithmetic on the value and on other arrays at its position. The last term is the result. */
  | { kind: "expression"; terms: Term[] };

export type Coordinate = Omit<Digit, "size">[];

/** `of` lists earlier terms by their places. `streamed` is the chain's own value. In f64, all are IEEE doubles. */
export type Term = { type: ElementType } & (
  | { kind: "streamed" }
  | { kind: "operand"; operand: Operand }
  /** A part that is not finite is spelled as JavaScript does. */
  | { kind: "number"; re: number | string; im: number | string }
  | { kind: "position"; dim: string }
  | { kind: "size"; size: Size }
  | { kind: "call"; name: PointwiseFunction; of: number[] }
  /** Of the signal's spectrum, and the kernel's if there is one. */
  | { kind: "productHook"; at: Coordinate[]; of: number[] }
);

/** Another array that an expression reads. Its dimensions are matched with the chain's by name. */
export interface Operand {
  source: Memory | Field;
  steps: ViewStep[];
}

/**
 * A fold is a reduction by one invocation. Up to this length it is unrolled and can read the tile; a longer one loops
 * over a buffer.
 */
export const LONGEST_FOLD = 32;

/** Marks a sum of products over a convolution's taps, which is written out at any length. */
export interface SlidingWindow {
  /** The dimension of the neighbouring results that one invocation computes. */
  strip?: string;
  /** The distinct samples that it reads for them. */
  samples: number;
  /** Whether it takes those from its tile. Otherwise it reads memory. */
  inTile?: boolean;
}

/** Each output combines several inputs. */
export type Reduction =
  | { kind: "fold"; name: ReductionFunction; type: ElementType; over: Dim; window?: SlidingWindow }
  | { kind: "filterbank"; dim: string; rows: number[][] }
  /** Adds frames that are already windowed, and divides by the sum of the squared windows. */
  | { kind: "overlapAdd"; frames: Dim; samples: Digit; time: Dim; hop: number; padding: number; window: Formula };

export const isReduction = (step: { kind: string }): step is Reduction =>
  step.kind === "fold" || step.kind === "filterbank" || step.kind === "overlapAdd";

export const isWindowSum = (step: { kind: string }): boolean => step.kind === "fold" && "window" in step;

/** The graph's `accumulate`: combines the lines that a workgroup loops over. Its input must be in registers. */
export interface Accumulation extends Pick<Accumulate, "kind" | "name" | "count"> {
  type: ElementType;
  blocks: string;
  turns: { name: string; size: number };
  overlap?: Accumulate["overlap"] & { samples: { name: string; size: number } };
}

/** Reduces all that a tile holds of each line. Each invocation starts with its own values, so few are exchanged. */
export interface LineFold {
  kind: "foldLine";
  name: ReductionFunction;
  type: ElementType;
  over: Dim[];
}

export type MapStep = { kind: "gather"; map: IndexMap } | { kind: "scatter"; map: IndexMap };

/** The same elements in the same row-major order. */
export interface Reshape {
  kind: "reshape";
  from: Dim[];
  to: Dim[];
}

/** The steps that can compute any one position on demand. */
export type ViewStep =
  Extract<MapStep, { kind: "gather" }> | Reshape | Extract<Pointwise, { kind: "hook" | "expression" }>;

export type Step = MapStep | Reshape | Pointwise | Reduction | Accumulation | LineFold | Stage;

/** Before the tile planner has chosen radices and lanes. */
export type UntiledStep = MapStep | Reshape | Pointwise | Reduction | Accumulation | Dft | RealPostprocess;
export type Dft = { kind: "dft" } & LineTransform;

/** An array in GPU memory. Dimensions that it does not list are broadcast. */
export interface Memory {
  /** The id of one of the user's arrays, or the name of a buffer that the plan owns. */
  buffer: string;
  /** Slowest first; strides count elements. */
  dims: (Dim & { stride: Size })[];
  offset: Size;
  /** Where that is known, the most that `bind` can make the offset. */
  mostOffset?: number;
  complex: boolean;
  planar: boolean;
  /** `compact` is a complex value in one word, whose parts share an exponent. */
  format: Precision | "pairs" | "compact" | SampleType;
  /** Its values are a graph's exact integers. Other samples become reals when they are loaded. */
  integer?: boolean;
  texture?: { format: string; channels: string; axes: Dim[] };
  /** It holds nothing, and reads as zeros: a hook or an expression makes up the values. */
  absent?: boolean;
  /** Position p of `dims[axis]` lies at (cursor + `shift` + p) modulo `capacity`. Each entry has its own cursor. */
  ring?: { axis: number; capacity: number; shift: Size };
}

/** The buffer with the cursors of a ring, and the u32 that it has for each entry. */
export const CURSORS = { buffer: "cursors", words: 2 };

/** An array that a tile keeps in registers, for a later chain of its pass. Each use names its dimensions anew. */
export interface Field {
  field: string;
  dims: Dim[];
  complex: boolean;
}

export const isField = (array: Memory | Field): array is Field => "field" in array;

/** The dimension that numbers the entries of a chunk. It stands for the leading batch axes. */
export const ENTRY = "entry";
