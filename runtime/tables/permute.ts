/** At each row-major position of the digits, the entry at their weighted sum, modulo the count. An entry is `width` numbers. */
export function permute(source: Float64Array, digits: [size: number, weight: number][], width: number): Float64Array {
  const values = new Float64Array(digits.reduce((count, [size]) => count * size, width));
  let position = 0;
  const copy = (level: number, entry: number): void => {
    if (level === digits.length) {
      for (let part = 0; part < width; part++) values[position++] = source[((width * entry) % source.length) + part];
    } else for (let j = 0; j < digits[level][0]; j++) copy(level + 1, entry + j * digits[level][1]);
  };
  copy(0, 0);
  return values;
}
