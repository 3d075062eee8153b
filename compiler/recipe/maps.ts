/** The everyday index maps. */
import type { Size } from "../../runtime/program.ts";
import type { Digit, IndexMap } from "./steps.ts";

type Edge = Extract<IndexMap, { kind: "affine" }>["edge"];

export const affine = (name: string, size: Size, inner: Digit<Size>[], offset = 0, edge: Edge = "zero"): IndexMap => ({
  kind: "affine",
  outer: { name, size },
  inner,
  offset,
  edge,
});

export const whole = (name: string, size: number, weight = 1): [Digit] => [{ name, size, weight }];

/** `length` positions of a dimension of `size`, from `offset` on: a crop, or padding where they pass its ends. */
export const slice = (name: string, size: number, length: number, offset = 0): IndexMap[] =>
  size === length && offset === 0 ? [] : [affine(name, size, whole(name, length), offset)];

export const reversal = (name: string, size: number): IndexMap => affine(name, size, whole(name, size, -1), size - 1);

/** From an axis as the user stores it, with DC in the middle if it is shifted, to the transform's `length` positions. */
export function arrange(name: string, stored: number, length: number, shifted: boolean): IndexMap[] {
  if (!shifted) return slice(name, stored, length);
  const middle = length >> 1;
  return [
    ...slice(name, stored, length, (stored >> 1) - middle),
    affine(name, length, whole(name, length), middle, "wrap"),
  ];
}
