/** Every way to take n reals to their n / 2 + 1 bins. Inverted, each takes the bins back. */
import { divisors } from "../../math/number-theory.ts";
import { whole } from "../../recipe/maps.ts";
import type { DraftStep } from "../../recipe/steps.ts";
import { gathering, isolate, type Route, scattering, surround } from "./axis-algorithm.ts";
import { complexRoutes, singleTrips } from "./complex.ts";
import { chain, type DigitRoute, digitChoices, digitName, type Room, unsplit } from "./cooley-tukey.ts";
import { LARGEST_RADIX, roughPart } from "./lengths.ts";

export const binsOf = (n: number): number => (n >> 1) + 1;

const lowerHalf = (name: string, n: number, period: number): DraftStep =>
  scattering({ kind: "hermitian", outer: { name, size: binsOf(n) }, inner: whole(name, n), period });

/** A complex transform with no imaginary input and half its output unused, of which the simplifier drops what it can. */
const promoted = (dim: string, n: number, room: Room): Route[] =>
  complexRoutes(dim, n, room).map((route) =>
    isolate(surround(route, [{ kind: "realPart" }], [lowerHalf(dim, n, 1)], `real ${route.name}`)),
  );

/** Neighbouring reals as one complex value, a transform of half the length, and a mirror step to part them again. */
function packed(dim: string, n: number, room: Room): Route[] {
  const size = n / 2;
  const pack = gathering({
    kind: "pair",
    outer: { name: dim, size: n },
    inner: whole(dim, size, 2),
    second: { offset: 1, weight: 2 },
  });
  return singleTrips(complexRoutes(dim, size, room)).map((route) => ({
    ...surround(route, [pack], [{ kind: "mirror", dim, size, inverse: false }], `real ${n} (packed ${route.name})`),
    effort: route.effort / 2 + 12,
  }));
}

function inTile(dim: string, n: number, room: Room): Route[] {
  const alone = { ...room, shared: false };
  return n % 2 === 0 && (n > LARGEST_RADIX || roughPart(n, room) > 1)
    ? packed(dim, n, alone)
    : singleTrips(promoted(dim, n, alone));
}

/** A real first digit leaves half its bins, and the later digits transform only those. */
function realChains(
  dim: string,
  size: number,
  tail: number[],
  room: Room,
  joined: boolean,
  ordered: boolean,
): DigitRoute[] {
  const n = tail.reduce((total, factor) => total * factor, size);
  return inTile(digitName(dim, 0), size, room)
    .slice(0, 2)
    .map((route) => chain({ dim, head: { route, size, bins: binsOf(size) }, tail, joined, ordered }))
    .map((route) => (ordered ? { ...route, ...isolate(surround(route, [], [lowerHalf(dim, n, size)])) } : route));
}

/** With `ordered` false, a long axis may leave its bins as digits, some of which are past the middle bin. */
export function realRoutes(dim: string, n: number, room: Room, ordered = true): DigitRoute[] {
  const rough = roughPart(n, room);
  const oddHeads =
    n % 2 === 1 && n > LARGEST_RADIX && n <= room.tile ? divisors(n).filter((size) => size > 1 && size < n) : [];
  const heads = oddHeads.filter((size) => (rough > 1 ? size === rough : size <= LARGEST_RADIX)).slice(-2);
  const short = [
    ...inTile(dim, n, room),
    ...heads.flatMap((size) => realChains(dim, size, [n / size], room, true, true)),
  ]
    .filter(({ segments }) => segments[0].size <= room.tile)
    .map((route) => unsplit(route, dim, binsOf(n)));
  if (short.length > 0 && n <= room.tile / 2) return short;

  // Packing halves the first digit's tile, so it can take an extra factor of two.
  const lead = rough * (n % 2 === 0 ? 2 : 1);
  const rest = n / lead;
  const choices = digitChoices(rest, { ...room, shared: true })
    .slice(0, 22)
    .map(([first, ...tail]) => [lead * first, ...tail]);
  if (rough > 1 && rest > 1)
    choices.push(
      [lead, rest],
      ...digitChoices(rest, room)
        .slice(0, 3)
        .map((tail) => [lead, ...tail]),
    );
  const long = choices
    .filter(([size, ...tail]) => size <= 2 * room.tile && tail.every((factor) => factor <= room.tile))
    .flatMap(([size, ...tail]) => realChains(dim, size, tail, room, false, ordered));
  const fallback =
    rough > 1 || long.length === 0 ? promoted(dim, n, room).map((route) => unsplit(route, dim, binsOf(n))) : [];
  return [...short, ...long, ...fallback];
}
