/** The steps that every one-line function shares. */

import { settle } from "../../../runtime/device/gpu.ts";
import { DataError, DescriptorError } from "../../../runtime/errors.ts";
import type { ConvolutionPlan, FreeSizes } from "../../../runtime/plan.ts";
import type { Descriptor } from "../../descriptor/schema.ts";
import { copyOf, type NdArray, type Parsed } from "../arrays/signal.ts";
import { withPlan } from "./kept-plans.ts";

export interface CommonOptions {
  /** Default: f64 for a `Float64Array`, and otherwise f32. */
  precision?: "f32" | "f64";
  /** Default: one that is opened on first use. */
  device?: GPUDevice;
}

export function checkOptions(options: CommonOptions, names: string[]): void {
  const known = [...names, "precision", "device"];
  if (typeof options !== "object" || !options || Array.isArray(options)) {
    throw new DescriptorError(`The options are ${options}: name them, as in { ${known.join(", ")} }.`);
  }
  const unknown = Object.entries(options).find(([name, value]) => value !== undefined && !known.includes(name));
  if (unknown) throw new DescriptorError(`\`${unknown[0]}\` is no option of this function. Use ${known.join(", ")}.`);
  if (![undefined, "f32", "f64"].includes(options.precision)) {
    throw new DescriptorError(`\`precision\` is "${options.precision}". Use "f32" or "f64" here, or call plan().`);
  }
}

export function requireReal(op: string, { complex }: Parsed): void {
  if (complex) throw new DataError(`${op} takes real data, but the input is complex: use fft, or pass the real part.`);
}

/** Copies, so the caller may change the originals at once. */
export function inOnePrecision(sources: Parsed[], complex: boolean, { precision }: CommonOptions): NdArray[] {
  const double = precision ? precision === "f64" : sources.some((source) => source.double);
  return sources.map((source) => copyOf(source, double, complex));
}

export interface Call {
  /** All but `shape` and `precision`, which come from the input. */
  fields: Omit<Descriptor, "shape">;
  input: NdArray;
  kernel?: NdArray;
  /** Axes to leave `null`, so that one plan serves every size of them. */
  free?: { batch?: 0; length?: number };
  device?: GPUDevice;
}

export function execute({ fields, input, kernel, free = {}, device }: Call): Promise<NdArray> {
  const shape: (number | null)[] = [...input.shape];
  const sizes: FreeSizes = {};
  for (const name of ["batch", "length"] as const) {
    const axis = free[name];
    if (axis === undefined) continue;
    sizes[name] = input.shape[axis];
    shape[axis] = null;
  }
  const precision = input.data instanceof Float64Array ? "f64" : "f32";
  return withPlan(
    {
      descriptor: { ...fields, shape, precision },
      dataBytes: input.data.byteLength + (kernel?.data.byteLength ?? 0),
      async work(plan) {
        // Both are queued in one turn, so that another call's kernel cannot come between them.
        const kernelSet = kernel && (plan as ConvolutionPlan).setKernel(kernel.data);
        const result = plan.run(input.data, sizes);
        await settle([kernelSet, result]);
        const data = (await result) as NdArray["data"];
        return { data, shape: plan.sizes(sizes).outputShape, complex: plan.program.output.complex };
      },
    },
    device,
  );
}
