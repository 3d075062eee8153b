/** Refuses arrays that are too large or that overlap themselves, and bounds the null axes so that neither can happen. */
import type { FreeSizes } from "../../../runtime/plan.ts";
import type { FreeSize, Program } from "../../../runtime/program.ts";
import { evaluate, FREE_SIZES, type Variables } from "../../../runtime/size.ts";
import { lastPassing } from "../../math/bisection.ts";
import { dependsOn, mapFreeSizes, span, volume } from "../../math/sizes.ts";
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

/** Where a null batch and other null axes count toward one limit, those leave room for a batch this large. */
const BATCH_BESIDE_OTHERS = 256;

/** The ranges are independent, so each size's greatest value holds together with the others'. */
export function parameterRanges(arrays: CheckedArray[], given: FreeSizes = {}): Program["parameters"] {
  const firstFault = (faultOf: typeof sizeFault, variables: Variables): Fault =>
    arrays.reduce<Fault>((fault, array) => fault ?? faultOf(array, variables), undefined);
  const faultAt = (variables: Variables): Fault =>
    firstFault(sizeFault, variables) ?? firstFault(overlapFault, variables);
  const least = mapFreeSizes((name) => given[name] ?? 1);
  faultAt(least)?.();

  const has = (name: FreeSize): boolean => arrays.some(({ shape }) => shape.includes(name));
  const batchIsInEntry = arrays.some(({ shape, entryRank }) => dependsOn(volume(shape.slice(entryRank)), "batch"));
  // With a fixed batch stride, the other sizes must stop where the first entry would run into the second.
  const wanted = { ...least, batch: Math.max(least.batch, batchIsInEntry ? BATCH_BESIDE_OTHERS : 2) };
  let most = faultAt(wanted) ? least : wanted;
  function grow(names: FreeSize[]): void {
    const raised = (to: number) => mapFreeSizes((name) => Math.max(most[name], names.includes(name) ? to : 0));
    most = raised(lastPassing(1, LIMITS.integer, (to) => !faultAt(raised(to))));
  }
  const others = FREE_SIZES.filter((name) => name !== "batch" && has(name));
  // They grow together first. Where a fixed stride stops one, the rest go on.
  if (others.length > 1) grow(others);
  for (const name of others) grow([name]);

  const parameters: Program["parameters"] = {};
  for (const name of others) parameters[name] = [least[name], most[name]];
  if (has("batch")) {
    const fits = (batch: number): boolean =>
      !faultAt({ ...(batchIsInEntry ? most : least), batch }) && !firstFault(overlapFault, { ...most, batch });
    parameters.batch = [least.batch, lastPassing(least.batch, LIMITS.entries, fits)];
  }
  return parameters;
}
