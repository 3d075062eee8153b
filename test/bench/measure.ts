/** Times cases on the GPU, beside a copy and the peers, and checks their outputs. */
import { plan } from "../../compiler/api/plan.ts";
import { timeBinding, timeCopy } from "../../compiler/api/timing.ts";
import { judge, type Verdict } from "../../compiler/api/verify/judge.ts";
import { takeSample } from "../../compiler/api/verify/sample.ts";
import { textureSizeOf } from "../../compiler/api/verify/storage.ts";
import { sizeOf } from "../../compiler/reference/index.ts";
import type { Plan } from "../../runtime/plan.ts";
import { awaken } from "./awaken.ts";
import type { Bench } from "./bench.ts";
import { type Case, elementBytes } from "./cases.ts";
import { emptyBuffer, randomBuffer, randomTexture } from "./data.ts";
import { freeJudge, judgeInThread } from "./judges/judges.ts";
import { cell, type Row, ratio } from "./report.ts";

/** Plans whose shaders compile in Dawn's threads while an earlier case is timed. */
const PLANS_AHEAD = 8;
/** The entries of a batch that are compared with the reference: the first, the last and some between. */
const sampleSize = (shape: number[]): number => Math.max(1, Math.min(8, Math.floor(2 ** 18 / sizeOf(shape.slice(1)))));

/** Binds a plan to random data. `owned` receives all that must be destroyed afterwards. */
export async function bindRandom(fft: Plan, { descriptor, resources }: Case, owned: { destroy(): void }[]) {
  const { device, program } = fft;
  const own = (resource) => {
    owned.push(resource);
    return resource;
  };
  function port(side: "input" | "output") {
    const { texture, planar, shape } = program.ports[side];
    if (texture) return own(randomTexture(device, textureSizeOf(shape as number[]), texture.format));
    const make = side === "input" ? randomBuffer : emptyBuffer;
    const plane = () => own(make(device, fft[`${side}Bytes`], program.precision));
    return planar ? { re: plane(), im: plane() } : plane();
  }
  if (descriptor.kernelShape) {
    const bytes = sizeOf(descriptor.kernelShape) * elementBytes(descriptor);
    await fft.setKernel(own(randomBuffer(device, bytes, program.precision)));
  }
  const bound = fft.bind({
    ...(program.ports.input && { input: port("input") }),
    ...(!program.inPlace && { output: port("output") }),
    ...(resources && { resources: resources(device) }),
  });
  await bound.ready;
  return bound;
}

export function recordVerdict(row: Row, { error, tolerance, passed, faults }: Verdict): void {
  row.error = error;
  if (!passed) row.failure = `WRONG: error ${cell(error)}, tolerance ${cell(tolerance)}. ${faults.join(" ")}`;
}

/** Fills in the row. The check that it returns is still running. */
async function measureOne(bench: Bench, each: Case, fft: Plan, row: Row): Promise<{ check?: Promise<Verdict> }> {
  const { device, timing } = bench;
  const warm = { ...timing, warmupMs: 0 };
  const owned = [fft];
  try {
    const bound = await bindRandom(fft, each, owned);
    Object.assign(row, { dispatches: fft.variant.sequence.length, arithmetic: fft.arithmetic });
    if (timing.warmupMs) await awaken(device, bench.mostBytes);
    row.us = await timeBinding(device, bound, timing);
    row.copyUs = await timeCopy(device, sizeOf(each.descriptor.shape) * elementBytes(each.descriptor), warm);
    row.copies = ratio(row.us, row.copyUs);
    const luma = bench.luma ? await import("./peers/luma.ts") : undefined;
    if (luma?.lumaRuns(each.descriptor)) {
      try {
        row.lumaUs = await luma.timeLuma(device, each.descriptor, bound.options, { ...timing, repeats: 5 });
        row.overLuma = ratio(row.lumaUs, row.us);
      } catch (error) {
        row.note = `luma.gl: ${error.message}`;
      }
    }
    if (!bench.verify) return {};
    await freeJudge();
    const sample = await takeSample(bound, { sample: sampleSize(each.descriptor.shape) });
    return { check: each.twins ? judge(sample, each.twins) : judgeInThread(sample) };
  } finally {
    for (const resource of owned) resource.destroy();
  }
}

async function addCufft({ cufft, timing }: Bench, cases: Case[], rows: Row[]): Promise<void> {
  for (const [index, { us, via, error }] of ((await cufft?.(cases, timing)) ?? []).entries()) {
    const row = rows[index];
    Object.assign(row, { cufftUs: us, via, cufftCopies: ratio(us, row.copyUs), speedUp: ratio(us, row.us) });
    if (error) row.note = `cuFFT: ${error.slice(0, 200)}`;
  }
}

/** One row for each case. A case that throws or is wrong has a `failure`, and the others go on. */
export async function measure(bench: Bench, cases: Case[]): Promise<Row[]> {
  const plans: Promise<Plan>[] = [];
  const checks: Promise<void>[] = [];
  const rows: Row[] = [];
  for (const [index, each] of cases.entries()) {
    for (const { descriptor, options } of cases.slice(plans.length, index + PLANS_AHEAD)) {
      plans.push(plan(bench.device, descriptor, { gpu: bench.gpu, ...options }));
      plans.at(-1).catch(() => {});
    }
    const { group, name, target, descriptor } = each;
    const row: Row = { group, name, target, listedCufft: each.cufft, precision: descriptor.precision ?? "f32" };
    const fail = (error: Error) => void Object.assign(row, { failure: String(error).slice(0, 300) });
    rows.push(row);
    try {
      const { check } = await measureOne(bench, each, await plans[index], row);
      if (check) checks.push(check.then((verdict) => recordVerdict(row, verdict), fail));
    } catch (error) {
      fail(error);
    }
    console.error(`${index + 1}/${cases.length} ${name}: ${row.failure ?? `${cell(row.copies)} copies`}`);
  }
  await addCufft(bench, cases, rows);
  await Promise.all(checks);
  return rows;
}
