/** Where a position beyond the ends of an axis finds its value, in the modes of `numpy.pad`. */
import { ALWAYS, all, choose, equal, not, within } from "../../ir/condition.ts";
import {
  difference,
  type Index,
  index,
  isConstant,
  least,
  magnitude,
  product,
  remainder,
  sum,
} from "../../ir/integer.ts";
import type { Edge } from "../../pipeline/graph/nodes.ts";

/** A position compares as a u32, so a negative one is at least this. */
const SIGN_BIT = 2 ** 31;

const isNotNegative = (position: Index) => (position.min >= 0 ? ALWAYS : within(position, SIGN_BIT));

function wrapped(position: Index, size: Index): Index {
  if (position.min >= 0) return remainder(position, size);
  if (isConstant(size)) return remainder(sum(position, size.constant * Math.ceil(-position.min / size.constant)), size);
  const rest = remainder(magnitude(position), size);
  return choose(all(not(isNotNegative(position)), not(equal(rest, 0))), difference(size, rest), rest, size.max - 1);
}

/**
 * For a `distance` from the start, where the axis and its mirror image repeat with `period`. Where the size comes from
 * `bind`, its least value leaves no position beyond the first image.
 */
function mirrored(distance: Index, size: Index, period: Index, repeatsEnds: boolean): Index {
  const inPeriod =
    isConstant(period) && distance.max > period.constant - Number(repeatsEnds) ? remainder(distance, period) : distance;
  return choose(within(inPeriod, size), inPeriod, difference(period, sum(inPeriod, Number(repeatsEnds))), size.max - 1);
}

export function extended(position: Index, size: Index, edge: Exclude<Edge, "zero">): Index {
  if (size.max === 1) return index(0);
  switch (edge) {
    case "wrap":
      return wrapped(position, size);
    case "edge":
      return choose(isNotNegative(position), least(position, sum(size, -1)), index(0));
    case "reflect":
      return mirrored(magnitude(position), size, sum(product(size, 2), -2), false);
    case "symmetric": {
      const distance = choose(
        isNotNegative(position),
        position,
        difference(-1, position),
        Math.max(position.max, -1 - position.min),
      );
      return mirrored(distance, size, product(size, 2), true);
    }
  }
}
