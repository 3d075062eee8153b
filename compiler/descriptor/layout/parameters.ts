/** Refuses arrays that are too large or that overlap themselves, and bounds the null axes so that neither can happen. */
import type { Program, Variable } from "../../../runtime/program.ts";
import { evaluate, type Variables } from "../../../runtime/size.ts";
import { lastPassing } from "../../math/bisection.ts";
import { dependsOn, span, volume } from "../../math/sizes.ts";
import { LIMITS } from "../limits.ts";
import type { UserArray } from "../problem.ts";
import { refuse, refuseSize, showList } from "../refuse.ts";

export interface CheckedArray extends Pick<UserArray, "shape" | "strides" | "complex"> {
  /** How many leading axes number its entries. */
  entryRank: number;
  /** For messages: the field that gives it its size, and what to call it, such as "an input". */
  field: string;
  title: string;
  /** Only for an array that is written, and so may not overlap itself. */
  stridesField?: string;
}

type Concrete = { shape: number[]; strides: number[] };
/** A function that throws the error, so that a search can test many sizes without building a message for each. */
type Fault = (() => never) | undefined;

const concrete = ({ shape, strides }: CheckedArray, variables: Variables): Concrete => ({
  shape: shape.map((size) => evaluate(size, variables)),
  strides: strides.map((stride) => evaluate(stride, variables)),
});

/** An array cannot overlap itself if each stride is at least the span of the axes with smaller strides. */
function overlapFault(array: CheckedArray, variables: Variables): Fault {
  const { stridesField } = array;
  if (!stridesField) return undefined;
  const { shape, strides } = concrete(array, variables);
  let spanned = 1;
  for (const axis of [...shape.keys()].filter((each) => shape[each] > 1).sort((a, b) => strides[a] - strides[b])) {
    if (strides[axis] < spanned) {
      const cause = `${showList(strides)} make the axes of the output ${showList(shape)} overlap`;
      return () => refuse(stridesField, `${cause}. Give axis ${axis} a stride of at least ${spanned}.`);
    }
    spanned += (shape[axis] - 1) * strides[axis];
  }
  return undefined;
}

function sizeFault(array: CheckedArray, variables: Variables): Fault {
  const { field, title, complex, entryRank } = array;
  const { shape, strides } = concrete(array, variables);
  const entries = volume(shape.slice(0, entryRank)) as number;
  const entry = shape.slice(entryRank);
  const scalars =
    (complex ? 2 : 1) * Math.max(volume(entry) as number, span(entry, strides.slice(entryRank)) as number);
  const tooLarge =
    (amount: string, limit: number): Fault =>
    () =>
      refuseSize(
        field,
        `gives ${title} ${showList(shape)} with ${amount}, above the limit of ${limit}. Split the job.`,
      );
  if (scalars > LIMITS.entryScalars)
    return tooLarge(`${scalars} numbers in one entry of its batch`, LIMITS.entryScalars);
  if (entries > LIMITS.entries) return tooLarge(`${entries} entries in its batch`, LIMITS.entries);
  const elements = Math.max(volume(shape) as number, span(shape, strides) as number);
  return elements > LIMITS.elements ? tooLarge(`${elements} elements`, LIMITS.elements) : undefined;
}

/** Where a null batch and a null time axis count toward one limit, the time axis leaves room for a batch this large. */
const BATCH_BESIDE_LENGTH = 256;

export function parameterRanges(
  arrays: CheckedArray[],
  { batch: leastBatch = 1, length: leastLength = 1 }: { batch?: number; length?: number },
): Program["parameters"] {
  const firstFault = (faultOf: typeof sizeFault, variables: Variables): Fault =>
    arrays.reduce<Fault>((fault, array) => fault ?? faultOf(array, variables), undefined);
  const faultAt = (variables: Variables): Fault =>
    firstFault(sizeFault, variables) ?? firstFault(overlapFault, variables);
  faultAt({ batch: leastBatch, length: leastLength })?.();

  const parameters: Program["parameters"] = {};
  const has = (variable: Variable): boolean => arrays.some(({ shape }) => shape.includes(variable));
  const batchIsInEntry = arrays.some(({ shape, entryRank }) => dependsOn(volume(shape.slice(entryRank)), "batch"));
  let length = leastLength;
  if (has("length")) {
    // With a fixed batch stride, the length must stop where the first entry would run into the second.
    const wanted = Math.max(leastBatch, batchIsInEntry ? BATCH_BESIDE_LENGTH : 2);
    const batch = faultAt({ batch: wanted, length }) ? leastBatch : wanted;
    length = lastPassing(leastLength, LIMITS.integer, (tried) => !faultAt({ batch, length: tried }));
    parameters.length = [leastLength, length];
  }
  if (has("batch")) {
    const fits = (batch: number): boolean =>
      !faultAt({ batch, length: batchIsInEntry ? length : leastLength }) &&
      !firstFault(overlapFault, { batch, length });
    parameters.batch = [leastBatch, lastPassing(leastBatch, LIMITS.entries, fits)];
  }
  return parameters;
}
