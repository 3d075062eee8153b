/**
 * The array graph: what a job computes, but not how. A pipeline's source and a plain op's descriptor both lower
 * to it, and the planner knows nothing else.
 */
import type { Formula, Size } from "../../../runtime/program.ts";
import type { TrigonometricType } from "../../math/trigonometric.ts";

/** An `integer` is exact within 32 bits. A truth value is a `real` 0 or 1. */
export type ElementType = "real" | "complex" | "integer";

/**
 * The pointwise functions, each as NumPy's of that name. Operands have one type, except that `add`, `subtract`,
 * `multiply`, `divide` and `where` mix real and complex, and that the condition of `where` is real.
 */
export const POINTWISE = {
  /** Of any type; `divide` not of integers. */
  arithmetic: ["add", "subtract", "multiply", "divide", "negative", "where"],
  /** Of reals or integers. */
  ordered: ["maximum", "minimum", "floorDivide", "remainder", "sign"],
  /** Of reals or integers, giving 0 or 1. */
  comparison: ["less", "lessEqual", "equal"],
  /** Of reals. */
  real: ["sqrt", "exp", "log", "log10", "log1p", "sin", "cos", "tanh", "arctan2", "power", "floor"],
  /**
   * Of reals or complex values, giving reals; `abs` also of integers. `decibels` is 10 log10 of `squaredAbs`, at least
   * -300.
   */
  toReal: ["real", "imag", "abs", "squaredAbs", "angle", "decibels"],
  /** `complex(re, im)`, `cis(angle)` and `conj(z)`. */
  toComplex: ["complex", "cis", "conj"],
  /** Between reals and integers. The real must be whole. */
  conversion: ["asReal", "asInteger"],
} as const;

export type PointwiseFunction = (typeof POINTWISE)[keyof typeof POINTWISE][number];

/**
 * `peak` reduces complex values that pair a number with its index: it keeps the largest real part, or a NaN, and among
 * equals the least imaginary part. The others are NumPy's; `max` and `min` are not of complex values.
 */
export type ReductionFunction = "sum" | "max" | "min" | "peak";

/** What lies beyond the ends of an axis: zeros, or what `numpy.pad` puts there in that mode. */
export type Edge = "zero" | "wrap" | "reflect" | "symmetric" | "edge";

export interface Transform {
  kind: "transform";
  family: "complex" | "real" | "dct" | "dst";
  /** The sign of an FFT's exponent. A DCT or DST is never inverse: it has the other `type` instead. */
  inverse: boolean;
  /** A real transform halves the last one listed. Going forward it takes reals, and its inverse gives them. */
  axes: number[];
  /** For each axis. The operand has exactly that many positions, or length / 2 + 1 where it is a halved spectrum. */
  lengths: number[];
  /** The factor on the unnormalised sums, which for a DCT or DST have SciPy's 2 in them. */
  scale: number;
  type?: TrigonometricType;
  /** Whether the end points of a DCT or DST get SciPy's factors of sqrt(2). */
  orthogonal?: boolean;
}

export interface Remap {
  kind: "remap";
  axis: number;
  /** The axes that take its place. Their positions read the operand at `offset` + the sum of position times weight. */
  digits: { size: Size; weight: number }[];
  offset: number;
  edge: Edge;
  /** Marks a plain crop whose sizes come from `bind`, so that they cannot show it to be one. */
  isCrop?: boolean;
  /** Whether positions may lie several periods beyond a null axis. Otherwise its least size allows one mirror image. */
  repeats?: boolean;
}

/** Of a signal and a kernel of the same rank, which broadcast along the other axes. */
export interface Convolve {
  kind: "convolve";
  /** Along each, the result is `size` elements of the full convolution, from `start` on. */
  axes: { axis: number; start: number; size: Size }[];
  /** What the kernel meets beyond the signal's ends. Only the signal may have a null size along these axes. */
  edge: Edge;
  /** Whether the user's `product` hook combines the spectra. Then the kernel may be missing. */
  hooked?: boolean;
}

/**
 * A reduction that one workgroup does in a loop. The operand's lines are cut into blocks: `axis` numbers the blocks, and
 * the next axis the lines of each. Along that second axis the result has size 1.
 */
export interface Accumulate {
  kind: "accumulate";
  name: ReductionFunction;
  axis: number;
  /** How many lines there are. The blocks may hold more, which are ignored. */
  count: Size;
  /**
   * Makes it an `overlapAdd` of frames, whose samples lie along the third axis. Each block then starts with the earlier
   * frames that overlap its first one, and the result has `hop` samples for each of the other frames.
   */
  overlap?: { hop: number; window: Formula };
}

/** How many earlier frames reach into a frame's first hop. */
export const overlappingFrames = (frame: number, hop: number): number => Math.ceil(frame / hop) - 1;

export type ArrayOperation =
  | { kind: "input"; name: string; shape: Size[]; type: ElementType }
  /** Of rank 0. */
  | { kind: "number"; re: number; im: number; type: ElementType }
  /** A size that only `bind` knows, as an integer of rank 0. */
  | { kind: "size"; size: Size }
  /** 0, 1, ..., size - 1. */
  | { kind: "positions"; size: Size; type: "real" | "integer" }
  /** Values that the runtime computes in doubles, in row-major order. */
  | { kind: "table"; formula: Formula; shape: number[]; type: "real" | "complex" }
  /** Its operands have one rank, and along each axis one size or 1. */
  | { kind: "pointwise"; name: PointwiseFunction }
  /** Slices, padding, rolls, flips, sliding windows, broadcasts, and the split of one axis into several. */
  | Remap
  /** `count` axes from `axis` on become one, in row-major order. */
  | { kind: "merge"; axis: number; count: number }
  /** The operand's axis for each of the result's, or null for a new one of size 1. Axes left out must have size 1. */
  | { kind: "permute"; order: (number | null)[] }
  /** The reduced axes stay, with size 1. */
  | { kind: "reduce"; name: ReductionFunction; axes: number[] }
  | Accumulate
  | Transform
  | Convolve
  /** The user's WGSL, called with each element and its position. */
  | { kind: "hook"; name: "load" | "store" }
  /**
   * The windowed frames along `axis` and their samples along the next become `size` samples: the sum of the frames,
   * `hop` apart and less the first `padding`, divided by the same sum of the squared `window`.
   */
  | { kind: "overlapAdd"; axis: number; hop: number; padding: number; size: Size; window: Formula }
  /** Row b weighs the reals along `axis` into band b. */
  | { kind: "filterbank"; axis: number; rows: number[][] };

export interface ArrayNode<Operation = ArrayOperation> {
  /** Larger than those of its operands. */
  readonly id: number;
  readonly operation: Operation;
  readonly operands: readonly ArrayNode<Operation>[];
  readonly shape: readonly Size[];
  readonly type: ElementType;
  /** Where a pipeline's source first makes it. */
  readonly line?: number;
}

export interface ArrayGraph<Operation = ArrayOperation> {
  outputs: Record<string, ArrayNode<Operation>>;
  /** For each input that is state, its value in the next run. */
  nextState: Record<string, ArrayNode<Operation>>;
}

/**
 * The roots and all that they depend on, operands first, but nothing beneath a node that `isGiven`. It does not recurse,
 * as unrolled loops run deep.
 */
export function nodesOf<Operation>(
  roots: Iterable<ArrayNode<Operation>>,
  isGiven?: (node: ArrayNode<Operation>) => boolean,
): ArrayNode<Operation>[] {
  const reached = new Set(roots);
  for (const node of reached) if (!isGiven?.(node)) for (const operand of node.operands) reached.add(operand);
  return [...reached].sort((a, b) => a.id - b.id);
}

/** For each node, those of `nodes` that have it as an operand, once for each time. */
export function usersOf<Node extends { operands: readonly Node[] }>(nodes: Node[]): Map<Node, Node[]> {
  const users = new Map<Node, Node[]>();
  for (const node of nodes)
    for (const operand of node.operands) {
      const list = users.get(operand) ?? [];
      list.push(node);
      users.set(operand, list);
    }
  return users;
}

export function mapRoots<From, To>(
  { outputs, nextState }: ArrayGraph<From>,
  map: (root: ArrayNode<From>) => ArrayNode<To>,
): ArrayGraph<To> {
  const mapped = (roots: typeof outputs) =>
    Object.fromEntries(Object.entries(roots).map(([name, root]) => [name, map(root)]));
  return { outputs: mapped(outputs), nextState: mapped(nextState) };
}

export const rootsOf = <Operation>({ outputs, nextState }: ArrayGraph<Operation>): ArrayNode<Operation>[] => [
  ...Object.values(outputs),
  ...Object.values(nextState),
];

/** Whether a node's operand is an angle. */
export const isPeriodic = ({ operation }: ArrayNode): boolean =>
  operation.kind === "pointwise" && ["sin", "cos", "cis"].includes(operation.name);

/** Whether a node only rearranges its operand, or pads it. */
export const isView = ({ operation: { kind } }: ArrayNode<{ kind: string }>): boolean =>
  kind === "remap" || kind === "permute" || kind === "merge";
