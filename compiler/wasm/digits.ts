/**
 * The loops of a phase. A stage takes an invocation's number apart into digits: a line, a bin, a group of butterflies.
 * With a loop for each digit those divisions vanish, and addresses are linear in the counters.
 */
import { walk } from "../ir/walk.ts";
import type { Phase } from "./phases.ts";
import { constantOf, type Slice, SliceFinder } from "./slices.ts";

export interface Digit {
  size: number;
  stride: number;
  /** The values that the phase singles out, as a real transform does its first bin. */
  special: number[];
}

/** Fastest first. */
export function digitsOf({ body, invocations: count }: Phase): Digit[] {
  const finder = new SliceFinder(body);
  const cuts = new Set([count]);
  const singled: (Slice & { value: number })[] = [];
  walk(body, {
    expression: ({ op, operands }) => {
      const isEquality = op.kind === "compare" && (op.comparator === "==" || op.comparator === "!=");
      if (!isEquality && op.kind !== "div" && op.kind !== "remainder") return;
      const [slice, value] = [finder.sliceOf(operands[0]), constantOf(operands[1])];
      if (!slice || value === undefined) return;
      if (isEquality) singled.push({ ...slice, value });
      else cuts.add(slice.stride * value);
    },
  });
  const digits: Digit[] = [];
  let stride = 1;
  for (const cut of [...cuts].sort((a, b) => a - b)) {
    if (cut <= stride || cut % stride !== 0 || count % cut !== 0) continue;
    const own = singled.filter((slice) => slice.stride === stride && Math.min(slice.modulus, count) === cut);
    digits.push({ size: cut / stride, stride, special: own.map(({ value }) => value) });
    stride = cut;
  }
  return digits;
}
