/** Makes a failing case smaller, by dropping options and shortening axes for as long as it still fails. */
import { resolve } from "../../compiler/descriptor/resolve.ts";
import type { Case } from "../support/random-case.ts";

const SIZES = ["shape", "kernelShape", "s", "batch", "length", "height", "width", "frame", "hop"];

function* simplifications(value: unknown, key = ""): Generator<unknown> {
  if (typeof value === "number" && SIZES.includes(key)) {
    yield* new Set([1, 2, value >> 1].filter((smaller) => smaller >= 1 && smaller < value));
  } else if (Array.isArray(value)) {
    if (key === "axes" && value.length > 1) yield* value.map((_, index) => value.toSpliced(index, 1));
    for (const [index, item] of value.entries())
      for (const simpler of simplifications(item, key)) yield value.with(index, simpler);
  } else if (value && typeof value === "object") {
    const fields = Object.entries(value);
    for (const field of fields) yield Object.fromEntries(fields.filter((other) => other !== field));
    for (const [name, child] of fields)
      for (const simpler of simplifications(child, name)) yield { ...value, [name]: simpler };
  }
}

function isValid({ descriptor, ...given }: Case) {
  try {
    const ranges = Object.entries(resolve(descriptor).parameters);
    return ranges.every(([name, [least, most]]) => {
      const size = given[name] ?? 0;
      return size >= least && size <= most;
    });
  } catch {
    return false;
  }
}

export async function shrink(
  failing: Case,
  fails: (candidate: Case) => Promise<boolean>,
  attempts = 60,
): Promise<Case> {
  let left = attempts;
  for (const candidate of simplifications(failing) as Generator<Case>) {
    if (!isValid(candidate)) continue;
    if (left-- <= 0) break;
    if (await fails(candidate)) return shrink(candidate, fails, left);
  }
  return failing;
}
