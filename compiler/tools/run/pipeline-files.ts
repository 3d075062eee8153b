/** `fftgen run` with a pipeline: from named files, through the GPU, to files. */
import { Float16Array } from "@petamoriken/float16";
import { bytesOf } from "../../../runtime/device/gpu.ts";
import type { PipelinePlan } from "../../../runtime/pipeline-plan.ts";
import type { HostArray } from "../../../runtime/plan.ts";
import { plan } from "../../api/plan.ts";
import type { ValidPipeline } from "../../descriptor/pipeline-schema.ts";
import { refuse } from "../../descriptor/refuse.ts";
import { idOfOutput } from "../../pipeline/computation.ts";
import { preparePipelines } from "../../pipeline/python/prepare.ts";
import { resolvePipeline } from "../../pipeline/resolve.ts";
import { npyHeader } from "../files/arrays/npy.ts";
import { openArray } from "../files/arrays/open-array.ts";
import { readRows, type StoredArray } from "../files/arrays/stored-array.ts";
import { writeAtomically } from "../files/atomic.ts";
import { npyTypeOf, readBlock, stored } from "./block-values.ts";
import { BLOCK_BYTES, cut } from "./blocks.ts";
import { describePipeline, splitBatch } from "./describe-pipeline.ts";

export interface PipelineRequest {
  /** The descriptor, less what the files give. */
  fields: Record<string, unknown>;
  paths: Record<string, string>;
  numbers: Record<string, number>;
  /** All with the name of a variable, or none: then they take the outputs in order. */
  outs: { name?: string; path: string }[];
  blockBytes?: number;
  /** Not called for a mistake that shows in the source or the files. */
  openDevice(): Promise<GPUDevice>;
  progress?(fraction: number): void;
}

export interface WrittenFile {
  path: string;
  shape: number[];
  dtype: string;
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

async function runOnArrays(request: PipelineRequest, files: Files): Promise<WrittenFile[]> {
  const { fields, numbers, outs, blockBytes = BLOCK_BYTES } = request;
  const named = outputNamesOf(request);
  const fixed = describePipeline(fields, files, numbers, named);
  const names = named ?? Object.keys(fixed.outputs);
  if (names.length !== outs.length) {
    refuse(
      "--out",
      `names ${outs.length} of the pipeline's ${names.length} results. Give one for each, or each as NAME=FILE.`,
    );
  }
  const whole = resolvePipeline(fixed);
  const split = splitBatch(whole, blockBytes);
  const descriptor = split?.descriptor ?? fixed;
  const blocks = split ? cut(split.rows, split.rowsPerBlock) : [undefined];

  return writeAtomically(async (create) => {
    const targets = outs.map(({ path }, index) => {
      const array = whole.arrays[idOfOutput(whole, names[index])];
      const [shape, { descr, dtype }] = [array.shape as number[], npyTypeOf(whole.precision, array)];
      const append = create(path);
      append(npyHeader(descr, shape));
      return { name: array.name, append, written: { path, shape, dtype } };
    });
    using pipeline: PipelinePlan = await plan(await request.openDevice(), descriptor);
    const constants = valuesOf(descriptor, files, true);
    if (Object.keys(constants).length > 0) await pipeline.setConstants(constants);
    for (const [done, rows] of blocks.entries()) {
      const onProgress = (entries: number, all: number) => request.progress?.((done + entries / all) / blocks.length);
      const results = await pipeline.run(valuesOf(descriptor, files, false, rows), { batch: rows?.count, onProgress });
      for (const { name, append } of targets) {
        const data = results[name].data as HostArray;
        const isHalf = data.byteLength === 2 * data.length;
        append(bytesOf(isHalf ? Float32Array.from(new Float16Array(data.buffer, data.byteOffset, data.length)) : data));
      }
    }
    return targets.map(({ written }) => written);
  });
}

export async function runOnFiles(request: PipelineRequest): Promise<WrittenFile[]> {
  await preparePipelines();
  const opened: [name: string, array: StoredArray & Disposable][] = [];
  try {
    for (const [name, path] of Object.entries(request.paths)) opened.push([name, openArray(path)]);
    return await runOnArrays(request, Object.fromEntries(opened));
  } finally {
    for (const [, array] of opened) array[Symbol.dispose]();
  }
}
