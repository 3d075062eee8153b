/** Times other recipes than the cost model's on a device: first each pass alone, then the best plans whole. */
import { DeviceError, LimitError } from "../../../runtime/errors.ts";
import type { LoadOptions } from "../../../runtime/plan.ts";
import type { Program, Variant } from "../../../runtime/program.ts";
import { type GpuName, gpuOf } from "../../descriptor/gpu.ts";
import type { AnyDescriptor } from "../../descriptor/pipeline-schema.ts";
import { limitsOf, type Target } from "../../descriptor/target.ts";
import { computationOf } from "../../pipeline/index.ts";
import { DEVICE_MODELS } from "../../plan/devices/index.ts";
import { Planner } from "../../plan/planner.ts";
import type { Recipe } from "../../plan/recipe.ts";
import type { CostedPass } from "../../plan/tiles/space.ts";
import { supportOf } from "../../program/support.ts";
import { entryOf, type TuningEntry } from "../../program/tuning/entry.ts";
import { writeVariant } from "../../program/variant.ts";
import { limitsBeside } from "../../wgsl/hooks/limits.ts";
import { plan } from "../plan.ts";
import type { TimeOptions } from "../time-plan.ts";
import { adapterName, median } from "../timing.ts";
import { dummyOf, timingHarnessFor } from "./harness.ts";
import { type Contest, Search } from "./search.ts";

/** So many shaders are compiled, a few at once, and then timed in one go, on a GPU that stays warm. */
const BATCH = 16;
const COMPILERS = 4;
const FINALISTS = 3;
const FINAL_ROUNDS = 5;
/** The part of the budget after which nothing more is compiled. The rest is for timing. */
const COMPILING_SHARE = 0.8;
/** A smaller gain over the default is within the noise of a timing. */
const LEAST_GAIN = 1.005;
const ROUND_MICROSECONDS = 1500;

export interface TuneOptions extends TimeOptions, LoadOptions {
  target?: Target;
  gpu?: GpuName;
  /** The budget for the search. The default plan and the finalists are timed however long that takes. */
  seconds: number;
  warmupMs?: number;
  /** Wraps each use of the GPU, so that several tuners can take turns on one. */
  exclusively?<Result>(work: () => Promise<Result>): Promise<Result>;
}

/** The fastest recipe that was found. It is not yet verified: candidates are timed without their tables. */
export async function tune(
  device: GPUDevice,
  descriptor: AnyDescriptor,
  options: TuneOptions,
): Promise<{ entry: TuningEntry & Required<Pick<TuningEntry, "measured">>; candidates: number }> {
  const { target, gpu = gpuOf(device), arithmetic, warmupMs, exclusively = (work) => work() } = options;
  const start = performance.now();
  const spent = (): number => (performance.now() - start) / (1000 * options.seconds);
  const limits = limitsOf(target ?? device.limits);
  using standard = await plan(device, descriptor, { target: limits, gpu, arithmetic });
  const computation = computationOf(descriptor);
  const support = supportOf(computation);
  const left = limitsBeside(support.hooks, limits);
  const planner = new Planner(computation, left, { device: DEVICE_MODELS[gpu] });
  const variantOf = (recipe: Recipe): Variant => writeVariant(computation, recipe, left, support).variant;
  const reference = dummyOf(standard.program, standard.variant);
  using harness = await exclusively(() => timingHarnessFor(standard, options));
  const roughly = await exclusively(() => harness.time(reference, { warmupMs: 0, rounds: 1, repeats: 2 }));
  const repeats = Math.min(Math.ceil(ROUND_MICROSECONDS / Math.max(roughly, 1)), 200);

  /** Times each in turn, `turns` times over, so that a drifting clock favours none. */
  async function race(programs: Program[], turns: number): Promise<number[]> {
    await harness.prepare(reference);
    return exclusively(async () => {
      await harness.time(reference, { warmupMs, rounds: 1, repeats });
      const times: number[][] = programs.map(() => []);
      for (let turn = 0; turn < turns; turn++)
        for (const [place, program] of programs.entries()) {
          if (turns === 1 && spent() > 1) break;
          times[place].push(await harness.time(program, { warmupMs: 0, rounds: 3, repeats }));
        }
      return times.map(median);
    });
  }

  const alone = new Map<CostedPass, Program>();
  /** A pass that the target or the driver refuses is out of the contest. */
  async function enter({ candidate, place, favourites }: Contest, tiled: CostedPass): Promise<void> {
    try {
      const variant = variantOf(planner.recipe(candidate, favourites.with(place, tiled)));
      const program = dummyOf(standard.program, variant, [variant.dispatches[place]]);
      await harness.prepare(program);
      alone.set(tiled, program);
    } catch (error) {
      if (!(error instanceof LimitError || error instanceof DeviceError)) throw error;
    }
  }

  const search = new Search(planner);
  let candidates = 0;
  for (let batch = search.next(BATCH); batch.length > 0 && spent() < COMPILING_SHARE; batch = search.next(BATCH)) {
    const queue = batch.values();
    const compiler = async (): Promise<void> => {
      for (const { contest, tiled } of queue) if (spent() < COMPILING_SHARE) await enter(contest, tiled);
    };
    await Promise.all(Array.from({ length: COMPILERS }, compiler));
    // Each leader runs again beside its challengers, and before them.
    const defenders = [...new Set(batch.map(({ contest }) => contest))].flatMap((contest) =>
      contest.leader ? [{ contest, tiled: contest.leader.tiled }] : [],
    );
    const runners = [...defenders, ...batch].filter(({ tiled }) => alone.has(tiled));
    const times = await race(
      runners.map(({ tiled }) => alone.get(tiled) as Program),
      1,
    );
    for (const [place, { contest, tiled }] of runners.entries()) {
      const [microseconds, { leader }] = [times[place], contest];
      if (Number.isNaN(microseconds)) continue;
      if (tiled !== leader?.tiled) candidates++;
      if (!leader || tiled === leader.tiled || microseconds < leader.microseconds)
        contest.leader = { tiled, microseconds };
    }
  }

  const usual = planner.best();
  const rivals = search
    .leaders(FINALISTS)
    .map(({ candidate, passes }) => planner.recipe(candidate, passes))
    .filter(({ passes }) => JSON.stringify(passes) !== JSON.stringify(usual.passes));
  const finalists = rivals.map((recipe) => dummyOf(standard.program, variantOf(recipe)));
  await Promise.all(finalists.map(harness.prepare));
  const [defaultMicroseconds, ...times] = await race([reference, ...finalists], FINAL_ROUNDS);
  const least = Math.min(...times);
  const [winner, microseconds] =
    least * LEAST_GAIN < defaultMicroseconds ? [rivals[times.indexOf(least)], least] : [usual, defaultMicroseconds];
  const rounded = (time: number): number => Number(time.toPrecision(4));
  const measured = {
    adapter: adapterName(device),
    microseconds: rounded(microseconds),
    defaultMicroseconds: rounded(defaultMicroseconds),
  };
  const entry = entryOf({ descriptor: computation.descriptor, limits, measured }, winner);
  return { entry: { ...entry, measured }, candidates };
}
