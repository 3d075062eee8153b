/** Checks each case that the sweep sends, and answers with its outcome. */
import "../support/setup/doze.ts";
import { check, describeVerdict } from "../support/check.ts";
import type { Case } from "../support/random-case.ts";
import { shrink } from "./shrink.ts";

export interface Outcome {
  job: Case;
  /** What went wrong, if anything did. */
  mismatch?: string;
  error?: number;
  /** The kind of error and its bound. */
  bound?: string;
}

async function outcomeOf(job: Case): Promise<Outcome> {
  const { descriptor, ...options } = job;
  try {
    const verdict = await check(descriptor, options);
    const bound = `${verdict.measure} <= ${verdict.tolerance.toExponential(0)}`;
    return { job, error: verdict.error, bound, mismatch: verdict.passed ? undefined : describeVerdict(verdict) };
  } catch (error) {
    return { job, mismatch: String(error).slice(0, 400) };
  }
}

process.on("message", async ({ job, shrinking }: { job: Case; shrinking: boolean }) => {
  const outcome = await outcomeOf(job);
  const failsAlike = async (candidate: Case) =>
    (await outcomeOf(candidate)).mismatch?.slice(0, 8) === outcome.mismatch?.slice(0, 8);
  process.send?.(outcome.mismatch && shrinking ? await outcomeOf(await shrink(job, failsAlike)) : outcome);
});
