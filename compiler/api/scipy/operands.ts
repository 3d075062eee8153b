/** The options that every one-line function takes, and the arrays that it hands to the GPU. */
import * as v from "valibot";
import { checkDevice } from "../../../runtime/checks.ts";
import { DataError } from "../../../runtime/errors.ts";
import { parseOptions } from "../../descriptor/options.ts";
import { copyOf, type NdArray, type ParsedSignal } from "../arrays/signal.ts";

export interface CommonOptions {
  /** Default, as in SciPy: f32 if all the data is `Float32Array` or `Float16Array`, and otherwise f64. */
  precision?: "f32" | "f64";
  /** Default: one that is opened on first use. */
  device?: GPUDevice;
}

const COMMON = { precision: v.optional(v.picklist(["f32", "f64"])), device: v.optional(v.any()) };

type CallOptions<Entries extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<Entries, undefined>> &
  CommonOptions;

/** Checks the options of the function `caller`, which takes `entries` and the common ones. */
export function parseCallOptions<Entries extends v.ObjectEntries>(
  caller: string,
  entries: Entries,
  options: unknown,
): CallOptions<Entries> {
  const parsed = parseOptions(caller, v.strictObject({ ...entries, ...COMMON }), options) as CallOptions<Entries>;
  if (parsed.device !== undefined) checkDevice(parsed.device);
  return parsed;
}

export function requireReal(caller: string, { complex }: ParsedSignal): void {
  if (!complex) return;
  throw new DataError(`${caller} takes real data, but the input is complex: use fft, or pass the real part.`);
}

/** Copies of the signals in one precision, so that the caller may change the originals at once. */
export function toOperands(signals: ParsedSignal[], complex: boolean, { precision }: CommonOptions): NdArray[] {
  const double = precision === undefined ? signals.some((signal) => signal.double) : precision === "f64";
  return signals.map((signal) => copyOf(signal, double, complex));
}
