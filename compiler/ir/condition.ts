/** Conditions on indices, decided at compile time wherever their ranges allow. */
import { atom, type Comparison, difference, type Index, type IndexLike, index, isConstant } from "./integer.ts";

/** Comparisons that must all hold, or `false` for one that never can. */
export type Condition = Comparison[] | false;

export const ALWAYS: Condition = [];

const comparison = (left: Index, operator: Comparison["operator"], right: Index): Condition => [
  { key: left.key + operator + right.key, left, operator, right },
];

/** Whether 0 <= value < size. */
export function within(value: Index, size: IndexLike): Condition {
  const limit = index(size);
  if (value.min >= 0 && value.max < limit.min) return ALWAYS;
  return value.max < 0 || value.min >= limit.max ? false : comparison(value, "<", limit);
}

export function equal(a: Index, b: IndexLike): Condition {
  const gap = difference(a, b);
  if (gap.min > 0 || gap.max < 0) return false;
  return isConstant(gap) ? ALWAYS : comparison(a, "==", index(b));
}

const OPPOSITE = { "<": ">=", ">=": "<", "==": "!=", "!=": "==" } as const;

export function not(condition: Condition): Condition {
  if (!condition) return ALWAYS;
  if (condition.length === 0) return false;
  if (condition.length > 1) return equal(choose(condition, index(1), index(0)), 0);
  const [{ left, operator, right }] = condition;
  return comparison(left, OPPOSITE[operator], right);
}

export const all = (...conditions: Condition[]): Condition =>
  conditions.includes(false) ? false : (conditions as Comparison[][]).flat();

export const either = (a: Condition, b: Condition): Condition => not(all(not(a), not(b)));

export const conditionKey = (condition: Comparison[]): string => condition.map(({ key }) => key).join("&");

/** `yes` where the condition holds, else `no`. The result is never negative, nor above `max`. */
export function choose(when: Condition, yes: Index, no: Index, max = Math.max(yes.max, no.max)): Index {
  if (!when) return no;
  if (when.length === 0) return yes;
  return atom({ kind: "choice", when, yes, no }, `(${conditionKey(when)}?${yes.key}:${no.key})`, 0, max);
}
