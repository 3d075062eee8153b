/** Times other recipes than the cost model's on a device: first each pass alone, then the best plans whole. */
import { DeviceError, LimitError } from "../../../runtime/errors.ts";
import type { PlanBase } from "../../../runtime/plan.ts";
import type { Program, Variant } from "../../../runtime/program.ts";
import { type GpuName, gpuOf } from "../../descriptor/gpu.ts";
import { limitsOf, type Target } from "../../descriptor/target.ts";
import { hostZeroing, type Zeroing } from "../../descriptor/zeroing.ts";
import { computationOf } from "../../pipeline/index.ts";
import { modelOf } from "../../plan/devices/hosts.ts";
import type { Recipe } from "../../plan/recipe.ts";
import type { TiledPass } from "../../plan/tiles/space.ts";
import { fittingPlan } from "../../program/fitting.ts";
import { supportOf } from "../../program/support.ts";
import { entryOf, type TuningEntry } from "../../program/tuning/entry.ts";
import { writeVariant } from "../../program/variant.ts";
import { limitsBeside } from "../../wgsl/hooks/limits.ts";
import type { TimeOptions } from "../time-plan.ts";
import { adapterName, median } from "../timing.ts";
import { Deadline, withDuration } from "./deadline.ts";
import { dummyOf, timingHarnessFor } from "./harness.ts";
import { type Contest, Search } from "./search.ts";

/** Shaders are compiled in batches of this size, `COMPILERS` at once, and then timed in one go on a warm GPU. */
const BATCH = 16;
const COMPILERS = 4;
const FINALISTS = 3;
const FINAL_TURNS = 5;
/** The shares of the budget that the finals and each warm-up should keep to. */
const FINALS_SHARE = 0.3;
const WARMUP_SHARE = 0.04;
/** Kept for writing the finalists, and for a machine that gets busier. */
const SPARE_SHARE = 0.1;
const LONGEST_WARMUP_MS = 250;
/** Each timing is expected to take up to this many times as long as those so far. */
const TIMING_MARGIN = 1.25;
/** A smaller gain over the default is within the noise of a timing. */
const LEAST_GAIN = 1.005;
/** Long beside the 100 us to which a browser may round timestamps. */
const ROUND_MICROSECONDS = 3000;
const MOST_REPEATS = 1000;

export interface TuneOptions extends TimeOptions {
  /** What the default plan was made for. */
  target?: Target;
  gpu?: GpuName;
  zeroing?: Zeroing;
  /** The budget. It is overrun only where the GPU slows down, or where it is too short to time the default plan. */
  seconds: number;
  /** Ends the work at its next step, with the signal's reason. */
  signal?: AbortSignal;
  warmupMs?: number;
  /** Wraps each use of the GPU, so that several tuners can take turns on one. */
  exclusively?<Result>(work: () => Promise<Result>): Promise<Result>;
}

export interface Tuned {
  entry: TuningEntry & Required<Pick<TuningEntry, "measured">>;
  /** Whether it is another recipe than the default. */
  changed: boolean;
  /** The passes that were timed. */
  candidates: number;
}

/**
 * The place of the fastest rival that beat the default in every turn, or -1. By chance alone, one that is no faster does
 * that at most once in 2^turns times.
 */
export function clearWinner(ofDefault: number[], ofRivals: number[][]): number {
  const isClear = (times: number[]): boolean =>
    times.every((time, turn) => time < ofDefault[turn]) && median(times) * LEAST_GAIN < median(ofDefault);
  const [fastest] = ofRivals.filter(isClear).sort((a, b) => median(a) - median(b));
  return ofRivals.indexOf(fastest);
}

/** The fastest recipe that was found. It is not yet checked: candidates are timed without their tables. */
export async function tune(standard: PlanBase, options: TuneOptions): Promise<Tuned> {
  const { device, program } = standard;
  const { target, gpu = gpuOf(device), zeroing = hostZeroing(), signal, exclusively = (work) => work() } = options;
  const budget = 1000 * options.seconds;
  const deadline = new Deadline(budget);
  const { warmupMs = Math.min(LONGEST_WARMUP_MS, WARMUP_SHARE * budget) } = options;
  const limits = limitsOf(target ?? device.limits);
  const computation = computationOf(program.descriptor);
  const support = supportOf(computation);
  const ownLimits = limitsBeside(support.hooks, limits);
  const { planner, recipe: usual } = fittingPlan(computation, ownLimits, modelOf(gpu, zeroing), support);
  const variantOf = (recipe: Recipe): Variant => writeVariant(computation, recipe, ownLimits, support).variant;
  const reference = dummyOf(program, standard.variant);
  using harness = await exclusively(() => timingHarnessFor(standard, options, signal));
  const roughly = await exclusively(() => harness.time(reference, { warmupMs: 0, rounds: 1, repeats: 1 }));
  const repeats = Math.min(Math.ceil(ROUND_MICROSECONDS / Math.max(roughly, 1)), MOST_REPEATS);
  const durations: number[] = [];
  async function timeOnce(runner: Program): Promise<number> {
    const [time, duration] = await withDuration(() => harness.time(runner, { warmupMs: 0, rounds: 3, repeats }));
    durations.push(duration);
    return time;
  }
  const firstTime = await exclusively(() => timeOnce(reference));
  /** What the next timing is expected to take at most. */
  const timingMs = (): number => (TIMING_MARGIN * durations.reduce((a, b) => a + b)) / durations.length;
  const affordable = Math.floor((FINALS_SHARE * budget) / (FINAL_TURNS * timingMs())) - 1;
  const finalistCount = Math.min(Math.max(affordable, 1), FINALISTS);
  const searchEnd = (): Deadline =>
    deadline.earlier(SPARE_SHARE * budget + warmupMs + FINAL_TURNS * (finalistCount + 1) * timingMs());

  /** Times each in turn, `turns` times over, so that a drifting clock favours none. Those that come too late get no time. */
  async function race(runners: Program[], turns: number, end?: () => Deadline): Promise<number[][]> {
    await harness.prepare(reference);
    return exclusively(async () => {
      await harness.time(reference, { warmupMs, rounds: 1, repeats });
      const times: number[][] = runners.map(() => []);
      for (let turn = 0; turn < turns; turn++)
        for (const [place, runner] of runners.entries())
          if (!end || end().left > timingMs()) times[place].push(await timeOnce(runner));
      return times;
    });
  }

  const alone = new Map<TiledPass, Program>();
  /** A pass that the target or the driver refuses is out of the contest. */
  async function enter({ candidate, place, favourites }: Contest, tiled: TiledPass): Promise<void> {
    try {
      const variant = variantOf(planner.recipe(candidate, favourites.with(place, tiled)));
      const runner = dummyOf(program, variant, [variant.dispatches[place]]);
      await harness.prepare(runner);
      alone.set(tiled, runner);
    } catch (error) {
      if (!(error instanceof LimitError || error instanceof DeviceError)) throw error;
    }
  }

  let candidates = 0;
  async function runBatch(batch: ReturnType<Search["next"]>, compiledBy: Deadline): Promise<void> {
    const queue = batch.values();
    const compiler = async (): Promise<void> => {
      for (const { contest, tiled } of queue) if (compiledBy.left > 0) await enter(contest, tiled);
    };
    await compiledBy.waitFor(Promise.all(Array.from({ length: COMPILERS }, compiler)));
    // Each leader runs again beside its challengers, and before them.
    const defenders = [...new Set(batch.map(({ contest }) => contest))].flatMap((contest) =>
      contest.leader ? [{ contest, tiled: contest.leader.tiled }] : [],
    );
    const runners = [...defenders, ...batch].filter(({ tiled }) => alone.has(tiled));
    const programs = runners.map(({ tiled }) => alone.get(tiled) as Program);
    const times = await race(programs, 1, searchEnd);
    for (const [place, { contest, tiled }] of runners.entries()) {
      const [[microseconds], { leader }] = [times[place], contest];
      if (microseconds === undefined) continue;
      if (tiled !== leader?.tiled) candidates++;
      if (!leader || tiled === leader.tiled || microseconds < leader.microseconds)
        contest.leader = { tiled, microseconds };
    }
  }

  const search = new Search(planner);
  for (;;) {
    // At least half of the time that is left goes to compiling.
    const size = Math.min(BATCH, Math.floor((searchEnd().left - warmupMs) / (2 * timingMs())));
    const batch = size > 0 ? search.next(size) : [];
    if (batch.length === 0) break;
    await runBatch(batch, searchEnd().earlier(warmupMs + size * timingMs()));
  }

  const rivals = search
    .leaders(finalistCount + 1)
    .map(({ candidate, passes }) => planner.recipe(candidate, passes))
    .filter(({ passes }) => JSON.stringify(passes) !== JSON.stringify(usual.passes))
    .slice(0, finalistCount);
  const finalists = rivals.map((recipe) => dummyOf(program, variantOf(recipe)));
  await Promise.all(finalists.map(harness.prepare));
  const [ofDefault, ...ofRivals] =
    rivals.length > 0 ? await race([reference, ...finalists], FINAL_TURNS) : [[firstTime]];
  const winner = clearWinner(ofDefault, ofRivals);
  const rounded = (times: number[]): number => Number(median(times).toPrecision(4));
  const measured = {
    adapter: adapterName(device),
    microseconds: rounded(ofRivals[winner] ?? ofDefault),
    defaultMicroseconds: rounded(ofDefault),
  };
  const entry = entryOf({ descriptor: computation.descriptor, limits, measured }, rivals[winner] ?? usual);
  return { entry: { ...entry, measured }, changed: winner >= 0, candidates };
}
