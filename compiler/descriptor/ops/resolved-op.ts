/** What each family of ops works out from a descriptor, and the rules that they share. */
import type { FreeSizes } from "../../../runtime/plan.ts";
import type { FreeSize, Size } from "../../../runtime/program.ts";
import { LIMITS } from "../limits.ts";
import type { Task } from "../problem.ts";
import { refuse, refuseSize, showList } from "../refuse.ts";
import type { ValidDescriptor } from "../schema.ts";

/** An op's input or output before it has a layout. */
export interface OpArray {
  shape: Size[];
  complex: boolean;
  /** For a real transform in place: the shape with padded rows, from which the default strides come. */
  paddedShape?: Size[];
}

/** A problem before its layouts and `output.value` are applied. */
export interface ResolvedOp {
  task: Task;
  input: OpArray;
  output: OpArray;
  scale: number;
  /** The output's axis that a filterbank would weigh, where there is exactly one. */
  binAxis?: number;
  /** The least that `bind` may give each null axis. Default: 1. */
  leastSizes?: FreeSizes;
}

/** The user's axes counted from the front, in the user's order. */
export function axesFromFront(axes: number[], rank: number): number[] {
  const counted = axes.map((axis) => (axis < 0 ? axis + rank : axis));
  counted.forEach((axis, index) => {
    if (axis < 0 || axis >= rank) {
      refuse("axes", `holds ${axes[index]}, but \`shape\` has ${rank} axes. Use ${-rank} to ${rank - 1}.`);
    }
    if (counted.indexOf(axis) < index) refuse("axes", `${showList(axes)} names axis ${axis} twice. List it once.`);
  });
  return counted;
}

/** The transformed axes. By default, as in `fftn`: the last `count` if that is given, or else all but a null batch. */
export function transformedAxes({ shape, axes }: ValidDescriptor, count?: number): number[] {
  const known = [...shape.keys()].slice(shape[0] === null ? 1 : 0);
  if (known.length === 0) refuse("shape", "[null] is only a batch. Add the length to transform, as in [null, 1024].");
  const chosen = axes ? axesFromFront(axes, shape.length) : known.slice(-(count ?? known.length));
  if (shape[0] === null && chosen.includes(0)) {
    refuse("axes", "includes the null batch, but a transform's length is fixed. Leave axis 0 out, or give its size.");
  }
  return chosen;
}

/** What `bind` calls the null axes of an array other than its batch, of which there are at most two. */
export const namesOfNullAxes = (count: number): FreeSize[] => (count > 1 ? ["height", "width"] : ["length"]);

/** The input's shape, with the parameters of `bind` for its nulls. Only a leading batch and `mayBeNull` can have one. */
export function inputShape({ shape }: ValidDescriptor, ...mayBeNull: number[]): Size[] {
  const nullAxes = [...shape.keys()].filter((axis) => shape[axis] === null && mayBeNull.includes(axis));
  return shape.map((size, axis) => {
    if (size !== null) return size;
    if (nullAxes.includes(axis)) return namesOfNullAxes(nullAxes.length)[nullAxes.indexOf(axis)];
    if (axis === 0) return "batch";
    return refuse(
      `shape[${axis}]`,
      "is null, which only a leading batch, an STFT's time axis or a convolved axis may be. Give its size.",
    );
  });
}

export function checkedLength(field: string, length: number): number {
  if (length <= LIMITS.length) return length;
  return refuseSize(field, `asks for a transform of ${length} points, above the limit of ${LIMITS.length}. Split it.`);
}

/** The factor that `norm` asks for, where an unscaled transform and its inverse together multiply by `gain`. */
export function normScale(
  { norm = "backward" }: Pick<ValidDescriptor, "norm">,
  inverse: boolean,
  gain: number,
): number {
  if (norm === "ortho") return 1 / Math.sqrt(gain);
  return inverse === (norm === "backward") ? 1 / gain : 1;
}

export const binsOf = (realLength: number): number => Math.floor(realLength / 2) + 1;
