/** How `verify` and `tune` check a plan, and word the result. */
import type { Plan } from "../../../runtime/plan.ts";
import type { Verdict, VerifyOptions } from "../../api/verify/index.ts";

/** The CPU reference is slow, so for a larger output than this it checks only some entries of the batch. */
const WHOLE_BYTES = 2 ** 24;
const SAMPLED_ENTRIES = 8;

export async function checkPlan(plan: Plan, options: VerifyOptions): Promise<Verdict> {
  const { verify } = await import("../../api/verify/index.ts");
  const sample = plan.outputBytes * (options.batch ?? 1) > WHOLE_BYTES ? SAMPLED_ENTRIES : undefined;
  return verify(plan, { ...options, sample });
}

export function verdictLines({ passed, measure, error, tolerance, compared, worst, faults }: Verdict): string[] {
  const kind = measure === "relative" ? "relative L2" : measure;
  const summary = `${passed ? "passed" : "FAILED"}: ${kind} error ${error.toExponential(2)} (tolerance ${tolerance.toExponential(1)}) over ${compared} values`;
  const culprit =
    worst && !passed
      ? [`The worst is at [${worst.at.join(", ")}]: (${worst.actual.join(", ")}), not (${worst.expected.join(", ")}).`]
      : [];
  return [summary, ...[...culprit, ...faults].map((line) => `  ${line}`)];
}
