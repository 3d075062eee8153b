/** How `verify` and `tune` check a plan, and word the result. */
import { leastSizes } from "../../../runtime/checks.ts";
import type { Verdict, VerifyOptions } from "../../api/verify/index.ts";
import type { AnyPlan } from "../../api/verify/ports.ts";
import { freeSizesIn } from "../../math/sizes.ts";

/** The CPU reference is slow, so for a larger array than this it checks only some entries of the batch. */
const WHOLE_BYTES = 2 ** 24;
const SAMPLED_ENTRIES = 8;

export async function checkPlan(plan: AnyPlan, options: VerifyOptions): Promise<Verdict> {
  const { verify } = await import("../../api/verify/index.ts");
  const { largestBytes } = await import("../../api/time-plan.ts");
  const free = { ...leastSizes(plan.program), ...freeSizesIn(options) };
  const sample = largestBytes(plan, free) > WHOLE_BYTES ? SAMPLED_ENTRIES : undefined;
  return verify(plan, { ...options, sample });
}

export function verdictLines(verdict: Verdict): string[] {
  const { passed, output, measure, error, tolerance, compared, worst, faults } = verdict;
  const kind = measure === "relative" ? "relative L2" : measure;
  const figure =
    measure === "mismatches"
      ? `${Math.round(error * compared)} wrong`
      : `${kind} error ${error.toExponential(2)} (tolerance ${tolerance.toExponential(1)})`;
  const summary = `${passed ? "passed" : "FAILED"}: ${figure} over ${compared} values${output ? ` of ${output}` : ""}`;
  const culprit =
    worst && !passed
      ? [`The worst is at [${worst.at.join(", ")}]: (${worst.actual.join(", ")}), not (${worst.expected.join(", ")}).`]
      : [];
  return [summary, ...[...culprit, ...faults].map((line) => `  ${line}`)];
}
