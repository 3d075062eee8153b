import * as v from "valibot";
import type { Bound, Plan } from "../../../runtime/plan.ts";
import { parseOptions } from "../../descriptor/options.ts";
import type { HookTwins } from "../../reference/index.ts";
import { checkPlan } from "./harness.ts";
import { judge, type Verdict } from "./judge.ts";
import { type SampleOptions, takeSample } from "./sample.ts";

export type { Verdict };

export interface VerifyOptions extends SampleOptions {
  /** The CPU cannot run WGSL, so each hook needs a JavaScript function that does the same. */
  hooks?: HookTwins;
}

const integer = v.pipe(v.number(), v.safeInteger());
const twin = v.optional(v.function());
/** `bind` checks these. */
const bindOption = v.optional(v.unknown());

/** A binding has its own input, sizes, offsets and resources. */
const bindingOptionsSchema = v.strictObject({
  hooks: v.optional(v.strictObject({ load: twin, product: twin, store: twin })),
  sample: v.optional(v.pipe(integer, v.minValue(1))),
});

const planOptionsSchema = v.strictObject({
  ...bindingOptionsSchema.entries,
  seed: v.optional(integer),
  batch: bindOption,
  length: bindOption,
  inputOffset: v.optional(v.pipe(integer, v.minValue(0))),
  outputOffset: v.optional(v.pipe(integer, v.minValue(0))),
  resources: bindOption,
});

/**
 * Runs a transform on its device and compares the result with a CPU reference. A plan gets seeded random input and
 * kernel. A binding gets what its input holds now, with its own sizes, offsets and kernel. Either way the result goes
 * to buffers of the check's own: the caller's buffers, kernel and stream history stay as they were.
 */
export async function verify(subject: Plan | Bound, options: VerifyOptions = {}): Promise<Verdict> {
  const plan = (subject as Bound)?.plan ?? subject;
  checkPlan("verify", plan);
  if (plan === subject) parseOptions("verify", planOptionsSchema, options);
  else parseOptions("verify for a binding", bindingOptionsSchema, options);
  const { hooks, ...sampleOptions } = options;
  return judge(await takeSample(subject, sampleOptions), hooks);
}
