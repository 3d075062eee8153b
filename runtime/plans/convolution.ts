/** The calls that a convolution's plan adds: its kernel is a constant port, and a stream's history is state. */
import { bindJob } from "../binding/bind.ts";
import { setupJobOf } from "../binding/job.ts";
import { kindOf } from "../checks.ts";
import type { Context, Extension } from "../context.ts";
import { withUserResources } from "../host/user-resources.ts";
import type { ConvolutionPlan, Plan } from "../plan.ts";
import { checkPorts, startRun } from "./plain.ts";
import { createRetained, type Failures } from "./retained.ts";
import { STREAM_FAILURES } from "./stream.ts";

export const CONVOLUTION_FAILURES: Failures = {
  noConstants: "This convolution has no kernel yet: call setKernel first.",
  constantsFailed: "Setting this convolution's kernel failed: call setKernel again.",
  ...STREAM_FAILURES,
};

function addConvolutionCalls(base: Plan, context: Context): void {
  const plan = base as { -readonly [Key in keyof ConvolutionPlan]: ConvolutionPlan[Key] };
  const retained = createRetained(context, CONVOLUTION_FAILURES);
  const { bind } = base;

  plan.setKernel = async (kernel) => {
    if (kindOf(kernel) === "GPUBuffer") plan.kernel = { buffer: kernel as GPUBuffer, offset: 0 };
    else if (ArrayBuffer.isView(kernel)) plan.kernel = (kernel as Float32Array).slice?.();
    try {
      await retained.setConstants(() => ({ kernel }));
    } finally {
      if (retained.lacksConstants()) plan.kernel = undefined;
    }
  };

  plan.bindKernel = (options) => {
    const offsets = checkPorts("bindKernel", options, ["kernel"], []);
    const source = { buffer: options.kernel, offset: offsets.kernel ?? 0 };
    return retained.writing(bindJob(context, setupJobOf(context, offsets), options), () => {
      plan.kernel = source;
    });
  };

  plan.bind = (options) => retained.reading(bind(options));
  plan.run = (input, options) => retained.run(() => startRun(context, input, options));
  plan.reset = retained.reset;
}

export const convolution: Extension = { convolution: addConvolutionCalls, withUserResources };
