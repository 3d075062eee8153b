/**
 * A plain CPU oracle in f64, against which the GPU's results are judged. It imports no code from the rest of the
 * project, and knows nothing of layouts: its arrays are packed.
 */
import { convolution } from "./convolution.ts";
import { axesOf, type HookTwins, type ReferenceTask } from "./job.ts";
import { istft, stft } from "./short-time.ts";
import { banded, mapValues, realPart, type Tensor, type Value } from "./tensor.ts";
import { transform } from "./transform.ts";

export type { HookTwins, ReferenceTask } from "./job.ts";
export { sizeOf, type Tensor, type Value, zeros } from "./tensor.ts";

const decibels = (power: number): number => 10 * Math.log10(Math.max(power, 1e-30));

const VALUES: Record<string, (value: Value) => number> = {
  magnitude: ([re, im]) => Math.hypot(re, im),
  power: ([re, im]) => re * re + im * im,
  // The level is taken after any filterbank.
  db: ([re, im]) => re * re + im * im,
  phase: ([re, im]) => Math.atan2(im, re),
};

function compute(job: ReferenceTask, x: Tensor, kernel?: Tensor, product?: HookTwins["product"]): Tensor {
  if (job.op === "convolve" || job.op === "correlate") return convolution(job, x, kernel, product);
  return (job.op === "stft" ? stft : job.op === "istft" ? istft : transform)(job, x);
}

/** The result of a valid descriptor. Sizes come from `input`, so it may hold any part of the batch. */
export function reference(
  job: ReferenceTask,
  input: Tensor,
  { kernel, hooks = {} }: { kernel?: Tensor; hooks?: HookTwins } = {},
): Tensor {
  const { op, output: { value = "complex", filterbank } = {} } = job;
  const takesComplex = job.complex || (["fft", "ifft", "irfft", "istft"].includes(op) && !job.input?.real);
  const loaded = hooks.load ? mapValues(input, hooks.load) : input;
  let y = compute(job, takesComplex ? loaded : realPart(loaded), kernel, hooks.product);
  if (value !== "complex") y = mapValues(y, (element) => [VALUES[value](element), 0]);
  if (filterbank) y = banded(y, axesOf(job)[0] + Number(op === "stft"), filterbank);
  if (value === "db") y = mapValues(y, ([power]) => [decibels(power), 0]);
  if (!hooks.store) return y;
  const givesComplex = value === "complex" && (job.complex || ["fft", "ifft", "rfft", "stft"].includes(op));
  const stored = mapValues(y, hooks.store);
  return givesComplex ? stored : realPart(stored);
}
