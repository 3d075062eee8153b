/** Whole pipelines, beside their transforms alone in cuFFT and the same job in PyTorch. */
import { plan } from "../../../compiler/api/plan.ts";
import { timeBinding, timeCopy } from "../../../compiler/api/timing.ts";
import { positiveInputsOf } from "../../../compiler/api/verify/pipeline/positive-inputs.ts";
import { takeSample } from "../../../compiler/api/verify/sample.ts";
import type { PipelineDescriptor } from "../../../compiler/descriptor/pipeline-schema.ts";
import { compile } from "../../../compiler/index.ts";
import { resolvePipeline } from "../../../compiler/pipeline/resolve.ts";
import { sizeOf } from "../../../compiler/reference/index.ts";
import type { BoundPipeline, PipelinePlan } from "../../../runtime/pipeline-plan.ts";
import { awaken } from "../awaken.ts";
import type { Bench, Mode } from "../bench.ts";
import { select } from "../cases.ts";
import { emptyBuffer, randomBuffer } from "../data.ts";
import { freeJudge, judgeInThread } from "../judges/judges.ts";
import { recordVerdict } from "../measure.ts";
import { CHECK_COLUMNS, cell, meanLine, type Row, ratio } from "../report.ts";
import { PIPELINE_JOBS, type PipelineJob } from "./pipeline-jobs.ts";

/** The targets count copies of so many bytes. */
const UNIT_BYTES = 2 ** 28;
/** The reference checks as many entries as hold this many elements of input, and at least the last. */
const CHECKED_ELEMENTS = 2 ** 18;
const MOST_CHECKED_ENTRIES = 8;

const COLUMNS = {
  name: "Job",
  dispatches: "Dispatches",
  desktopDispatches: "On `desktop`",
  allowed: "Allowed",
  us: "us",
  copies: "Copies",
  target: "Target",
  missed: "Missed by",
  cufftCopies: "cuFFT's transforms",
  speedUp: "Speed-up",
  pytorchCopies: "PyTorch",
  overPytorch: "Over PyTorch",
  ...CHECK_COLUMNS,
};

export const descriptorOf = ({ inputs, source }: PipelineJob): PipelineDescriptor => ({
  op: "pipeline",
  inputs,
  source,
  outputs: { y: {} },
});

const firstInputOf = ({ inputs }: PipelineJob) => Object.values(inputs)[0];

/** With a smaller batch, so that the first input has at most so many bytes, or one entry. Listed figures then lapse. */
export function shrinkJob(job: PipelineJob, bytes: number): PipelineJob {
  const { shape, complex } = firstInputOf(job);
  const batch = Math.max(1, Math.floor(bytes / (sizeOf(shape.slice(1)) * (complex ? 8 : 4))));
  if (bytes >= UNIT_BYTES || batch >= shape[0]) return job;
  const inputs = Object.entries(job.inputs).map(([name, input]) => {
    const isBatched = !input.constant && input.shape.length === shape.length;
    return [name, isBatched ? { ...input, shape: input.shape.with(0, batch) } : input];
  });
  return { ...job, inputs: Object.fromEntries(inputs), h100: undefined };
}

async function bindRandom(pipeline: PipelinePlan, owned: { destroy(): void }[]): Promise<BoundPipeline> {
  const { device, program } = pipeline;
  const positive = positiveInputsOf(resolvePipeline(program.descriptor).graphAsWritten);
  const sizes = pipeline.sizes();
  const buffersFor = (role: "inputs" | "constants" | "outputs") =>
    Object.fromEntries(
      Object.entries(sizes[role]).map(([name, { bytes }]) => {
        const noise = { stream: owned.length, positive: positive.has(name) };
        owned.push(role === "outputs" ? emptyBuffer(device, bytes) : randomBuffer(device, bytes, "f32", noise));
        return [name, owned.at(-1)];
      }),
    );
  if (Object.keys(sizes.constants).length > 0) await pipeline.setConstants(buffersFor("constants"));
  return pipeline.bind({ inputs: buffersFor("inputs"), outputs: buffersFor("outputs") });
}

/** Fills in the row. The check that it returns is still running. */
async function measureJob(bench: Bench, job: PipelineJob, pipeline: PipelinePlan, row: Row) {
  const { device, timing } = bench;
  const owned = [pipeline];
  try {
    row.dispatches = pipeline.variant.sequence.length;
    row.desktopDispatches = compile(descriptorOf(job), { target: "desktop" }).variants[0].sequence.length;
    const bound = await bindRandom(pipeline, owned);
    if (timing.warmupMs) await awaken(device, bench.mostBytes);
    row.us = await timeBinding(device, bound, timing);
    row.copyUs = await timeCopy(device, Math.min(UNIT_BYTES, bench.mostBytes), { ...timing, warmupMs: 0 });
    row.copies = ratio(row.us, row.copyUs);
    if (!bench.verify) return {};
    await freeJudge();
    const entries = Math.floor(CHECKED_ELEMENTS / sizeOf(firstInputOf(job).shape.slice(1)));
    const sample = Math.max(1, Math.min(MOST_CHECKED_ENTRIES, entries));
    return { check: judgeInThread(await takeSample(bound, { sample })) };
  } finally {
    for (const resource of owned) resource.destroy();
  }
}

async function addPeers({ cufft, timing }: Bench, jobs: PipelineJob[], rows: Row[]): Promise<void> {
  for (const [index, { us, pytorchUs, error }] of ((await cufft?.(jobs, timing)) ?? []).entries()) {
    const row = rows[index];
    Object.assign(row, { cufftUs: us, cufftCopies: ratio(us, row.copyUs), speedUp: ratio(us, row.us) });
    Object.assign(row, {
      pytorchUs,
      pytorchCopies: ratio(pytorchUs, row.copyUs),
      overPytorch: ratio(pytorchUs, row.us),
    });
    if (error) row.note = `Peers: ${error.slice(0, 200)}`;
  }
}

function summaryOf(rows: Row[]): string[] {
  const aimed = rows.filter((row) => row.target);
  const met = aimed.filter((row) => row.overTarget <= 1 && !row.failure);
  const limited = rows.filter((row) => row.allowed);
  const within = limited.filter((row) => row.desktopDispatches <= row.allowed);
  const groups = [...new Set(rows.map((row) => row.group))];
  const byGroup = (label: string, key: string): string[] =>
    groups.flatMap((group) =>
      meanLine(
        `${label}, ${group}`,
        rows.filter((row) => row.group === group),
        key,
      ),
    );
  return [
    ...(aimed.length > 0 ? [`${met.length} of ${aimed.length} jobs meet their target, which is set for an H100`] : []),
    ...(limited.length > 0 ? [`${within.length} of ${limited.length} jobs are within their dispatches`] : []),
    ...meanLine("Time over target", rows, "overTarget"),
    ...byGroup("Speed over cuFFT's transforms alone", "speedUp"),
    ...byGroup("Speed over PyTorch", "overPytorch"),
    ...meanLine("Speed over cuFFT's listed H100 figures (not timed in this run)", rows, "overListed"),
  ];
}

export const pipelines: Mode = async (bench) => {
  const chosen = select(PIPELINE_JOBS, { ...bench.selection, descriptor: [] }) as PipelineJob[];
  const jobs = chosen.map((job) => shrinkJob(job, bench.mostBytes));
  // The driver compiles all the shaders in its own threads, before anything is timed.
  const plans = await Promise.allSettled(jobs.map((job) => plan(bench.device, descriptorOf(job), { gpu: bench.gpu })));
  const checks: Promise<void>[] = [];
  const rows: Row[] = [];
  for (const [index, job] of jobs.entries()) {
    const { group, name, dispatches: allowed, h100 } = job;
    const row: Row = { group, name, allowed, target: h100?.target };
    const fail = (error: Error) => void Object.assign(row, { failure: String(error).slice(0, 300) });
    rows.push(row);
    try {
      const planned = plans[index];
      if (planned.status === "rejected") throw planned.reason;
      const { check } = await measureJob(bench, job, planned.value, row);
      if (check) checks.push(check.then((verdict) => recordVerdict(row, verdict), fail));
    } catch (error) {
      fail(error);
    }
    row.overTarget = ratio(row.copies, row.target);
    if (row.overTarget > 1) row.missed = `${(100 * (row.overTarget - 1)).toFixed(1)}%`;
    if (!bench.cufft) row.overListed = ratio(h100?.cufft, row.copies);
    console.error(`${index + 1}/${jobs.length} ${name}: ${row.failure ?? `${cell(row.copies)} copies`}`);
  }
  await addPeers(bench, jobs, rows);
  await Promise.all(checks);
  const mib = Math.min(UNIT_BYTES, bench.mostBytes) / 2 ** 20;
  return { title: `Pipelines, in copies of ${mib} MiB`, columns: COLUMNS, rows, summary: summaryOf(rows) };
};
