/** Numbers as WGSL. */
import { doubleConstant } from "../../../templates/constant.ts";

/** The shortest literal that reads back as the same f32. */
export function f32Literal(value: number): string {
  const rounded = Math.fround(value);
  let digits = 1;
  while (Math.fround(Number(rounded.toPrecision(digits))) !== rounded) digits++;
  return `${Number(rounded.toPrecision(digits))}f`;
}

/** A double as three f32. How they make a `Real` is known only at run time, so a constant array holds these instead. */
export const doubleWords = (value: number): string => doubleConstant(value, "vec3f");
