/** A pipeline in one line. */
import * as v from "valibot";
import { remember } from "../../runtime/cache.ts";
import { DataError } from "../../runtime/errors.ts";
import type { PipelinePlan } from "../../runtime/pipeline-plan.ts";
import { isRecord, parseArgument } from "../descriptor/options.ts";
import { checkName } from "../descriptor/pipeline-fields.ts";
import { refuse, showList } from "../descriptor/refuse.ts";
import { type DescribedCall, describeCall, type SourceCall } from "../pipeline/call.ts";
import { preparePipelines } from "../pipeline/python/prepare.ts";
import { copyOf, type NdArray, parseSignal, type Signal } from "./arrays/signal.ts";
import { withPlan } from "./scipy/kept-plans.ts";
import { type CommonOptions, parseCallOptions } from "./scipy/operands.ts";

export type EvaluateOptions = CommonOptions;

/** Integers and truth values come as an `Int32Array`. */
export type Evaluated = NdArray<Float32Array | Float64Array | Int32Array>;

const KEPT_CALLS = 32;

interface LatestCall {
  /** The numbers that were written into its source. */
  written?: [name: string, value: number][];
  description?: DescribedCall;
}

/** By all that a call says but its numbers' values. */
const latestCalls = new Map<string, LatestCall>();

/** `describeCall` lowers the source, which a repeated call is spared. */
function described(call: SourceCall): DescribedCall {
  const form = JSON.stringify({ ...call, numbers: Object.keys(call.numbers) });
  const latest = remember(latestCalls, KEPT_CALLS, form, (): LatestCall => ({}));
  const isSame = latest.written?.every(([name, value]) => Object.is(call.numbers[name], value));
  if (isSame && latest.description) return latest.description;
  const description = describeCall(call);
  const written = Object.entries(call.numbers).filter(([name]) => !Object.hasOwn(description.descriptor.inputs, name));
  Object.assign(latest, { written, description });
  return description;
}

/** Copies, so that the caller may change the originals at once. As in NumPy, a plain number sets no precision. */
function operandsOf(values: Record<string, Signal>, given: EvaluateOptions["precision"]) {
  for (const name of Object.keys(values)) checkName("values", name);
  const isNumber = (value: unknown): boolean => typeof value === "number" || typeof value === "bigint";
  const entries = Object.entries(values);
  const numbers = entries.flatMap(([name, value]) => (isNumber(value) ? [[name, Number(value)] as const] : []));
  const signals = entries.flatMap(([name, value]) =>
    isNumber(value) ? [] : { name, ...parseSignal(value, `\`${name}\``) },
  );
  const empty = signals.find(({ data }) => data.length === 0);
  if (empty)
    throw new DataError(`\`${empty.name}\` has shape ${showList(empty.shape)}: a pipeline takes no empty array.`);
  const precision = given ?? (signals.length > 0 && signals.every(({ double }) => !double) ? "f32" : "f64");
  const arrays = signals.map((signal) => [signal.name, copyOf(signal, precision === "f64")] as const);
  return { precision, arrays, numbers: Object.fromEntries(numbers) };
}

/**
 * Runs a few lines of NumPy on the named arrays and numbers, and gives the value of the last. A tuple gives a list: say
 * so with `evaluate<Evaluated[]>(...)`.
 */
export async function evaluate<Result extends Evaluated | Evaluated[] = Evaluated>(
  source: string,
  values: Record<string, Signal> = {},
  options?: EvaluateOptions,
): Promise<Result> {
  parseArgument("source", v.pipe(v.string(), v.minLength(1)), source);
  if (!isRecord(values)) refuse("values", "must be an object with a field for each name in the source, such as { x }.");
  const { device, precision: asked } = parseCallOptions("evaluate", {}, options);
  const { precision, arrays, numbers } = operandsOf(values, asked);
  await preparePipelines();
  const types = Object.fromEntries(arrays.map(([name, { shape, complex }]) => [name, { shape, complex }]));
  const { descriptor, isTuple } = described({ source, arrays: types, numbers, precision });
  const passed = Object.entries(numbers).filter(([name]) => Object.hasOwn(descriptor.inputs, name));
  const inputs = Object.fromEntries([...arrays, ...passed]);
  const dataBytes = arrays.reduce((sum, [, { data }]) => sum + data.byteLength, 0);
  const named = await withPlan({ descriptor, dataBytes, work: (plan) => (plan as PipelinePlan).run(inputs) }, device);
  const results = Object.keys(descriptor.outputs).map((name) => named[name]);
  return (isTuple ? results : results[0]) as Result;
}
