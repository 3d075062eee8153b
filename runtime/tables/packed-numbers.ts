/** A generated module holds its large windows and filterbanks in binary, since decimal text is five times the size. */

/** In place of a slice's start: the slice is all zeros. */
export const ZEROS = -1;

function bytesOfBase64(base64: string): Uint8Array {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

/**
 * Takes little-endian floats, as bytes or base64. The function that it returns joins slices of them into one list, given the
 * start and the length of each slice in turn.
 */
export function unpackNumbers(packed: string | Uint8Array, bytesPerNumber: 4 | 8): (slices: number[]) => number[] {
  const bytes = typeof packed === "string" ? bytesOfBase64(packed) : packed;
  const numbers = bytesPerNumber === 4 ? new Float32Array(bytes.buffer) : new Float64Array(bytes.buffer);
  return (slices) => {
    const list: number[] = [];
    for (let at = 0; at < slices.length; at += 2) {
      const [start, length] = [slices[at], slices[at + 1]];
      for (let step = 0; step < length; step++) list.push(start === ZEROS ? 0 : numbers[start + step]);
    }
    return list;
  };
}
