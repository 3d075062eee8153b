/** The options that every one-line function takes, and the arrays that it hands to a plan. */
import * as v from "valibot";
import { checkDevice } from "../../../runtime/checks.ts";
import { DataError } from "../../../runtime/errors.ts";
import { parseArgument, parseOptions } from "../../descriptor/options.ts";
import { type Accuracy, descriptorSchema } from "../../descriptor/schema.ts";
import { productOf } from "../../math/number-theory.ts";
import { copyOf, type NdArray, type SignalType } from "../arrays/signal.ts";
import { type DeviceOption, type Operand, owned } from "../one-line/steps.ts";

export interface CommonOptions {
  /** Default, as in SciPy: f32 if all the data is `Float32Array` or `Float16Array`, and otherwise f64. */
  precision?: "f32" | "f64";
  /** In f64 on a GPU, "fast" gives up the last digit or two. Default: full. */
  accuracy?: Accuracy;
  /** Default: a GPU if there is one in hardware and the job repays the trip, and otherwise the CPU. */
  device?: DeviceOption;
}

const COMMON = {
  precision: v.optional(v.picklist(["f32", "f64"])),
  accuracy: descriptorSchema.entries.accuracy,
  device: v.optional(v.any()),
};

type CallOptions<Entries extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<Entries, undefined>> &
  CommonOptions;

/** Checks the options of the function `caller`, which takes `entries` and the common ones. */
export function parseCallOptions<Entries extends v.ObjectEntries>(
  caller: string,
  entries: Entries,
  options: unknown,
): CallOptions<Entries> {
  const parsed = parseOptions(caller, v.strictObject({ ...entries, ...COMMON }), options) as CallOptions<Entries>;
  if (typeof parsed.device === "string") parseArgument("device", v.picklist(["cpu", "gpu"]), parsed.device);
  else if (parsed.device !== undefined) checkDevice(parsed.device);
  return parsed;
}

export function requireReal(caller: string, { complex }: SignalType): void {
  if (!complex) return;
  throw new DataError(`${caller} takes real data, but the input is complex: use fft, or pass the real part.`);
}

/** The types in which a plan takes the signals, all of one precision. */
export function operandTypes(signals: SignalType[], complex: boolean, { precision }: CommonOptions): SignalType[] {
  const double = precision === undefined ? signals.some((signal) => signal.double) : precision === "f64";
  return signals.map(({ shape }) => ({ shape, complex, double }));
}

/** Copies the values only if they have another type. Half as many as a complex type needs are its real parts. */
export function operandOf(data: ArrayLike<number>, { shape, complex, double }: SignalType): Operand {
  const isWidened = complex && data.length < 2 * productOf(shape);
  if (!isWidened && data instanceof (double ? Float64Array : Float32Array))
    return { data, shape, complex, borrowed: true };
  return { ...copyOf({ data, shape, complex: complex && !isWidened }, double, complex), borrowed: false };
}

/** A new array, which can be changed or given to the caller. */
export function arrayOf(data: ArrayLike<number>, type: SignalType): NdArray {
  return { data: owned(operandOf(data, type)).data, shape: [...type.shape], complex: type.complex };
}
