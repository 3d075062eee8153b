/**
 * Picks an algorithm for each axis and packs their `AxisPass`es into passes, so that one pass can finish an axis, take whole
 * axes, and begin the next. It is a beam search on a rough cost; the few survivors are then tiled in full.
 */
import type { AxisAlgorithm, AxisPass, Work } from "../../algorithms/axis-algorithm.ts";
import type { TileBudget } from "../../budget.ts";

export interface AxisChoice<Algorithm extends AxisAlgorithm> {
  algorithms: Algorithm[];
  /** Whether neighbours along the axis are neighbours in memory. */
  innermost: boolean;
}

export interface PassPartition<Algorithm extends AxisAlgorithm> {
  algorithms: Algorithm[];
  /** For each pass, what it does: pairs of an axis and an index into that axis's `axisPasses`. */
  passes: [axis: number, axisPass: number][][];
  /** A rough time, in units of the time to copy the data once. */
  estimate: number;
}

interface Tile {
  size: number;
  /** The elements that lie side by side in memory. */
  run: number;
  effort: number;
  /** Whether no other axis may join it. */
  closed: boolean;
}

interface PartialPartition<Algorithm extends AxisAlgorithm> extends PassPartition<Algorithm> {
  closedCost: number;
  open?: Tile;
}

const BEAM = 12;
/** The effort for each element that takes as long as loading and storing it. */
const EFFORT_OF_A_COPY = 130;
/** The part of an axis's effort that is its load and store, which a second axis in the tile does not pay again. */
const EFFORT_OF_ACCESS = 10;
/** The slowdown of a tile of the largest size. */
const CROWDING = 0.3;

/** A strided tile takes several columns, and large tiles leave few workgroups to hide each other's waits. */
function roughCost({ size, run, effort }: Tile, { tile, cacheLineValues, cpu }: TileBudget): number {
  if (cpu) return cpu.passCost(effort, size / tile);
  let best = Number.POSITIVE_INFINITY;
  for (let columns = 1; columns <= cacheLineValues && size * columns <= tile; columns *= 2) {
    const memory = 1 + Math.min(6 / (run * columns) ** 2, 4 / (run * columns));
    const crowding = 1 + CROWDING * ((size * columns) / tile) ** 2;
    best = Math.min(best, (memory ** 4 + (effort / EFFORT_OF_A_COPY) ** 4) ** 0.25 * crowding);
  }
  return best;
}

function extend<Algorithm extends AxisAlgorithm>(
  state: PartialPartition<Algorithm>,
  algorithm: Algorithm,
  innermost: boolean,
  join: boolean,
  budget: TileBudget,
): PartialPartition<Algorithm> | undefined {
  const axis = state.algorithms.length;
  const passes = [...state.passes];
  let { closedCost, open } = state;
  for (const [place, axisPass] of algorithm.axisPasses.entries()) {
    const effort = algorithm.effort / algorithm.axisPasses.length;
    if (place === 0 && join) {
      if (!open || open.closed || axisPass.alone || open.size * axisPass.size > budget.tile) return undefined;
      open = { ...open, size: open.size * axisPass.size, effort: open.effort + effort - EFFORT_OF_ACCESS };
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
  return { algorithms: [...state.algorithms, algorithm], passes, closedCost, open, estimate };
}

/** Best first. */
export function partitionIntoPasses<Algorithm extends AxisAlgorithm>(
  axes: AxisChoice<Algorithm>[],
  budget: TileBudget,
): PassPartition<Algorithm>[] {
  let beam: PartialPartition<Algorithm>[] = [{ algorithms: [], passes: [], closedCost: 0, estimate: 0 }];
  for (const { algorithms, innermost } of axes) {
    const next = beam
      .flatMap((state) =>
        algorithms.flatMap((algorithm) =>
          [true, false].map((join) => extend(state, algorithm, innermost, join, budget)),
        ),
      )
      .filter((state) => state !== undefined)
      .sort((a, b) => a.estimate - b.estimate);
    // Keep the best for each number of passes, and among those each size of the last tile, which the next axis may join.
    const kept = new Map<string, number>();
    // So is the best that splits no axis, since a neighbouring transform may share its passes.
    const unsplit = next.find(({ algorithms }) => algorithms.every(({ axisPasses }) => axisPasses.length === 1));
    beam = next.filter((state) => {
      const { passes, open } = state;
      const kinds = [`${passes.length}`, `${passes.length} ${open?.size} ${open?.run}`];
      const [ofCount, ofKind] = kinds.map((kind) => kept.get(kind) ?? 0);
      if (ofCount >= BEAM || ofKind >= 4 || passes.length > next[0].passes.length + 2) return state === unsplit;
      kept.set(kinds[0], ofCount + 1).set(kinds[1], ofKind + 1);
      return true;
    });
  }
  return beam;
}

const isPlainSplit = ({ load, alone }: AxisPass): boolean => !alone && load.length === 1;

/** The passes of a partition, made from `algorithms`: the partition's own, perhaps with steps added around them. */
export function joinAxisPasses({ passes }: PassPartition<AxisAlgorithm>, algorithms: AxisAlgorithm[]): Work[] {
  const works = passes.map((): Work => ({ load: [], body: [], store: [] }));
  for (const [pass, members] of passes.entries())
    for (const [axis, place] of members) {
      const axisPass = algorithms[axis].axisPasses[place];
      // When the first pass reorders every axis's digits, all later ones can work in place.
      works[isPlainSplit(axisPass) ? 0 : pass].load.push(...axisPass.load);
      works[pass].body.push(...axisPass.body);
      works[pass].store.push(...axisPass.store);
    }
  return works.length > 0 ? works : [{ load: [], body: [], store: [] }];
}

/** Whether its first pass loads, and its last stores, each value within the tile that transforms it. */
export function canSharePasses(partition: PassPartition<AxisAlgorithm>): boolean {
  const works = joinAxisPasses(partition, partition.algorithms);
  return works[0].load.length === 0 && works[works.length - 1].store.length === 0;
}
