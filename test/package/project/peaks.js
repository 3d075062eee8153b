export const cosine = Float32Array.from({ length: 64 }, (_, n) => Math.cos((2 * Math.PI * 10 * n) / 64));

/** The bin and the height of each value that is not zero: "10,32" for the cosine. */
export const peaksOf = (spectrum) =>
  [...spectrum].flatMap((value, index) => (Math.abs(value) > 1e-3 ? [index / 2, Math.round(value)] : [])).join();
