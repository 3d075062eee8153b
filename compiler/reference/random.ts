/** A repeatable stream of numbers in [0, 1), each with all 53 bits random. It is SplitMix's mixer on 32 bits. */
export function seededRandom(seed: number): () => number {
  const mix = (word: number): number => {
    const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  };
  const state = Int32Array.of(mix(seed));
  const next = (): number => {
    state[0] += 0x9e3779b9 | 0;
    return mix(state[0]);
  };
  return () => ((next() >>> 11) * 2 ** 32 + next()) / 2 ** 53;
}
