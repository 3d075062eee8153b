/** `plan()` with `tune`. Import this file dynamically, so that only a page that tunes loads the tuner. */
import * as v from "valibot";
import { DeviceError } from "../../../runtime/errors.ts";
import type { PlanBase } from "../../../runtime/plan.ts";
import type { GpuName } from "../../descriptor/gpu.ts";
import { parseArgument } from "../../descriptor/options.ts";
import { isPipeline } from "../../descriptor/pipeline-schema.ts";
import { refuse } from "../../descriptor/refuse.ts";
import { fits, limitsOf, type Target } from "../../descriptor/target.ts";
import type { Zeroing } from "../../descriptor/zeroing.ts";
import { mapFreeSizes } from "../../math/sizes.ts";
import { preparePipelines } from "../../pipeline/python/prepare.ts";
import { checkTuning, entriesLike, type Tuning, withEntry, withoutEntry } from "../../program/tuning/tuning.ts";
import type { TuneBudget, WithTuning } from "../plan-types.ts";
import { defaultSizes } from "../time-plan.ts";
import { adapterName } from "../timing.ts";
import { Deadline, withDuration } from "./deadline.ts";
import { agree, fingerprintOf } from "./fingerprint.ts";
import { type TuneOptions, tune } from "./index.ts";

/** Loading and checking the winner may take this many times as long as checking the default plan did. */
const CHECK_MARGIN = 1.5;

/** `bind` checks the sizes and the resources. */
const budgetSchema = v.strictObject({
  seconds: v.pipe(v.number(), v.finite(), v.gtValue(0)),
  ...mapFreeSizes(() => v.optional(v.unknown())),
  resources: v.optional(v.unknown()),
});

export interface TuneRequest {
  device: GPUDevice;
  descriptor: Record<string, unknown>;
  budget: unknown;
  /** When `plan` was called. */
  start: number;
  targets: Target[];
  families: GpuName[];
  zeroing: Zeroing;
  tuning?: Tuning;
  planWith(tuning?: Tuning): Promise<PlanBase>;
}

type Outcome = { plan: PlanBase; tuning: Tuning } | undefined;

/** Nothing, if no rival was timed or the winner is wrong. It destroys a plan that comes after the signal. */
async function search(
  standard: PlanBase,
  { planWith, tuning: earlier }: TuneRequest,
  options: Omit<TuneOptions, "seconds">,
  deadline: Deadline,
): Promise<Outcome> {
  const [expected, checkMs] = await withDuration(() => fingerprintOf(standard, options));
  const seconds = deadline.earlier(CHECK_MARGIN * checkMs).left / 1000;
  if (seconds <= 0) return undefined;
  const { entry, changed, candidates } = await tune(standard, { ...options, seconds });
  const tuning = withEntry(earlier, entry);
  if (!changed) return candidates > 1 ? { plan: standard, tuning } : undefined;
  const plan = await planWith(tuning);
  let isKept = false;
  try {
    options.signal?.throwIfAborted();
    isKept = agree(standard, await fingerprintOf(plan, options), expected) && !options.signal?.aborted;
    return isKept ? { plan, tuning } : undefined;
  } finally {
    if (!isKept) plan.destroy();
  }
}

export async function tunedPlan(request: TuneRequest): Promise<PlanBase & WithTuning> {
  const { device, descriptor, targets, families, zeroing, tuning, planWith } = request;
  const { seconds, ...job } = parseArgument("tune", budgetSchema, request.budget) as TuneBudget;
  if (isPipeline(descriptor)) await preparePipelines();
  const deadline = new Deadline(1000 * seconds).earlier(performance.now() - request.start);
  if (targets.length !== 1 || families.length !== 1)
    refuse("tune", "searches for one target and one family of GPUs. Name one of each, or leave them out.");
  const [limits, [gpu]] = [limitsOf(targets[0]), families];
  if (!fits(limits, device.limits))
    refuse("tune", "cannot time plans for a target that exceeds this device's limits. Leave out `target`.");
  const header = { descriptor, limits, gpu };
  const stored = tuning === undefined ? [] : entriesLike(checkTuning(tuning), header);
  if (tuning && stored.some(({ measured }) => measured?.adapter === adapterName(device)))
    return Object.assign(await planWith(tuning), { tuning });

  const untuned = withoutEntry(tuning, header);
  const standard = await planWith();
  const stop = new AbortController();
  let outcome: Outcome;
  try {
    const options = { ...job, ...defaultSizes(standard, job), target: limits, gpu, zeroing, signal: stop.signal };
    if (deadline.left > 0) outcome = await deadline.waitFor(search(standard, request, options, deadline));
  } catch (error) {
    // A GPU that has no memory for the search can still run the default plan.
    if (!(error instanceof DeviceError)) {
      standard.destroy();
      throw error;
    }
  } finally {
    stop.abort();
  }
  if (outcome && outcome.plan !== standard) standard.destroy();
  return Object.assign(outcome?.plan ?? standard, { tuning: outcome?.tuning ?? untuned });
}
