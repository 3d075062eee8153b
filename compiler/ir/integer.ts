/**
 * Index arithmetic. An index is a sum of scaled atoms with a known range, kept in one canonical form.
 *
 * The ranges let division, clamping and comparison resolve at compile time. That is what turns a general index map
 * into `base + constant` addresses, drops the work on known zeros, and shows that two steps share their registers.
 */
import { type Comparator, type Operator, THREAD } from "./kernel.ts";

/** Reads a u32 at an address: from an array, or through a generated function. */
export type Lookup = Extract<Operator, { kind: "load" | "call" }>;

export type AtomShape =
  | { kind: "variable"; name: string }
  | { kind: "uniform"; name: string }
  | { kind: "quotient" | "remainder" | "least" | "product"; left: Index; right: Index }
  | { kind: "choice"; when: Comparison[]; yes: Index; no: Index }
  | { kind: "lookup"; by: Lookup; address: Index }
  /** The absolute value of an index that may be negative. */
  | { kind: "magnitude"; of: Index };

interface Ranged {
  /** Equal keys mean equal values. */
  key: string;
  min: number;
  max: number;
}

export type Atom = AtomShape & Ranged;
export type Term = readonly [atom: Atom, weight: number];

export interface Index extends Ranged {
  kind: "index";
  terms: readonly Term[];
  constant: number;
}

/** Compared as u32, so a negative `left` counts as large. */
export interface Comparison {
  key: string;
  left: Index;
  operator: Comparator;
  right: Index;
}

export type IndexLike = Index | number;

const U32_MAX = 2 ** 32 - 1;

export function fromTerms(terms: readonly Term[], constant: number): Index {
  let key = "";
  let min = constant;
  let max = constant;
  for (const [atom, weight] of terms) {
    key += `${weight}*${atom.key}+`;
    min += weight * (weight > 0 ? atom.min : atom.max);
    max += weight * (weight > 0 ? atom.max : atom.min);
  }
  return { kind: "index", terms, constant, key: key + constant, min, max };
}

export const index = (value: IndexLike): Index => (typeof value === "number" ? fromTerms([], value) : value);

export function atom(shape: AtomShape, key: string, min: number, max: number): Index {
  if (min === max) return index(min);
  const made = shape as Atom;
  made.key = key;
  made.min = min;
  made.max = Math.min(max, U32_MAX);
  return fromTerms([[made, 1]], 0);
}

export const variable = (name: string, max = U32_MAX): Index => atom({ kind: "variable", name }, name, 0, max);

export const uniform = (name: string, max = U32_MAX): Index => atom({ kind: "uniform", name }, `given ${name}`, 0, max);

/** An entry of a table of indices, none of which is above `max`. */
export function lookup(by: Lookup, address: Index, max: number): Index {
  const { name } = by.kind === "load" ? by.array : by.callee;
  return atom({ kind: "lookup", by, address }, `${name}[${address.key}]`, 0, max);
}

export const magnitude = (of: Index): Index =>
  of.min >= 0 ? of : atom({ kind: "magnitude", of }, `|${of.key}|`, 0, Math.max(of.max, -of.min));

export const isConstant = (value: Index): boolean => value.terms.length === 0;

function binary(
  kind: "quotient" | "remainder" | "least" | "product",
  left: Index,
  right: Index,
  min: number,
  max: number,
): Index {
  return atom({ kind, left, right }, `${kind[0]}(${left.key},${right.key})`, min, max);
}

export function sum(...parts: IndexLike[]): Index {
  // The commonest case by far: one index and an offset.
  const [first, second] = parts;
  if (parts.length === 2 && typeof first === "object" && typeof second === "number")
    return second === 0 ? first : fromTerms(first.terms, first.constant + second);
  let constant = 0;
  const terms: Term[] = [];
  for (const part of parts) {
    if (typeof part === "number") {
      constant += part;
      continue;
    }
    constant += part.constant;
    for (const term of part.terms) {
      const twin = terms.findIndex(([other]) => other.key === term[0].key);
      if (twin < 0) terms.push(term);
      else terms[twin] = [term[0], term[1] + terms[twin][1]];
    }
  }
  const live = terms.filter(([, weight]) => weight !== 0).sort(([a], [b]) => (a.key < b.key ? -1 : 1));
  return rejoinDigits(live, constant) ?? fromTerms(live, constant);
}

/** Undoes a split into digits: x % n + n (x / n) is x, and x % n + n (x / n % m) is x % nm. */
function rejoinDigits(terms: Term[], constant: number): Index | undefined {
  for (const low of terms) {
    const [digit, weight] = low;
    if (digit.kind !== "remainder" || !isConstant(digit.right)) continue;
    const base = digit.right.constant;
    for (const high of terms) {
      if (high[1] !== weight * base) continue;
      const above = quotient(digit.left, base).key;
      const [next] = high;
      let joined: Index;
      if (fromTerms([[next, 1]], 0).key === above) joined = digit.left;
      else if (next.kind === "remainder" && next.left.key === above && isConstant(next.right))
        joined = remainder(digit.left, base * next.right.constant);
      else continue;
      const others = terms.filter((term) => term !== low && term !== high);
      return sum(fromTerms(others, constant), product(joined, weight));
    }
  }
  return undefined;
}

export function product(a: IndexLike, b: IndexLike): Index {
  const [left, right] = [index(a), index(b)];
  if (!isConstant(right)) {
    if (isConstant(left)) return product(right, left);
    // The constant stays outside, so that neighbouring accesses share the product.
    const varying = fromTerms(left.terms, 0);
    return sum(binary("product", varying, right, 0, U32_MAX), product(right, left.constant));
  }
  const factor = right.constant;
  if (factor === 1) return left;
  return factor === 0
    ? right
    : fromTerms(
        left.terms.map(([atom, weight]) => [atom, weight * factor]),
        left.constant * factor,
      );
}

export const difference = (a: IndexLike, b: IndexLike): Index => sum(a, product(b, -1));

/** Writes `value` as base * whole + rest, with the least `rest` that is never negative. */
function divideOut(value: Index, base: number): [whole: Index, rest: Index] {
  const rest = fromTerms(
    value.terms.filter(([, weight]) => weight % base !== 0),
    value.constant,
  );
  const carried = Math.floor(rest.min / base);
  const whole = value.terms
    .filter(([, weight]) => weight % base === 0)
    .map(([atom, weight]): Term => [atom, weight / base]);
  return [fromTerms(whole, carried), fromTerms(rest.terms, rest.constant - carried * base)];
}

/** Where a range reaches further below zero, a `rest` that is raised to be positive might not fit a u32. */
const MOST_BORROWED = 2 ** 30;

/** Quotient and remainder of a value that is not negative. */
export function divide(value: Index, divisor: IndexLike): [quotient: Index, remainder: Index] {
  const by = index(divisor);
  if (!isConstant(by)) return [binary("quotient", value, by, 0, value.max), binary("remainder", value, by, 0, U32_MAX)];
  const base = by.constant;
  if (value.min >= 0 && value.max < base) return [index(0), value];
  const [whole, rest] = divideOut(value, base);
  if (rest.max < base) return [whole, rest];
  if (value.min < -MOST_BORROWED)
    return [
      binary("quotient", value, by, 0, Math.floor(value.max / base)),
      binary("remainder", value, by, 0, base - 1),
    ];
  for (const [, weight] of rest.terms) {
    if (weight <= 1 || base % weight !== 0) continue;
    const [high, low] = divideOut(rest, weight);
    if (low.max >= weight) continue;
    const [above, below] = divide(high, base / weight);
    return [sum(whole, above), sum(product(below, weight), low)];
  }
  const [[first, weight]] = rest.terms;
  const nested = rest.terms.length === 1 && rest.constant === 0 && weight === 1 && first.kind === "quotient";
  const above =
    nested && isConstant(first.right)
      ? quotient(first.left, first.right.constant * base)
      : binary("quotient", rest, by, 0, Math.floor(rest.max / base));
  return [sum(whole, above), binary("remainder", rest, by, 0, base - 1)];
}

export const quotient = (value: Index, divisor: IndexLike): Index => divide(value, divisor)[0];
export const remainder = (value: Index, divisor: IndexLike): Index => divide(value, divisor)[1];

/** The lesser as u32: a negative `value` gives `bound`. */
export function least(value: Index, bound: IndexLike): Index {
  const limit = index(bound);
  if (value.min >= 0 && value.max <= limit.min) return value;
  if (value.max < 0 || (value.min >= limit.max && isConstant(limit))) return limit;
  const min = Math.max(0, Math.min(value.min, limit.min));
  const max = limit.max < 0 ? U32_MAX : limit.max;
  return binary("least", value, limit, min, value.min < 0 ? max : Math.min(value.max, max));
}

/** Splits a flat index into one digit per size, fastest first. The last digit takes what is left. */
export function digitsOf(flat: Index, sizes: readonly IndexLike[]): Index[] {
  let rest = flat;
  return sizes.map((size, place) => {
    if (place === sizes.length - 1) return rest;
    const [above, digit] = divide(rest, size);
    rest = above;
    return digit;
  });
}

/** The value in one invocation of the first workgroup. Lookups and magnitudes count as random. */
export function sample(value: Index, thread: number): number {
  let total = value.constant;
  for (const term of value.terms) total += term[1] * sampleAtom(term[0], thread);
  return total;
}

/** Knuth's, for multiplicative hashing. */
const HASH_MULTIPLIER = 0x9e3779b1;

function sampleAtom(atom: Atom, thread: number): number {
  if (atom.kind === "variable") return atom.name === THREAD ? thread : 0;
  if (atom.kind === "uniform") return 0;
  if (atom.kind === "choice") return sample(atom.yes, thread);
  if (atom.kind === "lookup" || atom.kind === "magnitude") {
    const operand = sample(atom.kind === "lookup" ? atom.address : atom.of, thread);
    return (Math.imul(operand ** 2, HASH_MULTIPLIER) >>> 8) % (atom.max + 1);
  }
  const left = sample(atom.left, thread);
  const right = sample(atom.right, thread);
  if (atom.kind === "product") return left * right;
  if (atom.kind === "least") return Math.min(left >>> 0, right);
  return atom.kind === "quotient" ? Math.floor(left / right) : left % right;
}
