/** `fftgen run`: from a file, through the GPU, to a file and a picture. */
import { existsSync, statSync } from "node:fs";
import { resolve as absolute, basename } from "node:path";
import { bytesOf } from "../../../runtime/device/gpu.ts";
import { FileError } from "../../../runtime/errors.ts";
import { plan } from "../../api/plan.ts";
import { axesOf, type Problem } from "../../descriptor/problem.ts";
import { resolve } from "../../descriptor/resolve.ts";
import type { Descriptor } from "../../descriptor/schema.ts";
import { npyHeader } from "../files/arrays/npy.ts";
import { openArray } from "../files/arrays/open-array.ts";
import type { StoredArray } from "../files/arrays/stored-array.ts";
import { writeAtomically } from "../files/atomic.ts";
import { Picture } from "../plot/downsample.ts";
import { renderChart } from "../plot/figure.ts";
import { scheduleOf } from "./blocks.ts";
import { describeFiles } from "./describe.ts";
import { convey, setKernelFrom } from "./stream-through-gpu.ts";

export interface FileJob {
  draft: Record<string, unknown>;
  input: string;
  kernel?: string;
  out?: string;
  plot?: string;
  sampleRate?: number;
  slabBytes?: number;
  /** Not called for a mistake that shows in the files, nor for an empty array. */
  openDevice(): Promise<GPUDevice>;
  progress?(fraction: number): void;
}

export interface FileResult {
  shape: number[];
  dtype: string;
}

function refuseClashes({ input, kernel, out, plot }: FileJob): void {
  const identity = (path: string): string => {
    const stats = existsSync(path) && statSync(path, { bigint: true });
    return stats ? `${stats.dev} ${stats.ino}` : absolute(path);
  };
  const taken = [input, kernel ?? []].flat().map(identity);
  for (const path of [out ?? [], plot ?? []].flat()) {
    if (taken.includes(identity(path)))
      throw new FileError(`${path} is named twice, and would be overwritten. Choose another name.`);
    taken.push(identity(path));
  }
}

/** An empty batch stays empty. An STFT adds an axis, and its inverse takes one away. */
function resultShape({ task, output }: Problem, input: StoredArray): number[] {
  const shape = [...output.shape] as number[];
  const axes = axesOf(task);
  input.shape.forEach((size, axis) => {
    if (size > 0) return;
    if (axes.includes(axis))
      throw input.file.error(
        `has no elements along axis ${axis}, so there is nothing to transform. Name the others in --axes.`,
      );
    shape[axis < axes[0] ? axis : axis + shape.length - input.shape.length] = 0;
  });
  return shape;
}

async function transformArrays(job: FileJob, input: StoredArray, kernel?: StoredArray): Promise<FileResult> {
  const problem = resolve(describeFiles(job.draft, input, kernel));
  const shape = resultShape(problem, input);
  const isEmpty = shape.includes(0);
  if (isEmpty && job.plot) throw input.file.error("has no elements, so there is nothing to plot.");
  const { complex } = problem.output;
  const bytes = (problem.precision === "f64" ? 8 : 4) * (complex ? 2 : 1);
  const picture = job.plot ? new Picture(problem, shape, job.sampleRate ?? input.sampleRate) : undefined;

  await writeAtomically(async (create) => {
    const [append, appendPlot] = [job.out, job.plot].map((path) => (path ? create(path) : undefined));
    append?.(npyHeader(`<${complex ? "c" : "f"}${bytes}`, shape));
    if (isEmpty) return;
    const { descriptor, slabs } = scheduleOf(problem, input, job.slabBytes);
    using transform = await plan(await job.openDevice(), descriptor as Descriptor);
    if (kernel) await setKernelFrom(transform, kernel);
    await convey(transform, input, slabs, {
      values(piece) {
        append?.(bytesOf(piece));
        picture?.add(piece);
      },
      progress: (fraction) => job.progress?.(fraction),
    });
    if (picture) appendPlot?.(await renderChart(picture.chart(`${problem.descriptor.op} of ${basename(job.input)}`)));
  });
  return { shape, dtype: `${complex ? "complex" : "float"}${8 * bytes}` };
}

export async function transformFile(job: FileJob): Promise<FileResult> {
  using input = openArray(job.input);
  using kernel = job.kernel === undefined ? undefined : openArray(job.kernel);
  refuseClashes(job);
  return await transformArrays(job, input, kernel);
}
