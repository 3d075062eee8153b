/** How a plain op is checked. */
import { axesOf, broadcastAxesOf, type Problem, streamAxisOf } from "../../../descriptor/problem.ts";
import { SAMPLE_RANGES } from "../../../math/samples.ts";
import { sizeOf } from "../../../reference/index.ts";
import {
  ENOUGH_VALUES,
  type Range,
  sampleRange,
  spreadOver,
  type Trial,
  USUAL_BATCH,
  usualConvolvedSizes,
  WHOLE,
} from "../trial.ts";

const MOST_BLOCKS = 512;

/** Integer samples of less would be mostly zeros. */
const LEAST_INTEGER_AMPLITUDE = 3;
/** Well within f16's range. */
const LARGEST_HALF_AMPLITUDE = 2 ** 14;

/** The input amplitude that gives results near 1. */
function unitAmplitude({ task, scale }: Problem): number {
  const terms =
    task.kind === "shortTime"
      ? task.frame
      : task.kind === "convolution"
        ? sizeOf(task.axes.map(({ axis }) => task.kernelShape?.[axis] ?? 1))
        : sizeOf(task.axes.map(({ length }) => (task.kind === "trigonometric" ? 2 * length : length)));
  return Math.min(1 / (scale * Math.sqrt(terms)), 2 ** 10);
}

/** An output of little range gets an input that suits it. Integer results fill theirs, so that some are clamped. */
function inputRange(problem: Problem): Range {
  const { precision, value, input, output } = problem;
  let amplitude = input.type ? Infinity : 1;
  if (output.type) {
    const result = SAMPLE_RANGES[output.type].most;
    amplitude = unitAmplitude(problem) * (value === "power" ? Math.sqrt(result) : result);
  } else if (precision === "f16" || output.texture) amplitude = unitAmplitude(problem);
  if (input.type) return sampleRange(input.type, Math.max(amplitude, LEAST_INTEGER_AMPLITUDE));
  if (precision === "f16") amplitude = Math.min(amplitude, LARGEST_HALF_AMPLITUDE);
  return [-amplitude, amplitude];
}

export function plainTrial(problem: Problem): Trial {
  const { task, input, output, parameters } = problem;
  const { batch, length } = parameters;
  const step = task.kind === "shortTime" && !task.inverse ? task.hop : 1;
  const axis = streamAxisOf(task);
  // Enough for several frames, and a part of a hop where that is allowed.
  const addedLength = 10 * step + Number(axis === undefined);
  return {
    arrays: { input, output },
    free: {
      batch: batch && Math.min(USUAL_BATCH, batch[1]),
      length: length && Math.min(length[0] + addedLength, length[1]),
      ...(task.kind === "convolution" && usualConvolvedSizes(parameters)),
    },
    rangeOf: (id) => (id === "kernel" ? [-1, 1] : inputRange(problem)),
    samplingOf(layouts, _, count = Infinity) {
      const isIndivisible =
        [...axesOf(task), ...broadcastAxesOf(problem)].includes(0) || input.texture || output.texture;
      const [size] = layouts.output.shape;
      if (isIndivisible || count >= size) return WHOLE;
      return { entries: spreadOver(size, count), axes: { input: 0, kernel: 0, output: 0 } };
    },
    runsFor({ kernel, output: { shape } }) {
      const enough = Math.ceil(ENOUGH_VALUES / sizeOf(shape));
      if (axis === undefined) return enough;
      // A stream runs until its first block has left the history. This is counted along the output's axis.
      const memory = task.kind === "shortTime" ? task.frame / step : kernel.shape[axis];
      return Math.max(enough, Math.min(Math.ceil(memory / shape[axis]) + 3, MOST_BLOCKS));
    },
  };
}
