/** Reads the reports that visitors save from the site's benchmark page. */
import { readFileSync } from "node:fs";
import { median } from "d3-array";
import * as v from "valibot";
import { GPU_NAMES, type GpuName } from "../../../compiler/descriptor/gpu.ts";
import { modelOf } from "../../../compiler/plan/devices/hosts.ts";
import { DEVICE_MODELS } from "../../../compiler/plan/devices/index.ts";
import type { DeviceModel } from "../../../compiler/recipe/device-model.ts";
import { type TimedJob, timedJobs } from "./samples.ts";

const positive = v.pipe(v.number(), v.finite(), v.gtValue(0));
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(1));

/** The compiler checks the descriptors, and tilings that it cannot build are left out. */
const reportSchema = v.object({
  format: v.literal(1),
  gpu: v.picklist(GPU_NAMES),
  zeroing: v.picklist(["parallel", "serial"]),
  results: v.array(v.object({ copies: v.optional(positive), gigabytesPerSecond: v.optional(positive) })),
  timings: v.array(
    v.object({
      job: v.object({ name: v.string(), descriptor: v.looseObject({}), limits: v.record(v.string(), count) }),
      plan: v.array(v.unknown()),
      place: v.number(),
      tiling: v.looseObject({
        stages: v.array(v.looseObject({ radices: v.array(count) })),
        threadsPerLine: count,
        linesPerTile: count,
      }),
      microseconds: positive,
    }),
  ),
});

type Report = v.InferOutput<typeof reportSchema>;

function readReport(path: string): Report {
  try {
    return v.parse(reportSchema, JSON.parse(readFileSync(path, "utf8")));
  } catch (error) {
    const field = v.isValiError(error) ? `${v.getDotPath(error.issues[0])}: ` : "";
    throw new Error(`${path} is no report of the benchmark page. ${field}${error.message}`);
  }
}

/**
 * A family's GPUs differ several times in size, and only ratios steer a choice. So a report's times are scaled to a GPU
 * that copies as fast as the model's.
 */
function scaleOf({ results }: Report, { memory, multiprocessors, clocksPerMicrosecond }: DeviceModel): number {
  const gigabytesPerSecond = median(results, ({ copies, gigabytesPerSecond }) => copies * gigabytesPerSecond);
  return (1000 * gigabytesPerSecond) / (memory.bytesPerClock * multiprocessors * clocksPerMicrosecond);
}

/** `named` overrules the reports, for a browser that hides its GPU. */
export function jobsOfReports(paths: string[], named?: GpuName): { gpu: GpuName; jobs: TimedJob[] } {
  const reports = paths.map(readReport);
  const [gpu, ...others] = new Set(reports.map((report) => named ?? report.gpu));
  if (others.length > 0) throw new Error(`These reports are of ${gpu} and ${others[0]}. Fit one family at a time.`);
  const jobs = reports.flatMap((report) => {
    const model = { ...modelOf(gpu, report.zeroing), weights: DEVICE_MODELS[gpu].weights };
    const scale = scaleOf(report, model);
    const scaled = report.timings.map((timing) => ({ ...timing, microseconds: scale * timing.microseconds, run: 1 }));
    return Number.isFinite(scale) ? timedJobs(scaled, model) : [];
  });
  if (!jobs.some(({ plans }) => plans.flat(2).length > 0))
    throw new Error("These reports time no pass that the planner can build.");
  return { gpu, jobs };
}
