/** `torch.stft` and `torch.istft`, laid out [..., frames, bins]. */
import { axesOf, normFactor, type ReferenceTask } from "./job.ts";
import {
  fourier,
  fromHalfSpectrum,
  gather,
  halfSpectrum,
  mapLines,
  resize,
  scaled,
  type Tensor,
  weigh,
} from "./tensor.ts";
import { windowOf } from "./windows.ts";

function framingOf(job: ReferenceTask) {
  const { frame = 1, fftLength = frame, hop = frame >> 2 || 1, window = "hann", center = true } = job;
  return { frame, fftLength, hop, weights: windowOf(window, frame), margin: center ? frame >> 1 : 0 };
}

export function stft(job: ReferenceTask, x: Tensor): Tensor {
  const { frame, fftLength, hop, weights, margin } = framingOf(job);
  const [axis] = axesOf(job);
  const last = x.shape[axis] - 1;
  const frames = job.stream ? (last + 1) / hop : (job.frames ?? 1 + Math.floor((last + 1 + 2 * margin - frame) / hop));
  // A stream begins with the earlier frame that ends within its first hop.
  let start = -margin;
  while (job.stream && start + frame > hop) start -= hop;
  const source = (time: number): number =>
    job.stream || job.pad === "constant" ? time : last - Math.abs(last - Math.abs(time));
  const cut = gather(x, axis, frames * frame, (j) => source(Math.floor(j / frame) * hop + (j % frame) + start));
  const framed = weigh({ ...cut, shape: x.shape.toSpliced(axis, 1, frames, frame) }, axis + 1, weights);
  const padded = resize(framed, axis + 1, fftLength);
  const spectra = job.complex ? fourier(padded, axis + 1, false) : halfSpectrum(padded, axis + 1);
  return scaled(spectra, normFactor(job, fftLength));
}

/** Adds the windowed frames into `length` samples, and divides by the like sum of the squared window. */
export function overlapAdd(
  pieces: Tensor,
  axis: number,
  length: number,
  { hop, weights, margin }: { hop: number; weights: Float64Array; margin: number },
): Tensor {
  const [frames, frame] = pieces.shape.slice(axis);
  return mapLines({ ...pieces, shape: pieces.shape.toSpliced(axis, 2, frames * frame) }, axis, length, (from, to) => {
    const envelope = new Float64Array(length);
    from.re.forEach((value, j) => {
      const time = Math.floor(j / frame) * hop + (j % frame) - margin;
      if (time < 0 || time >= length) return;
      to.re[time] += value;
      to.im[time] += from.im[j];
      envelope[time] += weights[j % frame] ** 2;
    });
    for (const part of [to.re, to.im])
      for (let time = 0; time < length; time++) if (envelope[time] > 0) part[time] /= envelope[time];
  });
}

export function istft(job: ReferenceTask, x: Tensor): Tensor {
  const { frame, fftLength, hop, weights, margin } = framingOf(job);
  const axis = Math.min(axesOf(job)[0], x.shape.length - 2);
  const frames = x.shape[axis];
  const length = job.s?.[0] ?? frame + hop * (frames - 1) - 2 * margin;
  const padded = job.complex ? fourier(x, axis + 1, true) : fromHalfSpectrum(x, axis + 1, fftLength);
  const pieces = weigh(scaled(resize(padded, axis + 1, frame), normFactor(job, fftLength)), axis + 1, weights);
  if (!job.stream) return overlapAdd(pieces, axis, length, { hop, weights, margin });
  // Silent frames come before a stream's first, and it drops no padding.
  const silent = Math.ceil(frame / hop);
  const all = gather(pieces, axis, silent + frames, (j) => j - silent);
  return overlapAdd(all, axis, frames * hop, { hop, weights, margin: silent * hop });
}
