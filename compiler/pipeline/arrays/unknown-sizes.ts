/** Normal forms of the sizes that only `bind` knows, so that equal sizes are recognised as equal. */
import type { Size } from "../../../runtime/program.ts";
import { minus, plus, sameSize, times, volume } from "../../math/sizes.ts";

/** A size as an unknown part plus a number. */
export function termsOf(size: Size): [unknown: Size, known: number] {
  if (typeof size === "number") return [0, size];
  if (typeof size === "string" || typeof size[2] !== "number") return [size, 0];
  if (size[0] !== "+" && size[0] !== "-") return [size, 0];
  const [unknown, known] = termsOf(size[1]);
  return [unknown, size[0] === "+" ? known + size[2] : known - size[2]];
}

/** The sum, with its numbers gathered into one last term. */
export function sumOfSizes(a: Size, b: Size): Size {
  const [[unknownA, knownA], [unknownB, knownB]] = [termsOf(a), termsOf(b)];
  const [unknown, known] = [plus(unknownA, unknownB), knownA + knownB];
  return known < 0 ? minus(unknown, -known) : plus(unknown, known);
}

/** A product of sizes: a number times some unknown factors. */
export interface Factors {
  known: number;
  unknown: Size[];
}

export function factorsOf(sizes: readonly Size[]): Factors {
  const factors: Factors = { known: 1, unknown: [] };
  const pending = [...sizes];
  for (const size of pending) {
    if (typeof size === "number") factors.known *= size;
    else if (typeof size !== "string" && size[0] === "*") pending.push(size[1], size[2]);
    else factors.unknown.push(size);
  }
  return factors;
}

/** The volume of `whole` over that of `part`, if that is a whole number whatever the unknown sizes are. */
export function volumeRatio(whole: readonly Size[], part: readonly Size[]): Size | undefined {
  const [dividend, divisor] = [factorsOf(whole), factorsOf(part)];
  for (const factor of divisor.unknown) {
    const index = dividend.unknown.findIndex((each) => sameSize(each, factor));
    if (index < 0) return undefined;
    dividend.unknown.splice(index, 1);
  }
  if (dividend.known % divisor.known !== 0) return undefined;
  return times(volume(dividend.unknown), dividend.known / divisor.known);
}

/** Whether two sizes are equal for every `bind`, in whatever order their factors are written. */
export const equalSizes = (a: Size, b: Size): boolean =>
  a === b || ((typeof a !== "number" || typeof b !== "number") && volumeRatio([a], [b]) === 1);
