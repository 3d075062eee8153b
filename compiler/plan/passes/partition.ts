/**
 * Picks a route for each axis and packs their segments into passes, so that one pass can finish an axis, take whole
 * axes, and begin the next. A beam search on a rough cost; its few survivors are then planned in full.
 */

import type { Route, Segment, Work } from "../algorithms/axis-algorithm.ts";
import type { Room } from "../algorithms/cooley-tukey.ts";

export interface AxisChoice<R extends Route> {
  routes: R[];
  /** Whether neighbours along the axis are neighbours in memory. */
  innermost: boolean;
}

export interface Cut<R extends Route> {
  routes: R[];
  /** For each pass, the axis and the number of each of its segments. */
  passes: [axis: number, segment: number][][];
  /** In copies of the data. */
  estimate: number;
}

interface Tile {
  size: number;
  /** The elements that lie side by side in memory. */
  run: number;
  effort: number;
  /** Whether no other segment may join it. */
  closed: boolean;
}

interface Partial<R extends Route> extends Cut<R> {
  closedCost: number;
  open?: Tile;
}

const BEAM = 12;

/** A strided tile takes several columns, and large tiles leave few workgroups to hide each other's waits. */
function roughCost({ size, run, effort }: Tile, { tile }: Room): number {
  let best = Number.POSITIVE_INFINITY;
  for (let columns = 1; columns <= 16 && size * columns <= tile; columns *= 2) {
    const memory = 1 + Math.min(6 / (run * columns) ** 2, 4 / (run * columns));
    const crowding = 1 + 0.3 * ((size * columns) / tile) ** 2;
    best = Math.min(best, (memory ** 4 + (effort / 130) ** 4) ** 0.25 * crowding);
  }
  return best;
}

function extend<R extends Route>(
  state: Partial<R>,
  route: R,
  innermost: boolean,
  join: boolean,
  room: Room,
): Partial<R> | undefined {
  const axis = state.routes.length;
  const passes = [...state.passes];
  let { closedCost, open } = state;
  for (const [place, segment] of route.segments.entries()) {
    const effort = route.effort / route.segments.length;
    if (place === 0 && join) {
      if (!open || open.closed || segment.alone || open.size * segment.size > room.tile) return undefined;
      open = { ...open, size: open.size * segment.size, effort: open.effort + effort - 10 };
      passes[passes.length - 1] = [...passes[passes.length - 1], [axis, place]];
    } else {
      if (open) closedCost += roughCost(open, room);
      open = {
        size: segment.size,
        run: innermost && segment.contiguous ? segment.size : 1,
        effort,
        closed: segment.alone,
      };
      passes.push([[axis, place]]);
    }
    if (innermost && segment.contiguous) open.run = segment.size;
  }
  const estimate = closedCost + (open ? roughCost(open, room) : 0);
  return { routes: [...state.routes, route], passes, closedCost, open, estimate };
}

/** Best first. */
export function cutIntoPasses<R extends Route>(axes: AxisChoice<R>[], room: Room): Cut<R>[] {
  let beam: Partial<R>[] = [{ routes: [], passes: [], closedCost: 0, estimate: 0 }];
  for (const { routes, innermost } of axes) {
    const next = beam
      .flatMap((state) =>
        routes.flatMap((route) => [true, false].map((join) => extend(state, route, innermost, join, room))),
      )
      .filter((state) => state !== undefined)
      .sort((a, b) => a.estimate - b.estimate);
    // Keep the best for each number of passes, and among those each size of the last tile, which the next axis may join.
    const kept = new Map<string, number>();
    beam = next.filter(({ passes, open }) => {
      const kinds = [`${passes.length}`, `${passes.length} ${open?.size} ${open?.run}`];
      const [ofCount, ofKind] = kinds.map((kind) => kept.get(kind) ?? 0);
      if (ofCount >= BEAM || ofKind >= 4 || passes.length > next[0].passes.length + 2) return false;
      kept.set(kinds[0], ofCount + 1).set(kinds[1], ofKind + 1);
      return true;
    });
  }
  return beam;
}

const isPlainSplit = ({ load, alone }: Segment): boolean => !alone && load.length === 1;

/** The passes of a cut, made from `routes`: the cut's own, or those with more steps around them. */
export function joinSegments({ passes }: Cut<Route>, routes: Route[]): Work[] {
  const works = passes.map((): Work => ({ load: [], body: [], store: [] }));
  for (const [pass, members] of passes.entries())
    for (const [axis, place] of members) {
      const segment = routes[axis].segments[place];
      // When the first pass reorders every axis's digits, all later ones can work in place.
      works[isPlainSplit(segment) ? 0 : pass].load.push(...segment.load);
      works[pass].body.push(...segment.body);
      works[pass].store.push(...segment.store);
    }
  return works.length > 0 ? works : [{ load: [], body: [], store: [] }];
}
