/**
 * Where a tile lies in a CPU's memory during one exchange: the real parts in one plane and the imaginary parts in
 * another, so that neighbouring invocations fill whole vectors. There is room for all of it, and there are no banks.
 */
import { type Index, product, sum } from "../../ir/integer.ts";
import type { KernelBuilder, Position } from "../builder.ts";
import type { TileSizes } from "../steps/stage.ts";

/** Rows that lie a multiple of so many cache lines apart would crowd into a few of the cache's sets. */
const CROWDING_LINES = 8;

export function planesFor(
  { settings }: KernelBuilder,
  sizes: TileSizes,
  order: string[],
): { addressOf: (at: Position) => Index; planeLength: number } {
  const lineReals = settings.device.memory.cacheLineBytes / (settings.double ? 8 : 4);
  const names = Object.keys(sizes).sort((a, b) => order.indexOf(a) - order.indexOf(b));
  const padded = (length: number): number =>
    length % (CROWDING_LINES * lineReals) === 0 ? length + lineReals : length;
  const strides = [1];
  for (const [place, name] of names.entries()) strides.push(padded(strides[place] * sizes[name]));
  return {
    addressOf: (at) => sum(...names.map((name, place) => product(at[name], strides[place]))),
    planeLength: Math.ceil(strides[names.length] / lineReals) * lineReals,
  };
}
