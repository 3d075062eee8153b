/** Looks for the fastest tiles for a pass, by improving the radices of one group of transforms at a time. */
import type { Transfer } from "../cost/counts.ts";
import { transferTime } from "../cost/time.ts";
import type { Machine } from "../machine.ts";
import { streamedBytes, type UntiledPass } from "../passes/untiled-pass.ts";
import { hasFreeOrder } from "./coprime.ts";
import { schedulesFor } from "./radices.ts";
import {
  type CostedPass,
  type RadixSchedules,
  type SpaceTactics,
  STAGINGS,
  type TileCandidate,
  TileSpace,
} from "./space.ts";
import { signatureOf } from "./stages.ts";

/** Staging is tried where warps touch more cache lines, or store to more sectors, than this many times their bytes. */
const MAX_OVERFETCH = 2.2;
const MAX_OVERSTORE = 1.2;
/** The search ends at a tile that comes within this factor of only moving the bytes. */
const GOOD_ENOUGH = 1.008;

/** A pass nearer than this to the memory's limit has nothing to gain from fewer instructions. */
const BOUND_BY_ARITHMETIC = 1.08;

/** No tile beats moving the pass's bytes. */
export function leastTime(untiled: UntiledPass, { device, entries }: Machine): number {
  const { loaded, stored } = streamedBytes(untiled, entries);
  return transferTime(loaded + stored, device);
}

const cheapestOf = (candidates: TileCandidate[]): TileCandidate | undefined =>
  candidates.reduce<TileCandidate | undefined>(
    (best, candidate) => (best && best.price <= candidate.price ? best : candidate),
    undefined,
  );

/** Without staging, and with it on each side that would otherwise waste memory traffic. */
function candidatesWith(space: TileSpace, schedules: RadixSchedules, { device }: Machine): TileCandidate[] {
  const [unstaged, ...staged] = STAGINGS;
  const direct = space.candidates(schedules, unstaged);
  const best = cheapestOf(direct);
  if (!best || schedules.size === 0) return direct;
  const { load, store } = best.counts;
  const { cacheLineBytes, sectorBytes } = device.memory;
  const overfetches = ({ cacheLines, bytes }: Transfer): boolean => cacheLines * cacheLineBytes > MAX_OVERFETCH * bytes;
  const wasteful = [overfetches(load), overfetches(store) || store.sectors * sectorBytes > MAX_OVERSTORE * store.bytes];
  const worthwhile = staged.filter((staging) => staging.every((isStaged, side) => !isStaged || wasteful[side]));
  return direct.concat(...worthwhile.map((staging) => space.candidates(schedules, staging)));
}

/** Every candidate that it tries. With `goodEnough`, only the cheapest for each set of radices, and none after reaching that price. */
function search(space: TileSpace, machine: Machine, goodEnough?: number): TileCandidate[] {
  const options = new Map(
    space.groups.map((group) => {
      const sizes = group.map(({ size }) => size);
      return [signatureOf(group), schedulesFor(sizes, machine, hasFreeOrder(group[0]))];
    }),
  );
  const found: TileCandidate[] = [];
  const priceWith = (schedules: RadixSchedules): number => {
    const candidates = candidatesWith(space, schedules, machine);
    const cheapest = cheapestOf(candidates);
    if (cheapest) found.push(...(goodEnough ? [cheapest] : candidates));
    return cheapest?.price ?? Number.POSITIVE_INFINITY;
  };
  let chosen = new Map([...options].map(([signature, [first]]) => [signature, first]));
  let best = priceWith(chosen);
  // The last group goes first: after a real transform it has an odd number of rows, which decides the workgroup.
  for (const [signature, schedules] of [...options].reverse())
    for (const schedule of schedules.slice(1)) {
      if (goodEnough && best < goodEnough) break;
      const trial = new Map(chosen).set(signature, schedule);
      const price = priceWith(trial);
      if (price < best) [best, chosen] = [price, trial];
    }
  return found;
}

const bestBuilt = (candidates: TileCandidate[], count: number): CostedPass[] =>
  candidates
    .sort((a, b) => a.price - b.price)
    .slice(0, count)
    .map(({ build }) => build());

/** The pass with each of its best `count` tiles, best first. */
export function planPass(untiled: UntiledPass, machine: Machine, count = 1): CostedPass[] {
  const space = new TileSpace(untiled, machine);
  const least = leastTime(untiled, machine);
  const goodEnough = count > 1 ? undefined : GOOD_ENOUGH * least;
  // Atomics on the channels of one word wait for each other, which takes longer than any tile that avoids them.
  const packed = space.packedChannels
    ? search(new TileSpace(untiled, machine, { holdChannels: true }), machine, goodEnough)
    : [];
  if (packed.length > 0) return bestBuilt(packed, count);
  const found = search(space, machine, goodEnough);
  const takesOver = (factor: number): boolean =>
    count > 1 || found.every(({ microseconds }) => microseconds >= factor * least);
  // In f64 an exchange is a small part of the work, and registers are short.
  const mayPair =
    !machine.double && untiled.chains.some(({ body }) => body.some(({ kind }) => kind === "realPostprocess"));
  const others: [applies: boolean, tactics: SpaceTactics][] = [
    [space.channels !== undefined && takesOver(GOOD_ENOUGH), { holdChannels: true }],
    [mayPair && takesOver(BOUND_BY_ARITHMETIC), { pairButterflies: true }],
  ];
  for (const [applies, tactics] of others)
    if (applies) found.push(...search(new TileSpace(untiled, machine, tactics), machine, goodEnough));
  return bestBuilt(found, count);
}
