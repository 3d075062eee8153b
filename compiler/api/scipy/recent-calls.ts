/** Spares a call that is like a recent one the checks of its options and its descriptor, which outlast a short transform. */
import type { NdArray, ParsedSignal, SignalType } from "../arrays/signal.ts";
import type { Steps } from "../one-line/steps.ts";

/** A call that has been checked, and lacks only the numbers of its arrays. */
export type Prepared = (input: ArrayLike<number>, kernel?: ArrayLike<number>) => Steps<NdArray>;

/** What it gives must depend on nothing but its arguments. */
export type Prepare = (options: unknown, input: SignalType, kernel: SignalType) => Prepared;

interface RecentCall {
  prepare: Prepare;
  options: unknown;
  input: SignalType;
  kernel?: SignalType;
  prepared: Prepared;
}

const KEPT_CALLS = 16;
/** Stands for an object that is not compared, such as a device, and so equals nothing. */
const OPAQUE = Symbol();

/** The latest first. */
const recent: RecentCall[] = [];

const isPlain = (value: object): boolean => Object.getPrototypeOf(value) === Object.prototype;
const isList = (value: unknown): value is unknown[] =>
  Array.isArray(value) || value instanceof Float32Array || value instanceof Float64Array;

/** A deep copy, as the caller may change its options between two calls. */
function snapshotOf(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (isList(value)) return Array.isArray(value) ? value.map(snapshotOf) : (value as Float32Array).slice();
  if (!isPlain(value)) return OPAQUE;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, snapshotOf(field)]));
}

function matches(kept: unknown, given: unknown): boolean {
  if (typeof kept !== "object" || kept === null) return Object.is(kept, given);
  if (typeof given !== "object" || given === null) return false;
  if (isList(kept)) {
    if (!isList(given) || given.constructor !== kept.constructor || given.length !== kept.length) return false;
    for (let index = 0; index < kept.length; index++) if (!matches(kept[index], given[index])) return false;
    return true;
  }
  const [was, is] = [kept, given] as Record<string, unknown>[];
  for (const key in is) if (!Object.hasOwn(was, key)) return false;
  for (const key in was) if (!matches(was[key], is[key])) return false;
  return isPlain(given);
}

const typeOf = ({ shape, complex, double }: ParsedSignal): SignalType => ({ shape, complex, double });

const hasType = (type?: SignalType, signal?: SignalType): boolean =>
  type?.complex === signal?.complex && type?.double === signal?.double && matches(type?.shape, signal?.shape);

export function callPrepared(prepare: Prepare, options: unknown, input: ParsedSignal, kernel?: ParsedSignal) {
  const place = recent.findIndex(
    (call) =>
      call.prepare === prepare &&
      hasType(call.input, input) &&
      hasType(call.kernel, kernel) &&
      matches(call.options, options),
  );
  if (place > 0) recent.unshift(...recent.splice(place, 1));
  if (place >= 0) return recent[0].prepared(input.data, kernel?.data);

  const types = { input: typeOf(input), kernel: kernel && typeOf(kernel) };
  const prepared = prepare(options, types.input, types.kernel as SignalType);
  const snapshot = snapshotOf(options);
  // A call that could never match would only keep its device alive.
  if (matches(snapshot, options)) recent.unshift({ prepare, options: snapshot, ...types, prepared });
  recent.splice(KEPT_CALLS);
  return prepared(input.data, kernel?.data);
}
