/** Which operations f32 performs as well as doubles that are rounded afterwards, judged by their operands' values. */
import { EXACT_IN_F32 } from "../../arrays/numbers.ts";
import type { ArrayOperation, ElementType } from "../../graph/nodes.ts";

export interface Bounds {
  /** No magnitude is larger, and none but zero is smaller. */
  largest: number;
  smallest: number;
  /** Whether some value may be so. A complex value counts as both. */
  positive: boolean;
  negative: boolean;
  /** Whether the values are whole, and the GPU holds them exactly. */
  exact: boolean;
}

const EXACT_UP_TO: Record<ElementType, number> = { real: EXACT_IN_F32, integer: 2 ** 31 - 1, complex: -1 };

/** Three factors within this ratio of 1 have a product that is a normal f32. */
const SAFE_RATIO = 2 ** 40;

const MASK: Bounds = { largest: 1, smallest: 1, positive: true, negative: false, exact: true };
const EITHER_SIGN = { positive: true, negative: true };

/** Of values as (re, im). */
export function boundsOfValues(values: Float64Array, type: ElementType): Bounds {
  const complex = type === "complex";
  const bounds = { largest: 0, smallest: Infinity, positive: complex, negative: complex, exact: true };
  for (let j = 0; j < values.length; j += 2) {
    const magnitude = Math.abs(values[j]) + Math.abs(values[j + 1]);
    bounds.largest = Math.max(bounds.largest, magnitude);
    if (magnitude > 0) bounds.smallest = Math.min(bounds.smallest, magnitude);
    bounds.positive ||= values[j] > 0;
    bounds.negative ||= values[j] < 0;
    bounds.exact &&= Number.isInteger(magnitude) && magnitude <= EXACT_UP_TO[type];
  }
  return bounds;
}

const isModerate = ({ largest }: Bounds): boolean =>
  largest === 0 || (largest >= 1 / SAFE_RATIO && largest <= SAFE_RATIO);

const either = (a: Bounds, b: Bounds): Bounds => ({
  largest: Math.max(a.largest, b.largest),
  smallest: Math.min(a.smallest, b.smallest),
  positive: a.positive || b.positive,
  negative: a.negative || b.negative,
  exact: a.exact && b.exact,
});

const negated = (a: Bounds): Bounds => ({ ...a, positive: a.negative, negative: a.positive });
const magnitudes = (a: Bounds): Bounds => ({ ...a, positive: true, negative: false });

const product = (a: Bounds, b: Bounds): Bounds => ({
  largest: a.largest * b.largest,
  smallest: a.smallest * b.smallest,
  positive: (a.positive && b.positive) || (a.negative && b.negative),
  negative: (a.positive && b.negative) || (a.negative && b.positive),
  exact: a.exact && b.exact,
});

/** Terms of unlike sign may cancel, and leave little but their rounding errors. */
function sum(a: Bounds, b: Bounds): Bounds | undefined {
  const both = { ...either(a, b), largest: a.largest + b.largest };
  if (both.exact) return { ...both, smallest: 1 };
  return both.positive && both.negative ? undefined : both;
}

function pointwiseBounds(name: string, [a, b, c]: readonly Bounds[]): Bounds | undefined {
  switch (name) {
    case "add":
      return sum(a, b);
    case "subtract":
      return sum(a, negated(b));
    case "multiply":
      return a === b ? { ...product(a, a), negative: false } : product(a, b);
    case "divide": {
      const reciprocal = { ...b, largest: 1 / b.smallest, smallest: 1 / b.largest, exact: false };
      return isModerate(reciprocal) ? product(a, reciprocal) : undefined;
    }
    case "negative":
      return negated(a);
    case "abs":
      return magnitudes(a);
    case "squaredAbs":
      return magnitudes(product(a, a));
    case "sqrt": {
      const root = { ...a, largest: Math.sqrt(a.largest), smallest: Math.sqrt(a.smallest), exact: false };
      return a.smallest >= SAFE_RATIO ** -3 ? root : undefined;
    }
    case "maximum":
    case "minimum":
      return either(a, b);
    case "complex":
      return { ...either(a, b), largest: a.largest + b.largest };
    case "conj":
    case "asReal":
      return a;
    case "where":
      return a.exact ? either(b, c) : undefined;
    case "less":
    case "lessEqual":
    case "equal":
      return a.exact && b.exact ? MASK : undefined;
    default:
      return undefined;
  }
}

/** The bounds of an operation's result, or nothing if the GPU could lose more than a rounding on it. */
export function losslessBounds(
  operation: ArrayOperation,
  type: ElementType,
  operands: readonly Bounds[],
): Bounds | undefined {
  if (operation.kind === "reduce") return undefined;
  if (operation.kind !== "pointwise") return operands[0];
  const bounds = operands.every(isModerate) ? pointwiseBounds(operation.name, operands) : undefined;
  if (!bounds) return undefined;
  const exact = bounds.exact && bounds.largest <= EXACT_UP_TO[type];
  if (type === "integer" && !exact) return undefined;
  return { ...bounds, ...(type === "complex" && EITHER_SIGN), exact };
}
