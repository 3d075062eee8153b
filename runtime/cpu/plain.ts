/** The calls of a plain op's plan on the CPU, with those of a convolution and of a stream. */
import { checkFreeSizes } from "../checks.ts";
import { checkRunOptions } from "../host/run.ts";
import type { HostArray } from "../plan.ts";
import { CONVOLUTION_FAILURES } from "../plans/convolution.ts";
import { snapshotOf } from "../plans/pipeline/given.ts";
import { inferFreeSizes, inputBytesOf, sizeCalls } from "../plans/plain.ts";
import { checkWholeHops } from "../plans/stream.ts";
import { CpuCalls } from "./calls/calls.ts";
import { arrayOf, dataOf, type KnownCall, play, repeatsAnOutput } from "./calls/known-call.ts";
import { type Shortcut, shortcutOf, takeShortcut } from "./calls/shortcut.ts";
import { viewsCall } from "./calls/views.ts";
import type { CpuContext } from "./memory/context.ts";
import { callLayoutOf } from "./memory/layout.ts";
import type { CpuConvolutionPlan, CpuPlan, CpuPlanBase, CpuRunOptions, HostData, Views } from "./plan.ts";

function learn(context: CpuContext, calls: CpuCalls, input: HostData, given?: CpuRunOptions): KnownCall {
  const { program } = context;
  const options = given === undefined ? {} : given;
  calls.assertReady();
  checkRunOptions(context, options, ["out"]);
  const inferred = inferFreeSizes(program, inputBytesOf(input), options);
  checkWholeHops(program, inferred);
  return calls.learn(input, given, checkFreeSizes(program, inferred), { input, output: options.out });
}

function addConvolutionCalls(base: CpuPlanBase, calls: CpuCalls): void {
  const plan = base as { -readonly [Key in keyof CpuConvolutionPlan]: CpuConvolutionPlan[Key] };
  plan.setKernelSync = (kernel) => {
    plan.kernel = undefined;
    calls.setConstants(() => ({ kernel }));
    plan.kernel = snapshotOf(kernel) as HostArray;
  };
  plan.setKernel = async (kernel) => plan.setKernelSync(kernel);
}

export function addCpuPlainCalls(base: CpuPlanBase, context: CpuContext): void {
  const { program, variant } = context;
  const calls = new CpuCalls(context, CONVOLUTION_FAILURES);
  const inputs = program.ports.input.planar ? 2 : 1;
  const shortcuts = new WeakMap<KnownCall, Shortcut | undefined>();
  let shortcut: Shortcut | undefined;
  context.onStale.push(() => {
    shortcut = undefined;
  });

  function runChecked(input: HostData, options?: CpuRunOptions): HostData {
    const out = options?.out;
    let call = calls.recognize(input, options);
    if (call) {
      const { arrays } = call;
      for (let place = 0; place < arrays.length; place++) {
        arrays[place] = arrayOf(call, place, place < inputs ? input : out);
      }
    }
    if (!call || repeatsAnOutput(call)) call = learn(context, calls, input, options);
    const result = out ?? (dataOf(call, inputs) as HostData);
    play(call);
    if (!shortcuts.has(call)) shortcuts.set(call, shortcutOf(call));
    shortcut = shortcuts.get(call);
    return result;
  }

  const runSync = (input: HostData, options?: CpuRunOptions): HostData =>
    (shortcut && takeShortcut(shortcut, input, options)) || runChecked(input, options);

  const own: Omit<CpuPlan, keyof CpuPlanBase> = {
    ...sizeCalls(context, (job) => callLayoutOf(variant, job).scratchBytes),
    runSync,
    run: (input, options) => calls.run(runSync, input, options),
    views: viewsCall(context, calls.assertReady, ({ values, run }) => ({ ...values, run }) as Views),
  };
  Object.assign(base, own);
  if (program.ports.kernel) addConvolutionCalls(base, calls);
  if (program.stream) Object.assign(base, { latency: program.stream.latency });
  if (program.ports.kernel || program.stream) Object.assign(base, calls.resets);
}
