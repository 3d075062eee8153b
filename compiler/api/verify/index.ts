import type { Bound, Plan } from "../../../runtime/plan.ts";
import type { HookTwins } from "../../reference/index.ts";
import { judge, type Verdict } from "./judge.ts";
import { type SampleOptions, takeSample } from "./sample.ts";

export type { Verdict };

export interface VerifyOptions extends SampleOptions {
  /** The CPU cannot run WGSL, so each hook needs a JavaScript function that does the same. */
  hooks?: HookTwins;
}

/**
 * Runs a transform on its device and compares the result with a CPU reference. A plan gets seeded random input and
 * kernel. A binding gets what its input holds now, with its own sizes, offsets and kernel. Either way the result goes
 * to buffers of the check's own: the caller's buffers, kernel and stream history stay as they were.
 */
export async function verify(subject: Plan | Bound, { hooks, ...options }: VerifyOptions = {}): Promise<Verdict> {
  return judge(await takeSample(subject, options), hooks);
}
