/** Runs one call of a one-line function: checks it against its data's shape, and sends it through a kept plan. */

import { checkDevice } from "../../../runtime/checks.ts";
import { settle } from "../../../runtime/device/gpu.ts";
import { FftError } from "../../../runtime/errors.ts";
import type { ConvolutionPlan, FreeSizes } from "../../../runtime/plan.ts";
import type { FreeSize } from "../../../runtime/program.ts";
import { FREE_SIZES } from "../../../runtime/size.ts";
import { LIMITS } from "../../descriptor/limits.ts";
import { axesOf, type Problem } from "../../descriptor/problem.ts";
import { resolve } from "../../descriptor/resolve.ts";
import type { Descriptor } from "../../descriptor/schema.ts";
import { isTooWideToScale, restoreScale, scaleIntoRange } from "../arrays/f32-range.ts";
import { copyOf, type NdArray, zeros } from "../arrays/signal.ts";
import { defaultDevice, withPlan } from "./kept-plans.ts";

export interface Call {
  /** All but `shape` and `precision`, which come from the input. */
  fields: Omit<Descriptor, "shape">;
  /** The call's own copy, which may be changed. So is `kernel`. */
  input: NdArray;
  kernel?: NdArray;
  /** Axes to leave `null`, so that one plan serves every size of them. */
  free?: Partial<Record<FreeSize, number>>;
  /** Where given, the axes stay fixed unless one binding holds the input so many times: only fixed sizes can span several. */
  growth?: number;
  /** The caller's words for the descriptor's fields, where they differ. */
  words?: Record<string, string>;
  device?: GPUDevice;
}

const OPERAND_WORDS = { shape: "the input's shape", kernelShape: "the kernel's shape" };

const isDouble = ({ data }: NdArray): boolean => data instanceof Float64Array;

/** A descriptor has no empty axis, so such an axis is checked as one of size 1. */
function resolveCall({ fields, input, words }: Call): Problem {
  const shape = input.shape.map((size) => Math.max(1, size));
  try {
    return resolve({ ...fields, shape, precision: isDouble(input) ? "f64" : "f32" });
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
function resultOfEmpty({ task, output }: Problem, input: NdArray): NdArray {
  const shape = [...output.shape] as number[];
  const axes = axesOf(task);
  // An STFT adds an axis after its time axis, and its inverse takes one away.
  const added = shape.length - input.shape.length;
  for (const [axis, size] of input.shape.entries()) {
    if (size === 0 && !axes.includes(axis)) shape[axis < axes[0] ? axis : axis + added] = 0;
  }
  return zeros(shape, output.complex, isDouble(input));
}

async function outgrowsBinding({ input, growth, device }: Call): Promise<boolean> {
  if (growth === undefined) return false;
  const chosen = device === undefined ? await defaultDevice() : device;
  checkDevice(chosen);
  const { maxStorageBufferBindingSize, maxBufferSize } = chosen.limits;
  return growth * input.data.byteLength > Math.min(maxStorageBufferBindingSize, maxBufferSize, LIMITS.entryScalars);
}

function runOnGpu(problem: Problem, { input, kernel, free = {}, device }: Call): Promise<NdArray["data"]> {
  const shape: (number | null)[] = [...input.shape];
  const sizes: FreeSizes = {};
  for (const name of FREE_SIZES) {
    const axis = free[name];
    if (axis === undefined) continue;
    sizes[name] = input.shape[axis];
    shape[axis] = null;
  }
  return withPlan(
    {
      descriptor: { ...(problem.descriptor as Descriptor), shape },
      dataBytes: input.data.byteLength + (kernel?.data.byteLength ?? 0),
      async work(plan) {
        // Both are queued in one turn, so that another call's kernel cannot come between them.
        const kernelSet = kernel && (plan as ConvolutionPlan).setKernel(kernel.data);
        const result = (plan as ConvolutionPlan).run(input.data, sizes);
        await settle([kernelSet, result]);
        return (await result) as NdArray["data"];
      },
    },
    device,
  );
}

export async function execute(call: Call): Promise<NdArray> {
  const { input, kernel } = call;
  const problem = resolveCall(call);
  if (input.data.length === 0) return resultOfEmpty(problem, input);
  if (isTooWideToScale(problem, input)) {
    return copyOf(await execute({ ...call, input: copyOf(input, true) }), false);
  }
  const scalings = [input, kernel].map((operand) => operand && scaleIntoRange(problem, operand));
  const { shape, complex } = problem.output;
  const free = (await outgrowsBinding(call)) ? undefined : call.free;
  const result = { data: await runOnGpu(problem, { ...call, free }), shape: shape as number[], complex };
  restoreScale(problem, result, scalings);
  return result;
}
