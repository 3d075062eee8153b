/** `fftgen run`: from a file, through the GPU, to a file and a plot. */
import { basename } from "node:path";
import { bytesOf } from "../../../runtime/device/gpu.ts";
import { plan } from "../../api/plan.ts";
import { axesOf, type Problem } from "../../descriptor/problem.ts";
import { resolve } from "../../descriptor/resolve.ts";
import type { Descriptor } from "../../descriptor/schema.ts";
import { npyHeader } from "../files/arrays/npy.ts";
import { openArray } from "../files/arrays/open-array.ts";
import type { StoredArray } from "../files/arrays/stored-array.ts";
import { writeAtomically } from "../files/atomic.ts";
import { Downsampler } from "../plot/downsample.ts";
import { renderChart } from "../plot/figure.ts";
import { npyTypeOf } from "./block-values.ts";
import { splitIntoBlocks } from "./blocks.ts";
import { describeFiles, shapedInput } from "./describe.ts";
import { needsDoubles, streamThroughGpu } from "./stream-through-gpu.ts";

export interface FileRequest {
  /** The descriptor, less what the files give. */
  fields: Record<string, unknown>;
  input: string;
  kernel?: string;
  out?: string;
  plot?: string;
  sampleRate?: number;
  blockBytes?: number;
  /** Not called for a mistake that shows in the files, nor for an empty array. */
  openDevice(): Promise<GPUDevice>;
  progress?(fraction: number): void;
}

export interface FileResult {
  shape: number[];
  dtype: string;
  /** What the plot could not show. */
  plotNote?: string;
}

/** The output's shape with each empty batch axis 0 again. Such an axis moves by one if it follows an STFT's time axis. */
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

async function transformArrays(request: FileRequest, input: StoredArray, kernel?: StoredArray): Promise<FileResult> {
  const problem = resolve(describeFiles(request.fields, input, kernel));
  const shape = resultShape(problem, input);
  const isEmpty = shape.includes(0);
  if (isEmpty && request.plot) throw input.file.error("has no elements, so there is nothing to plot.");
  const { descr, dtype } = npyTypeOf(problem.precision, problem.output);
  const downsampler = request.plot
    ? new Downsampler(problem, shape, request.sampleRate ?? input.sampleRate)
    : undefined;

  await writeAtomically(async (create) => {
    const [append, appendPlot] = [request.out, request.plot].map((path) => (path ? create(path) : undefined));
    append?.(npyHeader(descr, shape));
    if (isEmpty) return;
    const { descriptor, blocks } = splitIntoBlocks(problem, input, request.blockBytes);
    const widened = needsDoubles(problem, input, blocks);
    const planned = widened ? { ...descriptor, precision: "f64" } : descriptor;
    using transform = await plan(await request.openDevice(), planned as Descriptor);
    await streamThroughGpu(
      transform,
      { input, kernel, blocks },
      {
        values(computed) {
          const piece = widened ? new Float32Array(computed) : computed;
          append?.(bytesOf(piece));
          downsampler?.add(piece);
        },
        progress: (fraction) => request.progress?.(fraction),
      },
    );
    if (downsampler)
      appendPlot?.(await renderChart(downsampler.chart(`${problem.descriptor.op} of ${basename(request.input)}`)));
  });
  return { shape, dtype, plotNote: downsampler?.note };
}

export async function transformFile(request: FileRequest): Promise<FileResult> {
  using input = openArray(request.input);
  using kernel = request.kernel === undefined ? undefined : openArray(request.kernel);
  return await transformArrays(request, shapedInput(request.fields, input, kernel), kernel);
}
