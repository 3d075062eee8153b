/** `fftgen run`: from a file, through a plan, to a file, a plot and a list of peaks. */
import { basename } from "node:path";
import type { CpuPlan } from "../../../runtime/cpu/plan.ts";
import { bytesOf } from "../../../runtime/device/gpu.ts";
import type { Plan } from "../../../runtime/plan.ts";
import { axesOf, type Problem } from "../../descriptor/problem.ts";
import { resolve } from "../../descriptor/resolve.ts";
import type { Descriptor } from "../../descriptor/schema.ts";
import { computationOfOp } from "../../pipeline/ops/index.ts";
import { openDestinations } from "../files/arrays/destinations.ts";
import { openArrays } from "../files/arrays/open-array.ts";
import type { Floats, StoredArray } from "../files/arrays/stored-array.ts";
import { writeAtomically } from "../files/atomic.ts";
import { OpenFiles } from "../files/open-files.ts";
import { splitIntoBlocks } from "./blocks.ts";
import { describeFiles, shapedInput, shapedKernel } from "./describe.ts";
import { deviceOf } from "./device.ts";
import { type Peak, PeakFinder } from "./peaks.ts";
import { progressOf, provenanceOf, type RunReport, type RunRequest, resultOf, warningsOf } from "./request.ts";
import { hertzOf, type Sampling, spectrumAxisOf } from "./spectrum.ts";
import { needsDoubles, type Source, streamBlocks } from "./stream-blocks.ts";

export interface FileRequest extends RunRequest {
  input: string;
  kernel?: string;
  out?: string;
  plot?: string;
  /** How many of the strongest frequencies to report. */
  peaks?: number;
}

export interface FileReport extends RunReport {
  peaks?: Peak[];
}

type Operands = Omit<Source, "blocks">;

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

/** For a table, whose rows run along the last axis. */
function frequenciesOf(problem: Problem, sampling: Sampling): ((index: number) => number) | undefined {
  const spectrum = spectrumAxisOf(problem);
  if (spectrum?.axis !== problem.output.shape.length - 1) return undefined;
  const hertz = hertzOf(spectrum, sampling);
  return hertz && ((index) => hertz(spectrum.binAt(index)));
}

/** Gives the result to `take` in pieces, in row-major order. */
async function compute(request: FileRequest, problem: Problem, operands: Operands, take: (piece: Floats) => void) {
  const device = await deviceOf(request, computationOfOp(problem), [operands.input]);
  const { descriptor, blocks } = splitIntoBlocks(problem, operands.input, device.blockBytes);
  const widened = needsDoubles(problem, operands.input, blocks);
  const planned = widened ? { ...descriptor, precision: "f64" } : descriptor;
  using transform = await device.plan<Plan | CpuPlan>(planned as Descriptor);
  await streamBlocks(
    transform,
    { ...operands, blocks },
    {
      values: (computed) => take(widened ? new Float32Array(computed) : computed),
      progress: progressOf(request, [operands.input]),
    },
  );
}

/** The plotting libraries load only for a plot. */
async function plotterOf(problem: Problem, shape: number[], input: StoredArray, sampleRate?: number) {
  const [{ Downsampler }, { renderChart }] = await Promise.all([
    import("../plot/downsample.ts"),
    import("../plot/figure.ts"),
  ]);
  const downsampler = new Downsampler(problem, shape, sampleRate);
  const title = `${problem.descriptor.op} of ${basename(input.file.path)}`;
  return { downsampler, render: () => renderChart(downsampler.chart(title)) };
}

async function transformArrays(request: FileRequest, files: OpenFiles, operands: Operands): Promise<FileReport> {
  const { input, kernel } = operands;
  const { out, plot, peaks, outFormat } = request;
  // The op may be left out when peaks are asked for.
  const fields = peaks ? { op: input.complex ? "fft" : "rfft", ...request.fields } : request.fields;
  const problem = resolve(describeFiles(fields, input, kernel));
  const shape = resultShape(problem, input);
  const isEmpty = shape.includes(0);
  if (isEmpty && (plot || peaks)) throw input.file.error("has no elements, so there is nothing to plot or search.");
  const inputs = kernel ? [input, kernel] : [input];
  const inherited = provenanceOf(request, inputs);
  const sampling = { sampleRate: inherited.sampleRate, centerFrequency: input.centerFrequency };
  const provenance = { ...inherited, frequencyAt: frequenciesOf(problem, sampling) };
  const finder = peaks ? new PeakFinder(problem, shape) : undefined;
  const plotter = plot ? await plotterOf(problem, shape, input, sampling.sampleRate) : undefined;
  const written = out ? [{ path: out, result: resultOf("result", shape, problem.precision, problem.output) }] : [];

  return writeAtomically(async (create) => {
    const { sinks, finish } = await openDestinations(written, { provenance, outFormat, files, create });
    const appendPlot = plot ? create(plot) : undefined;
    const take = (piece: Floats): void => {
      for (const sink of sinks) sink(bytesOf(piece));
      plotter?.downsampler.add(piece);
      finder?.add(piece);
    };
    if (!isEmpty) await compute(request, problem, operands, take);
    if (plotter) appendPlot?.(await plotter.render());
    const found = finder?.strongest(peaks as number, !input.complex, sampling);
    const warnings = [...warningsOf(inputs), ...(await finish())].concat(plotter?.downsampler.note ?? []);
    return { written, warnings, peaks: found };
  });
}

export async function transformFile(request: FileRequest): Promise<FileReport> {
  using files = new OpenFiles();
  const words = request.kernel === undefined ? [request.input] : [request.input, request.kernel];
  const [input, kernel] = await openArrays(words, files, request.reading);
  const operands = {
    input: shapedInput(request.fields, input, kernel),
    kernel: kernel && shapedKernel(request.fields, input, kernel),
  };
  return await transformArrays(request, files, operands);
}
