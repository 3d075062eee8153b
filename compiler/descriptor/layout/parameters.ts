/** Refuses arrays that are too large or that overlap themselves, and bounds the null axes so that neither can happen. */
import type { Program } from "../../../runtime/program.ts";
import { evaluate, type Variables } from "../../../runtime/size.ts";
import { lastPassing } from "../../math/bisection.ts";
import { span, volume } from "../../math/sizes.ts";
import { LIMITS } from "../limits.ts";
import type { UserArray } from "../problem.ts";
import { refuse, refuseSize, showList } from "../refuse.ts";
import type { PortName } from "./arrays.ts";

type Arrays = Record<PortName, UserArray>;
type Concrete = { shape: number[]; strides: number[] };
/** A function that throws the error, so that a search can test many sizes without building a message for each. */
type Fault = (() => never) | undefined;

const concrete = ({ shape, strides }: UserArray, variables: Variables): Concrete => ({
  shape: shape.map((size) => evaluate(size, variables)),
  strides: strides.map((stride) => evaluate(stride, variables)),
});

/** An array cannot overlap itself if each stride is at least the span of the axes with smaller strides. */
function overlapFault({ shape, strides }: Concrete): Fault {
  let spanned = 1;
  for (const axis of [...shape.keys()].filter((each) => shape[each] > 1).sort((a, b) => strides[a] - strides[b])) {
    if (strides[axis] < spanned) {
      const cause = `${showList(strides)} make the axes of the output ${showList(shape)} overlap`;
      return () => refuse("output.strides", `${cause}. Give axis ${axis} a stride of at least ${spanned}.`);
    }
    spanned += (shape[axis] - 1) * strides[axis];
  }
  return undefined;
}

function sizeFault(side: PortName, { shape, strides }: Concrete, complex: boolean, entryRank: number): Fault {
  const entries = volume(shape.slice(0, entryRank)) as number;
  const entry = shape.slice(entryRank);
  const scalars =
    (complex ? 2 : 1) * Math.max(volume(entry) as number, span(entry, strides.slice(entryRank)) as number);
  const tooLarge =
    (amount: string, limit: number): Fault =>
    () =>
      refuseSize(
        "shape",
        `gives an ${side} ${showList(shape)} with ${amount}, above the limit of ${limit}. Split the job.`,
      );
  if (scalars > LIMITS.entryScalars)
    return tooLarge(`${scalars} numbers in one entry of its batch`, LIMITS.entryScalars);
  if (entries > LIMITS.entries) return tooLarge(`${entries} entries in its batch`, LIMITS.entries);
  const elements = Math.max(volume(shape) as number, span(shape, strides) as number);
  return elements > LIMITS.elements ? tooLarge(`${elements} elements`, LIMITS.elements) : undefined;
}

export function parameterRanges(arrays: Arrays, entryRank: number, leastLength = 1): Program["parameters"] {
  const faultAt = (variables: Variables): Fault => {
    const [input, output] = [concrete(arrays.input, variables), concrete(arrays.output, variables)];
    return (
      sizeFault("input", input, arrays.input.complex, entryRank) ??
      sizeFault("output", output, arrays.output.complex, entryRank) ??
      overlapFault(output)
    );
  };
  faultAt({ batch: 1, length: leastLength })?.();

  const parameters: Program["parameters"] = {};
  const batched = arrays.input.shape[0] === "batch";
  let length = leastLength;
  if (arrays.input.shape.includes("length")) {
    // With a fixed batch stride, the length must stop where the first entry would run into the second.
    const batch = batched && !faultAt({ batch: 2, length }) ? 2 : 1;
    length = lastPassing(leastLength, LIMITS.integer, (tried) => !faultAt({ batch, length: tried }));
    parameters.length = [leastLength, length];
  }
  if (batched) {
    const fits = (batch: number): boolean =>
      !faultAt({ batch, length: leastLength }) && !overlapFault(concrete(arrays.output, { batch, length }));
    parameters.batch = [1, lastPassing(1, LIMITS.entries, fits)];
  }
  return parameters;
}
