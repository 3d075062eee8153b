/** Checks and times one case. It uses parts of the compiler that the package does not export, so it imports the source. */
import { plan, timePlan, verify } from "../../compiler/api/index.ts";
import { adapterName } from "../../compiler/api/timing.ts";
import { type PassTiming, type PassToTime, passesToTime } from "../../compiler/api/tune/calibration.ts";
import { Deadline } from "../../compiler/api/tune/deadline.ts";
import { timingHarnessFor } from "../../compiler/api/tune/harness.ts";
import { type GpuName, gpuOf } from "../../compiler/descriptor/gpu.ts";
import { limitsOf } from "../../compiler/descriptor/target.ts";
import { hostZeroing, type Zeroing } from "../../compiler/descriptor/zeroing.ts";
import { modelOf } from "../../compiler/plan/devices/hosts.ts";
import { seededRandom } from "../../compiler/reference/random.ts";
import { FftError } from "../../runtime/errors.ts";
import type { PlanBase } from "../../runtime/plan.ts";
import type { Case } from "./suite.ts";

const WARMUP_MS = 100;
const ROUNDS = 3;
/** Several times the 100 us to which a browser may round its timestamps. */
const ROUND_MICROSECONDS = 4000;
/** The share of a case's time for rivals that goes to compiling them. */
const COMPILING_SHARE = 0.7;

export interface Host {
  adapter: string;
  gpu: GpuName;
  zeroing: Zeroing;
  timestamps: boolean;
}

export interface Result extends Case {
  /** Why it did not run, or how it was wrong. Such a case is not timed. */
  failure?: string;
  error?: number;
  microseconds?: number;
  copies?: number;
  gigabytesPerSecond?: number;
}

/** What the page saves, and `npm run calibrate:fit` reads. */
export interface Report extends Host {
  format: 1;
  date: string;
  userAgent: string;
  results: Result[];
  timings: PassTiming[];
}

export const hostOf = (device: GPUDevice): Host => ({
  adapter: adapterName(device),
  gpu: gpuOf(device),
  zeroing: hostZeroing(),
  timestamps: device.features.has("timestamp-query"),
});

/** Each pass of the default plan alone, and as many rivals as `seconds` allow. */
async function timePasses(fft: PlanBase, each: Case, microseconds: number, seconds: number): Promise<PassTiming[]> {
  const { gpu, zeroing } = hostOf(fft.device);
  const job = { ...each, limits: limitsOf(fft.device.limits) };
  const deadline = new Deadline(1000 * COMPILING_SHARE * seconds);
  using harness = await timingHarnessFor(fft, {});
  const compiled: PassToTime[] = [];
  try {
    for (const pass of passesToTime(job, modelOf(gpu, zeroing), new Set(), seededRandom(1))) {
      if (!pass.chosen && deadline.left <= 0) break;
      await harness.prepare(pass.program);
      compiled.push(pass);
    }
  } catch (error) {
    // A rival that the driver refuses ends the list, and says nothing about the default plan.
    if (!(error instanceof FftError)) throw error;
  }
  const repeats = Math.min(Math.ceil((ROUND_MICROSECONDS * fft.variant.sequence.length) / microseconds), 1000);
  const timings: PassTiming[] = [];
  for (const { label, program } of compiled) {
    const time = await harness.time(program, { warmupMs: timings.length ? 0 : WARMUP_MS, rounds: ROUNDS, repeats });
    timings.push({ ...label, microseconds: Number(time.toPrecision(4)) });
  }
  return timings;
}

export async function measure(
  device: GPUDevice,
  each: Case,
  rivalSeconds: number,
): Promise<{ result: Result; timings: PassTiming[] }> {
  try {
    using fft = await plan(device, each.descriptor);
    const { passed, error, tolerance, faults } = await verify(fft, { sample: 2 });
    if (!passed) {
      const failure = `Wrong: error ${error.toExponential(1)}, bound ${tolerance.toExponential(0)}. ${faults.join(" ")}`;
      return { result: { ...each, failure }, timings: [] };
    }
    const { microseconds, copies, gigabytesPerSecond } = await timePlan(fft);
    const timings = await timePasses(fft, each, microseconds, rivalSeconds);
    return { result: { ...each, error, microseconds, copies, gigabytesPerSecond }, timings };
  } catch (error) {
    return { result: { ...each, failure: (error as Error).message }, timings: [] };
  }
}
