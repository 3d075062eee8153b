/** The order in which lines and invocations follow each other, so that neighbours touch neighbouring memory. */

import { type Dim, LINE } from "../../recipe/steps.ts";
import type { StageProfile } from "../cost/stage-work.ts";
import type { MemoryAccess } from "../cost/traffic.ts";

/** Fastest first, by their strides in the sink, or in the source if only that has lines as its closest neighbours. */
export function orderLines(lines: Dim[], sides: Record<string, number>[], inTile: Set<string>): Dim[] {
  const live = lines.filter(({ size }) => size !== 1);
  const closest = (strides: Record<string, number>, names: string[]): number =>
    Math.min(...names.map((name) => strides[name] || Number.POSITIVE_INFINITY));
  const needsLines = (strides: Record<string, number>): boolean =>
    closest(
      strides,
      live.map(({ name }) => name),
    ) < closest(strides, [...inTile]);
  const strides = needsLines(sides[0]) && !needsLines(sides[1]) ? sides[0] : sides[1];
  // Only the slowest dimension needs no division, so one whose size comes from `bind` stays there.
  const rank = ({ name, size }: Dim): number =>
    size === 1 ? -1 : size === "entries" ? Number.MAX_VALUE : (strides[name] ?? 0);
  return lines.toSorted((a, b) => rank(a) - rank(b));
}

/**
 * The fastest dimension of the lines, if it is a few interleaved channels: stereo, or RGB. Lanes that run across lines
 * then jump after each few, so a tile may do better to hold it whole.
 */
export function channelsOf(
  lineDims: Dim[],
  sides: { strides: Record<string, number>; bytes: number }[],
  burstBytes: number,
): string | undefined {
  const [fastest, next] = lineDims.filter(({ size }) => size !== 1);
  if (!next || typeof fastest.size !== "number") return undefined;
  const { name, size } = fastest;
  const isShort = ({ strides, bytes }: (typeof sides)[number]): boolean =>
    strides[name] === 1 && size * bytes < burstBytes && strides[next.name] !== size;
  return sides.some(isShort) ? name : undefined;
}

/** Lanes run along the closest neighbours in memory. The line comes first or last. */
export function lanesFor(side: MemoryAccess, names: string[], slowest?: string): string[] {
  const strideOf = (name: string): number => side.strides[name] ?? 0;
  const sorted = names.toSorted((a, b) => Number(a === slowest) - Number(b === slowest) || strideOf(a) - strideOf(b));
  return sorted.length > 0 && strideOf(sorted[0]) <= strideOf(LINE) ? [...sorted, LINE] : [LINE, ...sorted];
}

/** The choices of lanes for all stages. Where a table gives the order, lanes across lines avoid its bank conflicts. */
export function laneOrders(stages: StageProfile[], load: MemoryAccess, store: MemoryAccess): string[][][] {
  const last = stages.length - 1;
  // An invocation takes all of a strip, whose windows overlap.
  const natural = stages.map(({ sizes, loads, stores, windowLoads }) =>
    lanesFor(stores && !loads ? store : load, Object.keys(sizes), windowLoads?.strip),
  );
  if (!stages.some(({ scattered }) => scattered) || last < 2 || natural[1][0] === LINE) return [natural];
  return [
    natural,
    natural.map((lanes, place) => (place === 0 || place === last ? lanes : [LINE, ...lanes.slice(0, -1)])),
  ];
}
