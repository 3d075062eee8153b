import { storeRoot } from "../../runtime/tables/roots.ts";

/** Sines and cosines miss the quarters that they should hit by a rounding error, which would cost a full product. */
export function snap(value: number): number {
  const quarters = Math.round(value * 4) / 4;
  if (Math.abs(value - quarters) < 3e-16) return quarters;
  return Math.abs(Math.abs(value) - Math.SQRT1_2) < 3e-16 ? Math.sign(value) * Math.SQRT1_2 : value;
}

const parts = new Float64Array(2);

/** exp(-2 pi i k / n), with equal magnitudes exactly equal. */
export function exactRoot(n: number, k: number): [re: number, im: number] {
  storeRoot(parts, 0, n, k % n);
  return [snap(parts[0]), snap(parts[1])];
}
