/** The transforms of `scipy.fft`, with their windows, padding and shifts. */
import { axesOf, normFactor, type ReferenceTask } from "./job.ts";
import {
  centre,
  fourier,
  fromHalfSpectrum,
  halfSpectrum,
  resize,
  scaled,
  sizeOf,
  type Tensor,
  uncentre,
  weigh,
} from "./tensor.ts";
import { trigonometric } from "./trigonometric.ts";
import { type Window, windowOf } from "./windows.ts";

function windowFor({ input }: ReferenceTask, index: number): Window | undefined {
  const window = input?.window;
  // Only values, and a name with its parameter, end in a number.
  const isList = typeof window === "object" && typeof window[window.length - 1] !== "number";
  return (isList ? window[index] : window) as Window | undefined;
}

export function transform(job: ReferenceTask, input: Tensor): Tensor {
  const { op } = job;
  const axes = axesOf(job);
  const lengths = job.s ?? axes.map((axis) => input.shape[axis]);
  const halved = op.endsWith("rfft") ? axes.at(-1) : undefined;
  const whole = axes.filter((axis) => axis !== halved);
  let x = input;
  axes.forEach((axis, index) => {
    const window = windowFor(job, index);
    if (window) x = weigh(x, axis, windowOf(window, x.shape[axis]));
    if (axis === halved && op === "irfft") return;
    x = (job.input?.shift && axis !== halved ? uncentre : resize)(x, axis, lengths[index]);
  });
  if (op.endsWith("fft")) {
    if (halved !== undefined && op === "rfft") x = halfSpectrum(x, halved);
    for (const axis of whole) x = fourier(x, axis, op.startsWith("i"));
    if (halved !== undefined && op === "irfft") x = fromHalfSpectrum(x, halved, lengths[lengths.length - 1]);
    x = scaled(x, normFactor(job, sizeOf(lengths)));
  } else {
    for (const axis of axes) x = trigonometric(job, x, axis);
  }
  return job.output?.shift ? whole.reduce((y, axis) => centre(y, axis), x) : x;
}
