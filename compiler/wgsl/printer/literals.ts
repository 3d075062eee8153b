/** Numbers as WGSL. */

/** The shortest literal that reads back as the same f32. */
export function f32Literal(value: number): string {
  const rounded = Math.fround(value);
  let digits = 1;
  while (Math.fround(Number(rounded.toPrecision(digits))) !== rounded) digits++;
  return `${Number(rounded.toPrecision(digits))}f`;
}
