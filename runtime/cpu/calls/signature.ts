/**
 * Checking a call takes longer than a short transform. So a plan keeps the *signature* of each call that it has
 * checked: all of the arguments but their data. A call that matches one needs no other check.
 */
import { layoutOfResult } from "../../plans/pipeline/given.ts";

export interface Signature {
  kind: "array" | "record" | "list" | "anyNumber" | "exactly";
  /** The class of a typed array or a record, or the exact value. */
  value: unknown;
  length: number;
  keys: string[];
  items: Signature[];
  /** Of a record that is a run's result. */
  layout: string | undefined;
}

/** Each has every field, so that matching sees objects of one shape. */
function signature(kind: Signature["kind"], fields?: Partial<Signature>): Signature {
  const { value, length = 0, keys = [], items = [], layout } = fields ?? {};
  return { kind, value, length, keys, items, layout };
}

/** Valid arguments are no deeper than a shape inside an array inside `out`. */
const DEEPEST = 4;

/** `numbersAreData` says whether a number outside a list is an input, rather than a size. */
export function signatureOf(value: unknown, numbersAreData: boolean, depth = 0): Signature {
  if (typeof value === "number" && numbersAreData) return signature("anyNumber");
  if (typeof value !== "object" || !value) return signature("exactly", { value });
  const { constructor: kind, length } = value as Float32Array;
  if (ArrayBuffer.isView(value)) return signature("array", { value: kind, length });
  if (Array.isArray(value)) {
    return signature("list", { length, items: value.map((item) => signature("exactly", { value: item })) });
  }
  const inherits = Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) !== null;
  // A signature would not see what is inherited, so this one matches nothing.
  if (inherits || depth > DEEPEST) return signature("exactly", { value: Number.NaN });
  const items = Object.values(value).map((item) => signatureOf(item, numbersAreData, depth + 1));
  return signature("record", { value: kind, keys: Object.keys(value), items, layout: layoutOfResult(value) });
}

function matchesRecord({ value, keys, items, layout }: Signature, given: Record<string, unknown>): boolean {
  if (given.constructor !== value) return false;
  let place = 0;
  // Unlike `Object.keys`, this allocates nothing.
  for (const key in given) {
    if (key !== keys[place] || !matches(items[place++], given[key])) return false;
    if (key === "shape" && layoutOfResult(given) !== layout) return false;
  }
  return place === keys.length;
}

function matchesList({ length, items }: Signature, given: unknown): boolean {
  if (!Array.isArray(given) || given.length !== length) return false;
  for (let place = 0; place < length; place++) if (given[place] !== items[place].value) return false;
  return true;
}

export function matches(known: Signature, given: unknown): boolean {
  switch (known.kind) {
    case "array":
      return (given as object)?.constructor === known.value && (given as Float32Array).length === known.length;
    case "record":
      return typeof given === "object" && given !== null && matchesRecord(known, given as Record<string, unknown>);
    case "exactly":
      return given === known.value;
    case "list":
      return matchesList(known, given);
    case "anyNumber":
      return typeof given === "number";
  }
}
