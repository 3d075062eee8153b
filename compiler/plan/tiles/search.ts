/** Looks for the fastest ways to run a draft, by improving one run's radices at a time. */

import { bytesMoved } from "../../recipe/strides.ts";
import type { Transfer } from "../cost/tile-counts.ts";
import { transferTime } from "../cost/time.ts";
import type { Machine } from "../machine.ts";
import type { PlacedPass } from "../passes/buffers.ts";
import { hasFreeOrder } from "./coprime.ts";
import { schedulesFor } from "./radices.ts";
import { type CostedPass, type RadixSchedules, STAGINGS, type TileCandidate, TileSpace } from "./space.ts";
import { signatureOf } from "./stages.ts";

/** No way to run a draft beats moving its bytes. */
export const leastTime = ({ source, sink }: PlacedPass, { entries }: Machine): number =>
  transferTime(bytesMoved(source, entries) + bytesMoved(sink, entries));

const fastestOf = (ways: TileCandidate[]): TileCandidate | undefined =>
  ways.reduce<TileCandidate | undefined>(
    (best, way) => (best && best.microseconds <= way.microseconds ? best : way),
    undefined,
  );

const splitsLines = ({ lines, bytes }: Transfer): boolean => lines * 128 > 2.2 * bytes;

/** Staging is tried on the sides that waste the memory's bursts without it. */
function waysWith(space: TileSpace, schedules: RadixSchedules): TileCandidate[] {
  const [direct, ...staged] = STAGINGS;
  const ways = space.ways(schedules, direct);
  const best = fastestOf(ways);
  if (!best || schedules.size === 0) return ways;
  const { load, store } = best.demands;
  const wasteful = [splitsLines(load), splitsLines(store) || store.sectors * 32 > 1.2 * store.bytes];
  const worthwhile = staged.filter((staging) => staging.every((side, place) => !side || wasteful[place]));
  return ways.concat(...worthwhile.map((staging) => space.ways(schedules, staging)));
}

/** Every way that it tries. With `goodEnough`, only the fastest for each set of radices, and none after reaching that. */
function search(space: TileSpace, machine: Machine, goodEnough?: number): TileCandidate[] {
  const options = new Map(
    space.runs.map((run) => [
      signatureOf(run),
      schedulesFor(
        run.map(({ size }) => size),
        { double: machine.double, small: machine.small, freeOrder: hasFreeOrder(run[0]) },
      ),
    ]),
  );
  const found: TileCandidate[] = [];
  const timeWith = (schedules: RadixSchedules): number => {
    const ways = waysWith(space, schedules);
    const fastest = fastestOf(ways);
    if (fastest) found.push(...(goodEnough ? [fastest] : ways));
    return fastest?.microseconds ?? Number.POSITIVE_INFINITY;
  };
  let chosen = new Map([...options].map(([signature, [first]]) => [signature, first]));
  let best = timeWith(chosen);
  for (const [signature, schedules] of options)
    for (const schedule of schedules.slice(1)) {
      if (goodEnough && best < goodEnough) break;
      const trial = new Map(chosen).set(signature, schedule);
      const microseconds = timeWith(trial);
      if (microseconds < best) [best, chosen] = [microseconds, trial];
    }
  return found;
}

/** The best `count` ways to run a draft, best first. */
export function planPass(draft: PlacedPass, machine: Machine, count = 1): CostedPass[] {
  const space = new TileSpace(draft, machine);
  const goodEnough = count > 1 ? undefined : 1.008 * leastTime(draft, machine);
  return [space, ...(space.channels ? [new TileSpace(draft, machine, true)] : [])]
    .flatMap((each) => search(each, machine, goodEnough))
    .sort((a, b) => a.microseconds - b.microseconds)
    .slice(0, count)
    .map(({ build }) => build());
}
