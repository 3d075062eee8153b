/** A list of f32 literals. */
export const wordsOf = (words: number[]): string => words.map((word) => `${Number(word.toPrecision(9))}f`).join(", ");

/** WGSL for a double in the working form: three f32 hold all of its 53 bits. */
export function doubleConstant(value: number, maker = "fft_constant"): string {
  const high = Math.fround(value);
  const middle = Math.fround(value - high);
  return `${maker}(${wordsOf([high, middle, value - high - middle])})`;
}
