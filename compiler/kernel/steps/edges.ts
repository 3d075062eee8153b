/** Where a position beyond the ends of an axis finds its value, in the modes of `numpy.pad`. */
import type { Size } from "../../../runtime/program.ts";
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
import { floorDivide, greatest, minus, plus, times } from "../../math/sizes.ts";
import type { Edge } from "../../pipeline/graph/nodes.ts";
import type { KernelBuilder } from "../builder.ts";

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
 * For a `distance` from the start, where the axis and its mirror image repeat. Where the size comes from `bind`, its
 * least value leaves no position beyond the first image.
 */
function mirrored(distance: Index, size: Index, repeatsEnds: boolean): Index {
  const period = sum(product(size, 2), repeatsEnds ? 0 : -2);
  const passesFirstImage = isConstant(period) && distance.max > period.constant - Number(repeatsEnds);
  const inPeriod = passesFirstImage ? remainder(distance, period) : distance;
  return choose(within(inPeriod, size), inPeriod, difference(period, sum(inPeriod, Number(repeatsEnds))), size.max - 1);
}

/** From 1 to `period`. It divides nothing negative, which a manifest's host might round toward zero. */
function distanceToNextMultiple(value: number, period: Size): Size {
  const multiples = (below: number): Size => times(floorDivide(below, period), period);
  return value < 0 ? minus(-value, multiples(-value - 1)) : minus(plus(multiples(value), period), value);
}

/**
 * A position modulo a period that comes from `bind`. An invocation's positions mostly differ by constants, so they share
 * one division, and the host reduces each constant.
 */
function moduloUnknown(builder: KernelBuilder, position: Index, period: Size): Index {
  const divisor = builder.size(period);
  const shared = remainder(sum(position, -position.min), divisor);
  if (position.min === 0) return shared;
  const untilWrap = builder.size(distanceToNextMultiple(position.min, period));
  const past = difference(shared, untilWrap);
  return choose(within(shared, untilWrap), sum(past, divisor), past, divisor.max - 1);
}

/** As `extended`, for an axis whose size comes from `bind`, and any number of periods beyond its ends. */
export function extendedRepeatedly(
  builder: KernelBuilder,
  position: Index,
  size: Size,
  edge: Exclude<Edge, "zero">,
): Index {
  if (edge === "edge") return extended(position, builder.size(size), edge);
  if (!builder.settings.device.processor) return repeated(builder, position, size, edge);
  // A CPU's printer assumes that its lanes are inside. The divisions then have nothing that differs between them.
  const inside = within(position, builder.size(size));
  const outside = sum(choose(inside, index(0), sum(position, -position.min)), position.min);
  return choose(inside, position, repeated(builder, outside, size, edge), builder.size(size).max - 1);
}

function repeated(builder: KernelBuilder, position: Index, size: Size, edge: Exclude<Edge, "zero" | "edge">): Index {
  if (edge === "wrap") return moduloUnknown(builder, position, size);
  const repeatsEnds = edge === "symmetric";
  // A single element is its own mirror image.
  const period = repeatsEnds ? times(size, 2) : greatest(minus(times(size, 2), 2), 1);
  const inPeriod = moduloUnknown(builder, position, period);
  return least(difference(builder.size(period), sum(inPeriod, Number(repeatsEnds))), inPeriod);
}

export function extended(position: Index, size: Index, edge: Exclude<Edge, "zero">): Index {
  if (size.max === 1) return index(0);
  switch (edge) {
    case "wrap":
      return wrapped(position, size);
    case "edge":
      return choose(isNotNegative(position), least(position, sum(size, -1)), index(0));
    case "reflect":
      return mirrored(magnitude(position), size, false);
    case "symmetric": {
      const distance = choose(
        isNotNegative(position),
        position,
        difference(-1, position),
        Math.max(position.max, -1 - position.min),
      );
      return mirrored(distance, size, true);
    }
  }
}
