/** One call of a plain op from a one-line function: checks it against its data's shape, and asks for a plan's run. */

import { FftError } from "../../../runtime/errors.ts";
import type { FreeSizes } from "../../../runtime/plan.ts";
import type { FreeSize } from "../../../runtime/program.ts";
import { FREE_SIZES } from "../../../runtime/size.ts";
import { axesOf, type Problem } from "../../descriptor/problem.ts";
import { resolve } from "../../descriptor/resolve.ts";
import { accuracyFields, type Descriptor } from "../../descriptor/schema.ts";
import { productOf } from "../../math/number-theory.ts";
import { computationOfOp } from "../../pipeline/ops/index.ts";
import { isInSafeRange, isTooWideToScale, restoreScale, scaleIntoRange } from "../arrays/f32-range.ts";
import { copyOf, type NdArray, type SignalType, zeros } from "../arrays/signal.ts";
import { repaysGpu } from "../device-choice.ts";
import { EXPECTED_RUNS, ownedArrays, type PlanRequest, type Run, type Steps } from "../one-line/steps.ts";
import { type CommonOptions, operandOf } from "./operands.ts";
import type { Prepared } from "./recent-calls.ts";

export interface Call extends Pick<CommonOptions, "accuracy" | "device"> {
  /** All but `shape` and `precision`, which come from the input. */
  fields: Omit<Descriptor, "shape">;
  input: SignalType;
  kernel?: SignalType;
  /** Axes to leave `null`, so that one plan serves every size of them. */
  free?: Partial<Record<FreeSize, number>>;
  /** Where given, the axes stay fixed unless one binding holds the input so many times: only fixed sizes can span several. */
  growth?: number;
  /** The caller's words for the descriptor's fields, where they differ. */
  words?: Record<string, string>;
}

const OPERAND_WORDS = { shape: "the input's shape", kernelShape: "the kernel's shape" };

/** A descriptor has no empty axis, so such an axis is checked as one of size 1. */
function resolveCall({ fields, input, words, accuracy }: Call): Problem {
  const shape = input.shape.map((size) => Math.max(1, size));
  const precision = input.double ? "f64" : "f32";
  try {
    return resolve({ ...fields, shape, precision, ...accuracyFields(precision, accuracy) });
  } catch (error) {
    if (!(error instanceof FftError)) throw error;
    // The caller wrote no descriptor, so the message must not name its fields.
    const callerWords: Record<string, string> = { ...OPERAND_WORDS, ...words };
    const message = error.message.replace(/`([\w.]+)(\[\d+\])*`/g, (quoted, field) =>
      Object.hasOwn(callerWords, field) ? callerWords[field].replace(/`$/, quoted.slice(field.length + 1)) : quoted,
    );
    error.message = message[0].toUpperCase() + message.slice(1);
    throw error;
  }
}

/** An empty batch stays empty, and an empty axis that is padded gives zeros. */
function resultOfEmpty({ task, output }: Problem, input: SignalType): NdArray {
  const shape = [...output.shape] as number[];
  const axes = axesOf(task);
  // An STFT adds an axis after its time axis, and its inverse takes one away.
  const added = shape.length - input.shape.length;
  for (const [axis, size] of input.shape.entries()) {
    if (size === 0 && !axes.includes(axis)) shape[axis < axes[0] ? axis : axis + added] = 0;
  }
  return zeros(shape, output.complex, input.double);
}

function requestOf(problem: Problem, { input, free = {}, growth }: Omit<Call, "fields">): PlanRequest {
  const shape: (number | null)[] = [...input.shape];
  const sizes: FreeSizes = {};
  for (const name of FREE_SIZES) {
    const axis = free[name];
    if (axis === undefined) continue;
    sizes[name] = input.shape[axis];
    shape[axis] = null;
  }
  const descriptor = { ...(problem.descriptor as Descriptor), shape };
  const bytes = productOf(input.shape) * (input.complex ? 2 : 1) * (input.double ? 8 : 4);
  let repays: boolean | undefined;
  return {
    descriptor,
    key: JSON.stringify(descriptor),
    sizes,
    fixed: growth ? { bytes: growth * bytes, request: requestOf(problem, { input }) } : undefined,
    repaysGpu: () => (repays ??= repaysGpu(computationOfOp(problem).graph, problem.precision, EXPECTED_RUNS)),
  };
}

export function prepareCall(call: Call): Prepared {
  const { input, kernel, device } = call;
  const problem = resolveCall(call);
  if (input.shape.includes(0)) return immediately(() => resultOfEmpty(problem, input));
  const request = requestOf(problem, call);
  const { shape, complex } = problem.output;
  const resultOf = (data: unknown): NdArray => ({ data, shape: [...shape], complex }) as NdArray;

  function* nearEndsOfRange(given: Run["arrays"]): Steps<NdArray> {
    if (isTooWideToScale(problem, given.input)) {
      const inDoubles = prepareCall({ ...call, input: { ...input, double: true } });
      return copyOf(yield* inDoubles(given.input.data), false);
    }
    const arrays = ownedArrays(given);
    const scalings = Object.values(arrays).map((operand) => scaleIntoRange(problem, operand));
    const result = resultOf(yield { request, device, arrays });
    restoreScale(problem, result, scalings);
    return result;
  }

  return function* (values, taps) {
    const arrays: Run["arrays"] = { input: operandOf(values, input) };
    if (kernel && taps) arrays.kernel = operandOf(taps, kernel);
    for (const name in arrays) if (!isInSafeRange(problem, arrays[name].data)) return yield* nearEndsOfRange(arrays);
    return resultOf(yield { request, device, arrays });
  };
}

/** A call that needs no plan. */
export const immediately = (compute: (values: ArrayLike<number>) => NdArray): Prepared =>
  // biome-ignore lint/correctness/useYield: it has the form of the other calls.
  function* (values) {
    return compute(values);
  };

/** A call whose result is changed afterwards. */
export const followedBy = (prepared: Prepared, change: (result: NdArray) => NdArray): Prepared =>
  function* (values, taps) {
    return change(yield* prepared(values, taps));
  };
