/** Every way to take the forward complex transform of one axis. */
import { divisors } from "../../math/number-theory.ts";
import type { Route } from "./axis-algorithm.ts";
import { bluesteinRoutes } from "./bluestein.ts";
import {
  type Chain,
  chain,
  type DigitRoute,
  digitChoices,
  digitName,
  type Room,
  smoothRoutes,
} from "./cooley-tukey.ts";
import { roughPart } from "./lengths.ts";
import { raderRoutes } from "./rader.ts";

export const singleTrips = <R extends Route>(routes: R[]): R[] =>
  routes.filter(({ segments }) => segments.length === 1);

const convolutionRoutes = (dim: string, n: number, room: Room): Route[] => [
  ...raderRoutes(dim, n, room),
  ...bluesteinRoutes(dim, n, room),
];

/** The large primes go first, where they need no twiddles, alone or with a small factor beside them. */
function roughChains(dim: string, n: number, rough: number, room: Room): DigitRoute[] {
  if (rough > room.tile) return [];
  const rest = n / rough;
  const tails = (length: number): number[][] =>
    length === 1
      ? [[]]
      : [...(length <= room.tile ? [[length]] : []), ...digitChoices(length, { ...room, shared: false }).slice(0, 3)];
  return singleTrips(convolutionRoutes(digitName(dim, 0), rough, room)).flatMap((route) => {
    const base: Omit<Chain, "tail" | "joined"> = { dim, head: { route, size: rough, bins: rough }, ordered: true };
    const fitting = divisors(rest).filter((factor) => factor > 1 && factor * route.segments[0].size <= room.tile);
    const companions = fitting.filter((factor) => factor === rest || (rest > room.tile / 16 && factor <= 16)).slice(-3);
    return [
      ...tails(rest).map((tail) => chain({ ...base, tail, joined: false })),
      ...companions.flatMap((factor) =>
        tails(rest / factor).map((tail) => chain({ ...base, tail: [factor, ...tail], joined: true })),
      ),
    ];
  });
}

export function complexRoutes(dim: string, n: number, room: Room): Route[] {
  const rough = roughPart(n, room);
  if (rough === 1) return smoothRoutes(dim, n, room, true);
  return [...(rough < n ? roughChains(dim, n, rough, room) : []), ...convolutionRoutes(dim, n, room)];
}
