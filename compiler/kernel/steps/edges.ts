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

/** For a `distance` from the start, where the axis and its mirror image repeat. */
function mirrored(distance: Index, size: Index, repeatsEnds: boolean, repeatedly: boolean): Index {
  const period = sum(product(size, 2), repeatsEnds ? 0 : -2);
  const passesFirstImage = isConstant(period) ? distance.max > period.constant - Number(repeatsEnds) : repeatedly;
  // A single element is its own mirror image, where the period would be 0.
  const divisor = repeatsEnds ? period : choose(equal(size, 1), index(1), period);
  const inPeriod = passesFirstImage ? remainder(distance, divisor) : distance;
  return choose(within(inPeriod, size), inPeriod, difference(period, sum(inPeriod, Number(repeatsEnds))), size.max - 1);
}

/** An axis whose size comes from `bind` is reflected only once at each end, which spares a division, unless `repeatedly`. */
export function extended(position: Index, size: Index, edge: Exclude<Edge, "zero">, repeatedly = false): Index {
  if (size.max === 1) return index(0);
  switch (edge) {
    case "wrap":
      return wrapped(position, size);
    case "edge":
      return choose(isNotNegative(position), least(position, sum(size, -1)), index(0));
    case "reflect":
      return mirrored(magnitude(position), size, false, repeatedly);
    case "symmetric": {
      const distance = choose(
        isNotNegative(position),
        position,
        difference(-1, position),
        Math.max(position.max, -1 - position.min),
      );
      return mirrored(distance, size, true, repeatedly);
    }
  }
}
