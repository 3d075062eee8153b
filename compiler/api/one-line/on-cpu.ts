/** Does a one-line function's run on the CPU, with a kept plan. */
import type { CpuConvolutionPlan, CpuPipelinePlan, CpuPlanBase } from "../../../runtime/cpu/plan.ts";
import { createRangeScan } from "../../wasm/range-scan.ts";
import { provideRangeScan } from "../arrays/magnitudes.ts";
import { planOnCpuSync } from "../cpu-plan.ts";
import { KeptPlans } from "./kept-plans.ts";
import { dataBytesOf, pipelineInputsOf, type Run } from "./steps.ts";

const cache = new KeptPlans<CpuPlanBase>((idle) => idle.destroy());

export function runOnCpu(run: Run): unknown {
  const { request, arrays, numbers } = run;
  const kept = cache.acquire(request.key, dataBytesOf(run), () => planOnCpuSync(request.descriptor));
  try {
    if (numbers) return (kept.plan as CpuPipelinePlan).runSync(pipelineInputsOf(run));
    provideRangeScan(createRangeScan);
    const plan = kept.plan as CpuConvolutionPlan;
    if (arrays.kernel) plan.setKernelSync(arrays.kernel.data);
    return plan.runSync(arrays.input.data, request.sizes);
  } finally {
    cache.release(kept);
  }
}
