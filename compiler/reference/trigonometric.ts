/**
 * All eight DCTs and DSTs are one sum: y[k] = 2 sum x[j] trig(pi (j + a) (k + b) / m), where a point that lies on an
 * axis of symmetry (0 or m) counts half. That is a zero-padded DFT of length 2 m between two rotations.
 */
import { lineTransform, multiplyLine, roots, zeroLine } from "./fourier.ts";
import { normFactor, type ReferenceTask } from "./job.ts";
import { mapLines, type Tensor } from "./tensor.ts";

/** For types 1 to 4: a, b, and m minus the length. */
const GRIDS = {
  dct: [
    [0, 0, -1],
    [0.5, 0, 0],
    [0, 0.5, 0],
    [0.5, 0.5, 0],
  ],
  dst: [
    [1, 1, 1],
    [0.5, 1, 0],
    [1, 0.5, 0],
    [0.5, 0.5, 0],
  ],
};

export function trigonometric(job: ReferenceTask, x: Tensor, axis: number): Tensor {
  const cosine = job.op.endsWith("dct");
  const [first, second, extra] = GRIDS[cosine ? "dct" : "dst"][(job.type ?? 2) - 1];
  const [a, b] = job.op.startsWith("i") ? [second, first] : [first, second];
  const length = x.shape[axis];
  const m = length + extra;
  const { orthogonalize = job.norm === "ortho" } = job;
  const [inputEnd, outputEnd] = orthogonalize ? [Math.SQRT1_2, Math.SQRT1_2] : [0.5, 1];
  const factor = 2 * normFactor(job, 2 * m);
  const before = roots(8 * m, length, (j) => 4 * j * b);
  const after = roots(8 * m, length, (k) => 4 * a * (k + b));
  const transform = lineTransform(2 * m);
  const work = zeroLine(2 * m);
  return mapLines(x, axis, length, (from, to) => {
    work.re.fill(0);
    work.im.fill(0);
    for (let j = 0; j < length; j++) work.re[j] = from.re[j] * ((j + a) % m === 0 ? inputEnd : 1);
    multiplyLine(work, before);
    transform(work);
    multiplyLine(work, after);
    for (let k = 0; k < length; k++) {
      to.re[k] = factor * (cosine ? work.re[k] : -work.im[k]) * ((k + b) % m === 0 ? outputEnd : 1);
    }
  });
}
