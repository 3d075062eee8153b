import * as v from "valibot";
import { idsOf, isPipeline } from "../../../runtime/binding/job.ts";
import type { Role } from "../../../runtime/program.ts";
import { parseOptions } from "../../descriptor/options.ts";
import { mapFreeSizes } from "../../math/sizes.ts";
import type { HookTwins } from "../../reference/index.ts";
import { judge, type Verdict } from "./judge.ts";
import { type AnyBound, type AnyPlan, checkPlan } from "./ports.ts";
import { type SampleOptions, takeSample } from "./sample.ts";

export type { Verdict };

export interface VerifyOptions extends SampleOptions {
  /** The CPU cannot run WGSL, so each hook needs a JavaScript function that does the same. */
  hooks?: HookTwins;
}

const integer = v.pipe(v.number(), v.safeInteger());
const offset = v.optional(v.pipe(integer, v.minValue(0)));
const twin = v.optional(v.function());
/** `bind` checks these. */
const bindOption = v.optional(v.unknown());

/** A binding has its own inputs, sizes, offsets and resources. */
function optionsSchemaFor({ program, device }: AnyPlan, isBound: boolean): v.GenericSchema {
  const offsetsOf = (role: Role) =>
    v.optional(v.strictObject(Object.fromEntries(idsOf(program, role).map((id) => [program.ports[id].name, offset]))));
  const placement: v.ObjectEntries = isPipeline(program)
    ? { inputOffsets: offsetsOf("input"), outputOffsets: offsetsOf("output") }
    : { inputOffset: offset, outputOffset: offset, resources: bindOption };
  const twins: v.ObjectEntries = isPipeline(program)
    ? {}
    : { hooks: v.optional(v.strictObject({ load: twin, product: twin, store: twin })) };
  const unbound: v.ObjectEntries = isBound
    ? {}
    : { seed: v.optional(integer), ...mapFreeSizes(() => bindOption), ...(device !== "cpu" && placement) };
  return v.strictObject({ ...twins, sample: v.optional(v.pipe(integer, v.minValue(1))), ...unbound });
}

/**
 * Runs a plan on its device and compares the result with a CPU reference. A plan gets seeded random inputs and
 * constants. A binding gets what its inputs hold now, with its own sizes, offsets and constants. Either way the result
 * goes to buffers of the check's own: the caller's buffers, constants and state stay as they were.
 */
export async function verify(subject: AnyPlan | AnyBound, options: VerifyOptions = {}): Promise<Verdict> {
  const plan = (subject as AnyBound)?.plan ?? subject;
  checkPlan("verify", plan);
  const isBound = plan !== subject;
  parseOptions(isBound ? "verify for a binding" : "verify", optionsSchemaFor(plan, isBound), options);
  const { hooks, ...sampleOptions } = options;
  return judge(await takeSample(subject, sampleOptions), hooks);
}
