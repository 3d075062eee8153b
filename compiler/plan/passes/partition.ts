/**
 * Picks a route for each axis and packs their axisPasses into passes, so that one pass can finish an axis, take whole
 * axes, and begin the next. A beam search on a rough cost; its few survivors are then planned in full.
 */

import type { AxisAlgorithm, AxisPass, Work } from "../algorithms/axis-algorithm.ts";
import type { TileBudget } from "../algorithms/cooley-tukey.ts";

export interface AxisChoice<R extends AxisAlgorithm> {
  routes: R[];
  /** Whether neighbours along the axis are neighbours in memory. */
  innermost: boolean;
}

export interface PassPartition<R extends AxisAlgorithm> {
  routes: R[];
  /** For each pass, the axis and the number of each of its axisPasses. */
  passes: [axis: number, axisPass: number][][];
  /** In copies of the data. */
  estimate: number;
}

interface Tile {
  size: number;
  /** The elements that lie side by side in memory. */
  run: number;
  effort: number;
  /** Whether no other axisPass may join it. */
  closed: boolean;
}

interface Partial<R extends AxisAlgorithm> extends PassPartition<R> {
  closedCost: number;
  open?: Tile;
}

const BEAM = 12;

/** A strided tile takes several columns, and large tiles leave few workgroups to hide each other's waits. */
function roughCost({ size, run, effort }: Tile, { tile }: TileBudget): number {
  let best = Number.POSITIVE_INFINITY;
  for (let columns = 1; columns <= 16 && size * columns <= tile; columns *= 2) {
    const memory = 1 + Math.min(6 / (run * columns) ** 2, 4 / (run * columns));
    const crowding = 1 + 0.3 * ((size * columns) / tile) ** 2;
    best = Math.min(best, (memory ** 4 + (effort / 130) ** 4) ** 0.25 * crowding);
  }
  return best;
}

function extend<R extends AxisAlgorithm>(
  state: Partial<R>,
  route: R,
  innermost: boolean,
  join: boolean,
  budget: TileBudget,
): Partial<R> | undefined {
  const axis = state.routes.length;
  const passes = [...state.passes];
  let { closedCost, open } = state;
  for (const [place, axisPass] of route.axisPasses.entries()) {
    const effort = route.effort / route.axisPasses.length;
    if (place === 0 && join) {
      if (!open || open.closed || axisPass.alone || open.size * axisPass.size > budget.tile) return undefined;
      open = { ...open, size: open.size * axisPass.size, effort: open.effort + effort - 10 };
      passes[passes.length - 1] = [...passes[passes.length - 1], [axis, place]];
    } else {
      if (open) closedCost += roughCost(open, budget);
      open = {
        size: axisPass.size,
        run: innermost && axisPass.contiguous ? axisPass.size : 1,
        effort,
        closed: axisPass.alone,
      };
      passes.push([[axis, place]]);
    }
    if (innermost && axisPass.contiguous) open.run = axisPass.size;
  }
  const estimate = closedCost + (open ? roughCost(open, budget) : 0);
  return { routes: [...state.routes, route], passes, closedCost, open, estimate };
}

/** Best first. */
export function partitionIntoPasses<R extends AxisAlgorithm>(
  axes: AxisChoice<R>[],
  budget: TileBudget,
): PassPartition<R>[] {
  let beam: Partial<R>[] = [{ routes: [], passes: [], closedCost: 0, estimate: 0 }];
  for (const { routes, innermost } of axes) {
    const next = beam
      .flatMap((state) =>
        routes.flatMap((route) => [true, false].map((join) => extend(state, route, innermost, join, budget))),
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

const isPlainSplit = ({ load, alone }: AxisPass): boolean => !alone && load.length === 1;

/** The passes of a cut, made from `routes`: the cut's own, or those with more steps around them. */
export function joinAxisPasses({ passes }: PassPartition<AxisAlgorithm>, routes: AxisAlgorithm[]): Work[] {
  const works = passes.map((): Work => ({ load: [], body: [], store: [] }));
  for (const [pass, members] of passes.entries())
    for (const [axis, place] of members) {
      const axisPass = routes[axis].axisPasses[place];
      // When the first pass reorders every axis's digits, all later ones can work in place.
      works[isPlainSplit(axisPass) ? 0 : pass].load.push(...axisPass.load);
      works[pass].body.push(...axisPass.body);
      works[pass].store.push(...axisPass.store);
    }
  return works.length > 0 ? works : [{ load: [], body: [], store: [] }];
}
