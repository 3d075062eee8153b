/** Calls a function of the pipelines' `scipy.signal` library. Arrays reach it as inputs, and all else as literals. */
import { DescriptorError, FftError, LimitError } from "../../../../runtime/errors.ts";
import type { SourceError } from "../../../pipeline/python/errors.ts";
import type { NdArray, ParsedSignal } from "../../arrays/signal.ts";
import type { Steps } from "../../one-line/steps.ts";
import { evaluate } from "../evaluate.ts";
import type { CommonOptions } from "../operands.ts";

export interface ComplexNumber {
  re: number;
  im: number;
}

/** A number is finite, and a string is one of a schema's own words. */
type Literal = number | boolean | string | ComplexNumber | readonly Literal[];

export type Keywords = Record<string, Literal | ParsedSignal | undefined>;

function pythonLiteral(value: Literal): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value !== "object") return JSON.stringify(value);
  return "re" in value ? `complex(${value.re}, ${value.im})` : `(${value.map(pythonLiteral).join(", ")},)`;
}

const isArray = (value: Keywords[string]): value is ParsedSignal => typeof value === "object" && "data" in value;

/** The caller wrote no source, so the message must not point into one. */
function withoutSource(name: string, error: unknown): unknown {
  const { reason } = error as Partial<SourceError>;
  if (!(error instanceof FftError) || reason === undefined) return error;
  return new (error instanceof LimitError ? LimitError : DescriptorError)(`${name}: ${reason}`);
}

/**
 * The `signals` are the positional arguments, and set the precision. A signal that is given twice is one input. `pick`
 * chooses one result of a tuple.
 */
export function* callLibrary<Options extends CommonOptions>(
  name: string,
  signals: readonly ParsedSignal[],
  { precision, accuracy, device, ...keywords }: Options,
  pick = "",
): Steps<NdArray> {
  const inputs: Record<string, NdArray<ArrayLike<number>>> = {};
  const asInput = (key: string, { data, shape, complex }: ParsedSignal): string => {
    inputs[key] = { data, shape, complex };
    return key;
  };
  const positional = signals.map((signal) => asInput(signal === signals[0] ? "x" : "y", signal));
  const named = Object.entries(keywords as Keywords).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${isArray(value) ? asInput(key, value) : pythonLiteral(value)}`,
  );
  const options = { device, accuracy, precision: precision ?? (signals.some(({ double }) => double) ? "f64" : "f32") };
  try {
    return yield* evaluate<NdArray>(`${name}(${[...positional, ...named].join(", ")})${pick}`, inputs, options);
  } catch (error) {
    throw withoutSource(name, error);
  }
}
