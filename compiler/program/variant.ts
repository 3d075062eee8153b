/** Writes a recipe's shaders. */

import { ALIGNMENT, roundUp } from "../../runtime/device/gpu.ts";
import { LimitError } from "../../runtime/errors.ts";
import type { Dispatch, Limits, Variant } from "../../runtime/program.ts";
import { TARGETS } from "../descriptor/target.ts";
import { workgroupBytesOf } from "../ir/counts.ts";
import type { GeneratedPass } from "../kernel/generate.ts";
import type { Computation } from "../pipeline/computation.ts";
import { partBytesOf } from "../plan/passes/storage/reach.ts";
import type { Recipe } from "../plan/recipe.ts";
import { describeSize } from "../recipe/describe.ts";
import type { Pass } from "../recipe/pass.ts";
import { link } from "../wgsl/link.ts";
import { printShader } from "../wgsl/printer/module.ts";
import { generateKernels, type PassKernel } from "./kernels.ts";
import type { SupportCode } from "./support.ts";

/**
 * Enough for the GPU to stay busy on one chunk, and little beside the data that it serves. It lies well past a power of
 * two, as the padded half spectra of such data are a little larger than it, and a second chunk would cost up to 7%.
 */
const SCRATCH_LIMIT = 320 * 2 ** 20;

function header(
  { op, precision }: Computation,
  { algorithms }: Recipe,
  { linesPerTile, threadsPerLine }: Pass,
  label: string,
): string {
  const job = op ? `${op.descriptor.op} of ${op.input.shape.map(describeSize).join(" x ")}` : "A pipeline";
  return `// ${job} in ${precision}, by ${algorithms.join("; ") || (op ? "copying" : "arithmetic alone")}.
// ${label}: each workgroup takes ${linesPerTile} of the lines, with ${threadsPerLine} of its invocations on each.`;
}

export interface WrittenVariant {
  variant: Variant;
  /** For each of the variant's dispatches. */
  generated: GeneratedPass[];
}

export function writeVariant(
  computation: Computation,
  recipe: Recipe,
  limits: Limits,
  support: SupportCode,
  kernels = generateKernels(computation, recipe, limits, support),
): WrittenVariant {
  const { library, Printer, hooks } = support;
  const partBytes = partBytesOf(limits);
  const needs: Limits = { ...TARGETS.compat };
  const need = (limit: keyof Limits, value: number): void => {
    needs[limit] = Math.max(needs[limit], value);
  };

  const write = ({ pass, generated: { kernel }, call, reach }: PassKernel): Dispatch => {
    const { label, uniforms, bindings, workgroups } = call;
    const { code: hookCode = "", needs: hookNeeds = [] } = hooks?.codeFor(kernel.hooks) ?? {};
    const textures = kernel.bindings.filter(({ space }) => space === "texture").length;
    need("maxStorageBuffersPerShaderStage", bindings.length - textures + (hookCode ? (hooks?.storageBuffers ?? 0) : 0));
    need("maxComputeWorkgroupStorageSize", workgroupBytesOf(kernel) + (hooks?.workgroupBytes ?? 0));
    need("maxComputeInvocationsPerWorkgroup", kernel.invocations);
    need("maxComputeWorkgroupSizeX", kernel.invocations);
    need("maxStorageBufferBindingSize", Math.min(reach, partBytes));
    const shader = printShader(kernel, Printer);
    const templates = link([...shader.templateNames, ...hookNeeds], library);
    const code = `${header(computation, recipe, pass, label)}\n${templates}\n${hookCode}${shader.code}`;
    return { label, code, uniforms, bindings, hooks: hookCode !== "", workgroups };
  };

  const [dispatches, setup] = [kernels.main.map(write), kernels.setup.map(write)];
  if (needs.maxStorageBuffersPerShaderStage > limits.maxStorageBuffersPerShaderStage)
    throw new LimitError(
      `One pass needs ${needs.maxStorageBuffersPerShaderStage} storage bindings of up to ${partBytes} bytes, and the target has ${limits.maxStorageBuffersPerShaderStage}. Use a smaller transform, fewer buffers in hooks, or a device with higher limits.`,
    );
  return {
    generated: kernels.main.map(({ generated }) => generated),
    variant: {
      limits: needs,
      buffers: kernels.buffers,
      partBytes: Math.min(partBytes, roundUp(needs.maxStorageBufferBindingSize, ALIGNMENT)),
      // A pipeline has many arrays in scratch and many dispatches in each chunk, so small chunks would slow it by a third.
      scratchLimit: computation.op ? SCRATCH_LIMIT : Math.max(SCRATCH_LIMIT, partBytes),
      dispatches,
      sequence: recipe.sequence,
      setup,
      setupSequence: recipe.setup.sequence,
    },
  };
}
