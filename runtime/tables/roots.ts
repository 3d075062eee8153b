import type { Formula } from "../program.ts";

/**
 * Stores exp(-2 pi i k / order) as element `at`, for 0 <= k < order. The angle is reduced to the first octant in
 * integers, so its error does not grow with k, and the symmetries of the roots hold exactly.
 */
export function storeRoot(values: Float64Array, at: number, order: number, k: number): void {
  const octant = Math.floor((8 * k) / order);
  const rest = 8 * k - octant * order;
  const angle = ((octant & 1 ? order - rest : rest) / order) * (Math.PI / 4);
  const swapped = (octant + 1) & 2;
  const cos = swapped ? Math.sin(angle) : Math.cos(angle);
  const sin = swapped ? Math.cos(angle) : Math.sin(angle);
  values[2 * at] = (octant + 2) & 4 ? -cos : cos;
  values[2 * at + 1] = octant & 4 ? sin : -sin;
}

export function roots({ order, multipliers, count, start, step }: Extract<Formula, { kind: "roots" }>): Float64Array {
  const values = new Float64Array(2 * count * multipliers.length);
  // These products can pass 2 ** 53.
  const product = (a: number, b: number): number => (Number((BigInt(a) * BigInt(b)) % BigInt(order)) + order) % order;
  let at = 0;
  for (const multiplier of multipliers) {
    const increment = product(multiplier, step);
    for (let j = 0, k = product(multiplier, start); j < count; j++, k = (k + increment) % order) {
      storeRoot(values, at++, order, k);
    }
  }
  return values;
}
