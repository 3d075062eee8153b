/** Drives a one-line function to its end at once, on the CPU. */
import { refuse } from "../../descriptor/refuse.ts";
import { runOnCpu } from "./on-cpu.ts";
import type { Signature } from "./signatures.ts";
import type { Run, Steps } from "./steps.ts";

function perform(run: Run): unknown {
  if (run.device === undefined || run.device === "cpu") return runOnCpu(run);
  return refuse("device", 'names a GPU, but fftgen/sync runs on the CPU. Import this function from "fftgen".');
}

function resume<Result>(steps: Steps<Result>, run: Run): ReturnType<Steps<Result>["next"]> {
  let result: unknown;
  try {
    result = perform(run);
  } catch (error) {
    return steps.throw(error);
  }
  return steps.next(result);
}

export function blocking<Given extends unknown[], Result>(call: (...given: Given) => Steps<Result>) {
  const drive = (...given: Given): Result => {
    const steps = call(...given);
    let step = steps.next();
    while (!step.done) step = resume(steps, step.value as Run);
    return step.value;
  };
  return drive as Signature<"blocking", Given, Result>;
}
