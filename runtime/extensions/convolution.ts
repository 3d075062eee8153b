/** A convolution's kernel, and a stream's history. */
import { bindJob, checkPorts } from "../binding/bind.ts";
import { kindOf } from "../binding/checks.ts";
import { type Job, operandsOf } from "../binding/job.ts";
import type { Context } from "../context.ts";
import { submit } from "../device/gpu.ts";
import { StateError } from "../errors.ts";
import type { Extension } from "../extension.ts";
import { hostOperand } from "../host/run.ts";
import { transfer } from "../host/transfer.ts";
import type { ConvolutionPlan, HostArray, Plan } from "../plan.ts";

function setupJob({ program, variant }: Context, kernelOffset?: number): Job {
  return {
    dispatches: variant.setup,
    free: {},
    entries: 1,
    operands: operandsOf(program, "kernel", {}, kernelOffset),
    scratch: variant.buffers.map(({ kind }) => (kind === "scratch" ? variant.setupScratchBytes : 0)),
  };
}

function addConvolution(base: Plan, context: Context): void {
  const { device, program, variant, pool } = context;
  const plan = base as { -readonly [Key in keyof ConvolutionPlan]: ConvolutionPlan[Key] };

  async function setFromArray(array: HostArray): Promise<void> {
    const job = setupJob(context);
    const operand = hostOperand(program, job.operands[0], 1, array);
    const copy = (array as Float32Array).slice();
    const arrays = [{ ...operand, bytes: new Uint8Array(copy.buffer) }];
    plan.kernel = copy;
    await pool.use((slot) => transfer(context, { job, arrays }, [0, 1], slot));
  }

  async function setFromBuffer(buffer: GPUBuffer): Promise<void> {
    const recording = bindJob(context, setupJob(context), { kernel: buffer });
    plan.kernel = { buffer, offset: 0 };
    try {
      await Promise.all([recording.ready, submitInTurn(recording.encode)]);
    } finally {
      recording.destroy();
    }
  }

  const submitInTurn = (record: (encoder: GPUCommandEncoder) => void): Promise<void> =>
    pool.use(async () => {
      context.assertAlive();
      await context.memory.guard(() => submit(device, record));
    });

  context.assertKernel = () => {
    if (!plan.kernel) throw new StateError("This convolution has no kernel yet: call setKernel first.");
  };

  plan.setKernel = async (kernel) => {
    context.assertAlive();
    const before = plan.kernel;
    const setting =
      kindOf(kernel) === "GPUBuffer" ? setFromBuffer(kernel as GPUBuffer) : setFromArray(kernel as HostArray);
    const attempt = plan.kernel;
    await setting.catch((error) => {
      // Nothing was written, so the kernel from before still holds.
      if (plan.kernel === attempt) plan.kernel = before;
      throw error;
    });
  };

  plan.bindKernel = (options) => {
    checkPorts(options, ["kernel"], []);
    const source = { buffer: options.kernel, offset: options.kernelOffset ?? 0 };
    return bindJob(context, setupJob(context, source.offset), options, () => {
      plan.kernel = source;
    });
  };

  plan.reset = () =>
    submitInTurn((encoder) => {
      variant.buffers.forEach(({ kind }, index) => {
        if (kind === "state") encoder.clearBuffer(context.buffers[index] as GPUBuffer);
      });
    });
}

export const convolution: Extension = { convolution: addConvolution };
