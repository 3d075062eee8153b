/** Constructors of common index maps, and the maps for the graph's remaps. */

import type { Size } from "../../runtime/program.ts";
import { packedStrides, sameSize, volume } from "../math/sizes.ts";
import { staysWithin } from "../pipeline/arrays/remap.ts";
import type { Edge, Remap } from "../pipeline/graph/nodes.ts";
import type { Digit, Dim, IndexMap } from "./steps.ts";

type AffineMap = Extract<IndexMap, { kind: "affine" }>;

export const affine = (name: string, size: Size, inner: Digit<Size>[], offset = 0, edge: Edge = "zero"): AffineMap => ({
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

/** The map to read a remap's operand through. `inner` names the result's axes. */
export function gatherMapOf({ digits, offset, edge, repeats }: Remap, outer: Dim, inner: string[]): IndexMap {
  const named = digits.map((digit, place) => ({ name: inner[place], ...digit }));
  return { ...affine(outer.name, outer.size, named, offset, edge), ...(repeats && { repeats }) };
}

/** Whether a remap only splits an axis into several, as a reshape does. */
export function isSplit({ digits, offset }: Remap, size: Size): boolean {
  const sizes = digits.map((digit) => digit.size);
  const isPacked = packedStrides(sizes).every((stride, place) => sizes[place] === 1 || stride === digits[place].weight);
  return digits.length > 1 && offset === 0 && isPacked && sameSize(volume(sizes), size);
}

/**
 * The map that sends each position of `inner` to its place in a remap's result, if the remap is a crop, a flip or a
 * roll. Those need no value to move between invocations.
 */
export function scatterMapOf(remap: Remap, inner: Dim): IndexMap | undefined {
  const { digits, offset, edge } = remap;
  const [{ size, weight }] = digits;
  const { name, size: length } = inner;
  if (remap.isCrop) return affine(name, size, [{ ...inner, weight }], 0 - offset);
  if (digits.length > 1 || Math.abs(weight) !== 1 || typeof size !== "number" || typeof length !== "number")
    return undefined;
  if (staysWithin(length, remap)) return affine(name, size, whole(name, length, weight), 0 - weight * offset);
  const isRoll = edge === "wrap" && weight === 1 && size === length;
  return isRoll ? affine(name, size, whole(name, size), (size - (offset % size)) % size, "wrap") : undefined;
}

export const canScatter = (remap: Remap, size: Size): boolean =>
  isSplit(remap, size) || scatterMapOf(remap, { name: "", size }) !== undefined;

/** Where a map from `scatterMapOf` sends a position, unless it drops it. */
export function imageOf(map: IndexMap, position: number): number[] {
  if (map.kind !== "affine" || typeof map.outer.size !== "number") return [];
  const image = map.offset + position * map.inner[0].weight;
  if (map.edge === "wrap") return [image % map.outer.size];
  return image >= 0 && image < map.outer.size ? [image] : [];
}
