/** `fftgen run` with a pipeline: from named files, through a plan, to files. */

import { setImmediate } from "node:timers/promises";
import { bytesOf } from "../../../runtime/device/gpu.ts";
import type { PipelinePlan } from "../../../runtime/pipeline-plan.ts";
import type { HostArray } from "../../../runtime/plan.ts";
import type { ValidPipeline } from "../../descriptor/pipeline-schema.ts";
import { refuse } from "../../descriptor/refuse.ts";
import { idOfOutput } from "../../pipeline/computation.ts";
import { preparePipelines } from "../../pipeline/python/prepare.ts";
import { resolvePipeline } from "../../pipeline/resolve.ts";
import { holdsSeveral, openDestinations, outputFormatOf } from "../files/arrays/destinations.ts";
import { openArrays } from "../files/arrays/open-array.ts";
import { readRows, type StoredArray } from "../files/arrays/stored-array.ts";
import { writeAtomically } from "../files/atomic.ts";
import { OpenFiles } from "../files/open-files.ts";
import { floatsIn, readBlock, stored } from "./block-values.ts";
import { cut } from "./blocks.ts";
import { describePipeline, splitBatch } from "./describe-pipeline.ts";
import { deviceOf } from "./device.ts";
import { progressOf, provenanceOf, type RunReport, type RunRequest, resultOf, warningsOf } from "./request.ts";

export interface PipelineRequest extends RunRequest {
  paths: Record<string, string>;
  numbers: Record<string, number>;
  /** All with the name of a variable, or none: then they take the outputs in order, or one archive or table takes all. */
  outs: { name?: string; path: string }[];
}

type Files = Record<string, StoredArray>;
type Rows = { first: number; count: number };

/** The values of the inputs that are constants, or of these rows of the others. */
function valuesOf({ inputs, precision = "f32" }: ValidPipeline, files: Files, constants: boolean, rows?: Rows) {
  const named = Object.entries(files).filter(([name]) => Boolean(inputs[name].constant) === constants);
  const values = named.map(([name, array]): [string, HostArray] => {
    const shape = rows ? array.shape.with(0, rows.count) : array.shape;
    const fill = (out: Float32Array | Float64Array): void => readRows(array, rows ? 1 : 0, rows?.first ?? 0, out);
    return [name, stored(precision, readBlock(precision, inputs[name].complex ?? false, array, { shape, fill }))];
  });
  return Object.fromEntries(values);
}

function outputNamesOf({ outs }: PipelineRequest): string[] | undefined {
  const names = outs.flatMap(({ name }) => name ?? []);
  if (names.length === 0) return undefined;
  if (names.length < outs.length) refuse("--out", "names some outputs but not all. Write each as NAME=FILE.");
  return names;
}

/** The file of each of the results that `names` lists. */
function pathsOf({ outs, outFormat }: PipelineRequest, names: string[]): string[] {
  if (outs.length === names.length) return outs.map(({ path }) => path);
  const [{ path }, other] = outs;
  if (!other && holdsSeveral(outputFormatOf(path, outFormat))) return names.map(() => path);
  return refuse(
    "--out",
    `names ${outs.length} of the pipeline's ${names.length} results. Give one for each, each as NAME=FILE, or one .npz for all.`,
  );
}

async function runOnArrays(request: PipelineRequest, files: Files, open: OpenFiles): Promise<RunReport> {
  const { fields, numbers, outFormat } = request;
  const named = outputNamesOf(request);
  const fixed = describePipeline(fields, files, numbers, named && [...new Set(named)]);
  const names = named ?? Object.keys(fixed.outputs);
  const paths = pathsOf(request, names);
  const whole = resolvePipeline(fixed);
  const inputs = Object.values(files);
  const device = await deviceOf(request, whole, inputs);
  const split = splitBatch(whole, device.blockBytes);
  const descriptor = split?.descriptor ?? fixed;
  const blocks = split ? cut(split.rows, split.rowsPerBlock) : [undefined];
  const written = names.map((name, index) => {
    const array = whole.arrays[idOfOutput(whole, name)];
    return { path: paths[index], result: resultOf(name, array.shape as number[], whole.precision, array) };
  });
  const [provenance, progress] = [provenanceOf(request, inputs), progressOf(request, inputs)];

  return writeAtomically(async (create) => {
    const { sinks, finish } = await openDestinations(written, { provenance, outFormat, files: open, create });
    // A plan on the CPU has the same calls.
    using pipeline = await device.plan<PipelinePlan>(descriptor);
    const constants = valuesOf(descriptor, files, true);
    if (Object.keys(constants).length > 0) await pipeline.setConstants(constants);
    for (const [done, rows] of blocks.entries()) {
      const onProgress = (entries: number, all: number) => progress((done + entries / all) / blocks.length);
      const results = await pipeline.run(valuesOf(descriptor, files, false, rows), { batch: rows?.count, onProgress });
      for (const [index, append] of sinks.entries()) {
        const data = results[names[index]].data as HostArray;
        const isHalf = data.byteLength === 2 * data.length;
        append(bytesOf(isHalf ? floatsIn("f16", data) : data));
      }
      // The CPU never waits, so this is when Ctrl-C is heard.
      await setImmediate();
    }
    return { written, warnings: [...warningsOf(inputs), ...(await finish())] };
  });
}

export async function runOnFiles(request: PipelineRequest): Promise<RunReport> {
  await preparePipelines();
  using open = new OpenFiles();
  const arrays = await openArrays(Object.values(request.paths), open, request.reading);
  const named = Object.keys(request.paths).map((name, index) => [name, arrays[index]]);
  return await runOnArrays(request, Object.fromEntries(named), open);
}
