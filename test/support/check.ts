import { type PlanOptions, plan } from "../../compiler/api/plan.ts";
import { type Verdict, type VerifyOptions, verify } from "../../compiler/api/verify/index.ts";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { allExtensions } from "../../runtime/extensions/all.ts";
import { loadCpu, type Plan } from "../../runtime/index.ts";
import { load } from "../../runtime/load.ts";
import { evaluate, type Variables } from "../../runtime/size.ts";
import { type TestTarget, testDevice } from "./device.ts";
import { twinsOf } from "./hooks.ts";

export interface CheckOptions extends VerifyOptions, Pick<PlanOptions, "arithmetic" | "tuning" | "gpu"> {
  /** In place of the test adapter. */
  device?: "cpu";
  /** The device has just these limits, and the plan is made for them. */
  target?: TestTarget;
  /** The plan is made for these, whatever the device has. */
  limits?: PlanOptions["target"];
  /** The runtime cuts the job into about three chunks. Null axes must be given their sizes. */
  chunked?: boolean;
}

/** The same plan, with scratch for only a third of the entries. An unused scratch buffer makes that bind on every plan. */
async function inThreeChunks(whole: Plan, sizes: Variables) {
  const { device, program, variant, arithmetic } = whole;
  whole.destroy();
  const buffers = [...variant.buffers, { kind: "scratch", entryBytes: 4 } as const];
  const entryBytes = buffers.reduce(
    (sum, each) => sum + (each.kind === "scratch" ? evaluate(each.entryBytes, sizes) : 0),
    0,
  );
  const scratchLimit = entryBytes * Math.ceil(evaluate(program.entries, sizes) / 3);
  return load(device, { ...program, variants: [{ ...variant, buffers, scratchLimit }] }, allExtensions, { arithmetic });
}

/** With `chunked`, a chunk has one entry, or a few if they are tiny. */
async function planOnCpu(descriptor: Descriptor, chunked?: boolean) {
  const whole = await plan("cpu", descriptor);
  if (!chunked) return whole;
  whole.destroy();
  return loadCpu({ ...whole.program, cpu: { ...whole.variant, chunkBytes: 64 } }, allExtensions);
}

/**
 * Plans and verifies. The plan is NVIDIA's by default, as `plan()` alone gives a software adapter the generic one. Hooks
 * are taken to be those of `hooks.ts`, unless their twins are given.
 */
export async function check(
  descriptor: Descriptor,
  { device, target, limits, gpu = "nvidia", arithmetic, tuning, chunked, ...options }: CheckOptions = {},
) {
  async function planOnGpu() {
    const whole = (await plan(await testDevice(target), descriptor, {
      arithmetic,
      tuning,
      gpu,
      target: limits,
    })) as Plan;
    return chunked ? inThreeChunks(whole, options) : whole;
  }
  const planned = await (device === "cpu" ? planOnCpu(descriptor, chunked) : planOnGpu());
  try {
    const verdict = await verify(planned, { hooks: twinsOf(descriptor), ...options });
    return { ...verdict, dispatches: planned.variant.sequence.length };
  } finally {
    planned.destroy();
  }
}

export const describeVerdict = ({ error, measure, tolerance, worst, faults }: Verdict) =>
  [`${measure} error ${error.toExponential(2)} against ${tolerance}; worst ${JSON.stringify(worst)}`, ...faults].join(
    " ",
  );

/** Throws, with the descriptor, unless the transform agrees with the reference. */
export async function expectRight(descriptor: Descriptor, options: CheckOptions = {}) {
  const verdict = await check(descriptor, options);
  if (verdict.passed) return verdict;
  throw new Error(`${JSON.stringify({ descriptor, ...options }).slice(0, 2000)}: ${describeVerdict(verdict)}`);
}
