/** `torch.stft` and `torch.istft`, laid out [..., frames, bins]. */
import { axesOf, normFactor, type ReferenceTask } from "./job.ts";
import { fromHalfSpectrum, gather, halfSpectrum, mapLines, scaled, type Tensor, weigh } from "./tensor.ts";
import { windowOf } from "./windows.ts";

function framingOf({ frame = 1, hop = frame >> 2 || 1, window = "hann", center = true }: ReferenceTask) {
  return { frame, hop, weights: windowOf(window, frame), margin: center ? frame >> 1 : 0 };
}

export function stft(job: ReferenceTask, x: Tensor): Tensor {
  const { frame, hop, weights, margin } = framingOf(job);
  const [axis] = axesOf(job);
  const last = x.shape[axis] - 1;
  const frames = job.frames ?? 1 + Math.floor((last + 1 + 2 * margin - frame) / hop);
  const reflected = (time: number): number => last - Math.abs(last - Math.abs(time));
  const cut = gather(x, axis, frames * frame, (j) => reflected(Math.floor(j / frame) * hop + (j % frame) - margin));
  const framed = weigh({ ...cut, shape: x.shape.toSpliced(axis, 1, frames, frame) }, axis + 1, weights);
  return scaled(halfSpectrum(framed, axis + 1), normFactor(job, frame));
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
      envelope[time] += weights[j % frame] ** 2;
    });
    for (let time = 0; time < length; time++) if (envelope[time] > 0) to.re[time] /= envelope[time];
  });
}

export function istft(job: ReferenceTask, x: Tensor): Tensor {
  const { frame, hop, weights, margin } = framingOf(job);
  const axis = Math.min(axesOf(job)[0], x.shape.length - 2);
  const frames = x.shape[axis];
  const length = job.s?.[0] ?? frame + hop * (frames - 1) - 2 * margin;
  const pieces = weigh(scaled(fromHalfSpectrum(x, axis + 1, frame), normFactor(job, frame)), axis + 1, weights);
  return overlapAdd(pieces, axis, length, { hop, weights, margin });
}
