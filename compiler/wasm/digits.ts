/**
 * The loops of a phase. A stage takes an invocation's number apart into digits: a line, a bin, a group of butterflies.
 * With a loop for each digit those divisions vanish, and addresses are linear in the counters.
 */
import type { Operator } from "../ir/kernel.ts";
import { walk } from "../ir/walk.ts";
import type { Phase } from "./phases.ts";
import { constantOf, type Line, type Slice, SliceFinder } from "./slices.ts";

export interface Digit {
  size: number;
  stride: number;
  /** The values, in order, for which a comparison or a clamp comes out otherwise than for the value before. */
  breaks: number[];
}

/** The first value of the slice at which a line has crossed from below a level to it, or the other way. */
const crossing = ({ weight, offset }: Line, level: number): number =>
  weight > 0 ? Math.ceil((level - offset) / weight) : Math.floor((level - offset) / weight) + 1;

/** Where an operation with a constant treats its other operand differently. Below zero, a u32 counts as large. */
function levelsOf(op: Operator, constant: number): number[] {
  if (op.kind !== "compare") return [0, constant + 1];
  return op.comparator === "<" || op.comparator === ">=" ? [0, constant] : [constant, constant + 1];
}

/** Fastest first. */
export function digitsOf({ body, invocations }: Phase): Digit[] {
  const finder = new SliceFinder(body);
  const cuts = new Set([invocations]);
  const breaks: { slice: Slice; at: number }[] = [];
  walk(body, {
    expression: ({ op, operands }) => {
      const divides = op.kind === "div" || op.kind === "remainder";
      const constant = divides || op.kind === "compare" || op.kind === "min" ? constantOf(operands[1]) : undefined;
      const line = constant === undefined ? undefined : finder.lineOf(operands[0]);
      if (!line || constant === undefined) return;
      const { slice, weight, offset } = line;
      if (!divides) breaks.push(...levelsOf(op, constant).map((level) => ({ slice, at: crossing(line, level) })));
      else if (weight === 1 && offset === 0) cuts.add(slice.stride * constant);
      else breaks.push({ slice, at: crossing(line, constant) });
    },
  });
  const digits: Digit[] = [];
  let stride = 1;
  for (const cut of [...cuts].sort((a, b) => a - b)) {
    if (cut <= stride || cut % stride !== 0 || invocations % cut !== 0) continue;
    const size = cut / stride;
    const own = breaks.filter(
      ({ slice, at }) => slice.stride === stride && Math.min(slice.modulus, invocations) === cut && at > 0 && at < size,
    );
    digits.push({ size, stride, breaks: [...new Set(own.map(({ at }) => at))].sort((a, b) => a - b) });
    stride = cut;
  }
  return digits;
}
