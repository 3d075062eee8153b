/** How a plain op is checked. */
import { axesOf, broadcastAxesOf, type Problem } from "../../../descriptor/problem.ts";
import { sizeOf } from "../../../reference/index.ts";
import { ENOUGH_VALUES, spreadOver, type Trial, USUAL_BATCH, WHOLE } from "../trial.ts";

const MOST_BLOCKS = 512;

/** For f16 and texture outputs, which have little range: the input amplitude that gives results near 1. */
function amplitudeFor({ task, scale, precision, output }: Problem): number {
  if (precision !== "f16" && !output.texture) return 1;
  const terms =
    task.kind === "shortTime"
      ? task.frame
      : task.kind === "convolution"
        ? sizeOf(task.axes.map(({ axis }) => task.kernelShape?.[axis] ?? 1))
        : sizeOf(task.axes.map(({ length }) => (task.kind === "trigonometric" ? 2 * length : length)));
  return Math.min(1 / (scale * Math.sqrt(terms)), 2 ** 10);
}

export const streamAxisOf = ({ task }: Problem): number | undefined =>
  task.kind === "convolution" && task.mode === "stream" ? task.axes[0].axis : undefined;

export function plainTrial(problem: Problem): Trial {
  const { task, input, output, parameters } = problem;
  const { batch, length } = parameters;
  const step = task.kind === "shortTime" && !task.inverse ? task.hop : 1;
  const amplitude = amplitudeFor(problem);
  return {
    arrays: { input, output },
    free: {
      batch: batch && Math.min(USUAL_BATCH, batch[1]),
      // Enough for several frames.
      length: length && Math.min(length[0] + 10 * step + 1, length[1]),
    },
    rangeOf: (id) => (id === "kernel" ? [-1, 1] : [-amplitude, amplitude]),
    samplingOf(layouts, _, count = Infinity) {
      const isIndivisible =
        [...axesOf(task), ...broadcastAxesOf(problem)].includes(0) || input.texture || output.texture;
      const [size] = layouts.output.shape;
      if (isIndivisible || count >= size) return WHOLE;
      return { entries: spreadOver(size, count), axes: { input: 0, kernel: 0, output: 0 } };
    },
    runsFor({ kernel, output: { shape } }) {
      const axis = streamAxisOf(problem);
      // A stream runs until its first block has passed through the whole kernel.
      const blocks = axis === undefined ? 1 : Math.min(Math.ceil(kernel.shape[axis] / shape[axis]) + 3, MOST_BLOCKS);
      return Math.max(blocks, Math.ceil(ENOUGH_VALUES / sizeOf(shape)));
    },
  };
}
