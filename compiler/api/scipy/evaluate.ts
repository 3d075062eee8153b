/** A pipeline in one line. */
import * as v from "valibot";
import { remember } from "../../../runtime/cache.ts";
import { DataError } from "../../../runtime/errors.ts";
import type { NamedResults } from "../../../runtime/pipeline-plan.ts";
import type { Allocated } from "../../../runtime/plan.ts";
import { isRecord, parseArgument } from "../../descriptor/options.ts";
import { checkName } from "../../descriptor/parse-pipeline.ts";
import { refuse, showList } from "../../descriptor/refuse.ts";
import { describeCall, type SourceCall } from "../../pipeline/call.ts";
import { hasFrontEnd, preparePipelines } from "../../pipeline/python/prepare.ts";
import { type NdArray, parseSignal, type Signal } from "../arrays/signal.ts";
import { repaysGpu } from "../device-choice.ts";
import { EXPECTED_RUNS, ownedArrays, type PlanRequest, type Steps } from "../one-line/steps.ts";
import { type CommonOptions, operandOf, parseCallOptions } from "./operands.ts";

export type EvaluateOptions = CommonOptions;

/** Integers and truth values come as an `Int32Array`. */
export type Evaluated = NdArray<Allocated<Float32Array | Float64Array | Int32Array>>;

const KEPT_CALLS = 32;

interface Description {
  request: PlanRequest;
  inputNames: string[];
  outputNames: string[];
  isTuple: boolean;
}

interface LatestCall {
  /** The numbers that were written into its source. */
  written?: [name: string, value: number][];
  description?: Description;
}

/** By all that a call says but its numbers' values. */
const latestCalls = new Map<string, LatestCall>();

/** `describeCall` lowers the source, which a repeated call is spared. */
function described(call: SourceCall): Description {
  const form = JSON.stringify({ ...call, numbers: Object.keys(call.numbers) });
  const latest = remember(latestCalls, KEPT_CALLS, form, (): LatestCall => ({}));
  const isSame = latest.written?.every(([name, value]) => Object.is(call.numbers[name], value));
  if (isSame && latest.description) return latest.description;
  const { descriptor, graph, isTuple } = describeCall(call);
  const repays = repaysGpu(graph, call.precision, EXPECTED_RUNS);
  const request = { descriptor, key: JSON.stringify(descriptor), repaysGpu: () => repays };
  const [inputNames, outputNames] = [descriptor.inputs, descriptor.outputs].map(Object.keys);
  const description = { request, inputNames, outputNames, isTuple };
  const written = Object.entries(call.numbers).filter(([name]) => !inputNames.includes(name));
  Object.assign(latest, { written, description });
  return description;
}

/** As in NumPy, a plain number sets no precision. */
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
  const arrays = signals.map(({ name, data, shape, complex }) => {
    return [name, operandOf(data, { shape, complex, double: precision === "f64" })] as const;
  });
  return { precision, arrays: Object.fromEntries(arrays), numbers: Object.fromEntries(numbers) };
}

export function* evaluate<Result>(
  source: string,
  values: Record<string, Signal> = {},
  options?: EvaluateOptions,
): Steps<Result> {
  parseArgument("source", v.pipe(v.string(), v.minLength(1)), source);
  if (!isRecord(values)) refuse("values", "must be an object with a field for each name in the source, such as { x }.");
  const { device, accuracy, precision: asked } = parseCallOptions("evaluate", {}, options);
  const { precision, numbers, arrays: given } = operandsOf(values, asked);
  const arrays = hasFrontEnd() ? given : ownedArrays(given);
  if (!hasFrontEnd()) yield preparePipelines();
  const types = Object.entries(arrays).map(([name, { shape, complex }]) => [name, { shape, complex }]);
  const call = { source, arrays: Object.fromEntries(types), numbers, precision, accuracy };
  const { request, inputNames, outputNames, isTuple } = described(call);
  const passed = Object.fromEntries(Object.entries(numbers).filter(([name]) => inputNames.includes(name)));
  const named = (yield { request, device, arrays, numbers: passed }) as NamedResults;
  const results = outputNames.map((name) => named[name]);
  return (isTuple ? results : results[0]) as Result;
}
