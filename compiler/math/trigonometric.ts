/** What the four types of DCT and DST differ in. */

export type TrigonometricType = 1 | 2 | 3 | 4;

/** The type whose forward transform undoes each. */
export const INVERSE_TYPES = { 1: 1, 2: 3, 3: 2, 4: 4 } as const;

/** The period of the signal's symmetric extension. An unscaled transform and its inverse together multiply by it. */
export function periodOf(family: "dct" | "dst", type: TrigonometricType, length: number): number {
  if (type > 1) return 2 * length;
  return 2 * (family === "dct" ? length - 1 : length + 1);
}
