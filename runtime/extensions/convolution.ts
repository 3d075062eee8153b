/** A convolution's kernel and a stream's history: state that one call writes and later calls depend on. */
import { bindJob, checkPorts } from "../binding/bind.ts";
import { type Job, operandsOf } from "../binding/job.ts";
import { kindOf } from "../checks.ts";
import type { Context, Extension } from "../context.ts";
import { settle, submit } from "../device/gpu.ts";
import { StateError } from "../errors.ts";
import { checkArray, hostLayoutOf } from "../host/arrays.ts";
import { startRun, transferPieces } from "../host/run.ts";
import type { ConvolutionPlan, Data, HostArray, Plan } from "../plan.ts";

/** The last write of some state. Calls that read the state need not wait for it, but they fail if it does. */
interface Write {
  done?: Promise<unknown>;
  /** What those calls fail with, once the write is known to have failed. */
  failure?: StateError;
}

const KERNEL_FAILED = "Setting this convolution's kernel failed: call setKernel again.";
const BLOCK_FAILED = "An earlier block of this stream failed, so its history is incomplete: call reset().";

function track(writing: Promise<unknown>, message: string): Write {
  const write: Write = {};
  write.done = writing.catch((cause) => {
    write.failure = new StateError(message, { cause });
  });
  return write;
}

function assertWritten(...writes: Write[]): void {
  for (const { failure } of writes) if (failure) throw failure;
}

/** The dispatches that turn a kernel into its spectrum. */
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
  const { device, program, variant, queue, allocator } = context;
  const plan = base as { -readonly [Key in keyof ConvolutionPlan]: ConvolutionPlan[Key] };
  const historyBuffers = variant.buffers.flatMap(({ kind }, index) => (kind === "state" ? [index] : []));
  const isStream = historyBuffers.length > 0;
  let kernelWrite: Write = { failure: new StateError("This convolution has no kernel yet: call setKernel first.") };
  let historyWrite: Write = {};

  async function submitCommands(record: (encoder: GPUCommandEncoder) => void): Promise<void> {
    context.assertAlive();
    await allocator.guard(() => submit(device, record));
  }

  function setFromArray(array: HostArray): Promise<void> {
    const job = setupJob(context);
    const layout = hostLayoutOf(program, job, job.operands[0]);
    const bytes = checkArray(program, layout, array);
    plan.kernel = (array as Float32Array).slice();
    return transferPieces(context, { job, arrays: [{ layout, bytes, skipped: 0 }] }, [[0, 1]]);
  }

  function setFromBuffer(buffer: GPUBuffer): Promise<void> {
    const recording = bindJob(context, setupJob(context), { kernel: buffer });
    plan.kernel = { buffer, offset: 0 };
    return settle([recording.ready, queue.startNow(() => submitCommands(recording.encode))]).finally(recording.destroy);
  }

  plan.setKernel = async (kernel) => {
    const start = async (): Promise<void> => {
      context.assertAlive();
      await (kindOf(kernel) === "GPUBuffer" ? setFromBuffer(kernel as GPUBuffer) : setFromArray(kernel as HostArray));
    };
    const setting = start();
    const write = track(setting, KERNEL_FAILED);
    kernelWrite = write;
    await write.done;
    if (kernelWrite.failure) plan.kernel = undefined;
    return setting;
  };

  plan.bindKernel = (options) => {
    checkPorts("bindKernel", options, ["kernel"], []);
    const source = { buffer: options.kernel, offset: options.kernelOffset ?? 0 };
    const recording = bindJob(context, setupJob(context, source.offset), options);
    const write = track(recording.ready, KERNEL_FAILED);
    return {
      ...recording,
      // A promise of its own, so that a failure which the user ignores is still an unhandled rejection.
      ready: recording.ready.then(),
      encode(commands) {
        recording.encode(commands);
        // Calls that were made earlier must reach the GPU before the user submits these commands.
        queue.flush();
        plan.kernel = source;
        kernelWrite = write;
      },
    };
  };

  const { bind } = base;
  plan.bind = (options) => {
    const bound = bind(options);
    return {
      ...bound,
      encode(commands) {
        context.assertAlive();
        assertWritten(kernelWrite, historyWrite);
        queue.flush();
        bound.encode(commands);
      },
    };
  };

  /** A refused block leaves the history intact. Only blocks that were passed before the caller could know must fail. */
  function refuseBlock(cause: unknown): void {
    const [before, refusal] = [
      historyWrite,
      { failure: new StateError("The block before this was refused.", { cause }) },
    ];
    if (before.failure) return;
    historyWrite = refusal;
    queueMicrotask(() => {
      if (historyWrite === refusal) historyWrite = before;
    });
  }

  async function afterWrites(running: Promise<Data>, writes: Write[]): Promise<Data> {
    await settle([running, ...writes.map(({ done }) => done)]);
    assertWritten(...writes);
    return running;
  }

  plan.run = async (input, options) => {
    const writes = [kernelWrite, historyWrite];
    try {
      context.assertAlive();
      assertWritten(...writes);
      const running = afterWrites(startRun(context, input, options), writes);
      if (isStream) historyWrite = track(running, BLOCK_FAILED);
      return running;
    } catch (error) {
      if (isStream && !kernelWrite.failure) refuseBlock(error);
      throw error;
    }
  };

  plan.reset = async () => {
    const clearing = queue.add(() =>
      submitCommands((encoder) => {
        for (const index of historyBuffers) encoder.clearBuffer(context.buffers[index] as GPUBuffer);
      }),
    );
    historyWrite = track(clearing, BLOCK_FAILED);
    return clearing;
  };
}

export const convolution: Extension = { convolution: addConvolution };
