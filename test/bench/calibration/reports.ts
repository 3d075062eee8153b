/** Reads the reports that visitors save from the site's benchmark page. */
import { readFileSync } from "node:fs";
import { median } from "d3-array";
import * as v from "valibot";
import { GPU_NAMES, type GpuName } from "../../../compiler/descriptor/gpu.ts";
import { timeOf } from "../../../compiler/plan/cost/time.ts";
import { modelOf } from "../../../compiler/plan/devices/hosts.ts";
import { DEVICE_MODELS } from "../../../compiler/plan/devices/index.ts";
import { type TimedJob, timedJobs } from "./samples.ts";

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(1));

/** The compiler checks the descriptors, and tilings that it cannot build are left out. */
const reportSchema = v.object({
  format: v.literal(1),
  gpu: v.picklist(GPU_NAMES),
  zeroing: v.picklist(["parallel", "serial"]),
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
      microseconds: v.pipe(v.number(), v.finite(), v.gtValue(0)),
    }),
  ),
});

function readReport(path: string): v.InferOutput<typeof reportSchema> {
  try {
    return v.parse(reportSchema, JSON.parse(readFileSync(path, "utf8")));
  } catch (error) {
    const field = v.isValiError(error) ? `${v.getDotPath(error.issues[0])}: ` : "";
    throw new Error(`${path} is no report of the benchmark page. ${field}${error.message}`);
  }
}

/** A family's GPUs differ several times in size, and only ratios steer a choice. So each report is put on the model's scale. */
function scaledToModel(jobs: TimedJob[]): TimedJob[] {
  const samples = jobs.flatMap(({ plans, model }) => plans.flat(2).map((sample) => ({ sample, model })));
  const scale = median(samples, ({ sample, model }) => timeOf(sample.counts, model) / sample.microseconds);
  for (const { sample } of samples) sample.microseconds *= scale;
  return jobs;
}

/** `named` overrules the reports, for a browser that hides its GPU. */
export function jobsOfReports(paths: string[], named?: GpuName): { gpu: GpuName; jobs: TimedJob[] } {
  const reports = paths.map(readReport);
  const [gpu, ...others] = new Set(reports.map((report) => named ?? report.gpu));
  if (others.length > 0) throw new Error(`These reports are of ${gpu} and ${others[0]}. Fit one family at a time.`);
  const jobs = reports.flatMap(({ timings, zeroing }) => {
    const model = { ...modelOf(gpu, zeroing), weights: DEVICE_MODELS[gpu].weights };
    const ofOneRun = timings.map((timing) => ({ ...timing, run: 1 }));
    return scaledToModel(timedJobs(ofOneRun, model));
  });
  if (!jobs.some(({ plans }) => plans.flat(2).length > 0))
    throw new Error("These reports time no pass that the planner can build.");
  return { gpu, jobs };
}
