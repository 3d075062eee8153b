import { describe, expect, test } from "vitest";
import { type ReferenceTask, reference, type Tensor, zeros } from "../../compiler/reference/index.ts";
import { seededRandom } from "../../compiler/reference/random.ts";
import { range, TRIGONOMETRIC_KINDS } from "../support/lengths.ts";

const real = (values: number[], shape = [values.length]): Tensor => ({
  ...zeros(shape),
  re: Float64Array.from(values),
});

function noise(shape: number[], complex = true) {
  const [random, x] = [seededRandom(shape[0]), zeros(shape)];
  return { shape, re: x.re.map(() => random() - 0.5), im: x.im.map(() => (complex ? random() - 0.5 : 0)) };
}

const run = (job: Omit<ReferenceTask, "shape">, x: Tensor, kernel?: Tensor) =>
  reference({ shape: x.shape, ...job }, x, { kernel });
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 11));
const distance = (a: Float64Array, b: ArrayLike<number>) =>
  Math.hypot(...a.map((value, j) => value - b[j])) / Math.hypot(...a);
const sum = (count: number, term: (j: number) => number) =>
  range(0, count - 1).reduce((total, j) => total + term(j), 0);

test("the DFT is its direct sum, at smooth and prime lengths", () => {
  for (const n of [...range(1, 70), 127, 134, 256, 360, 509]) {
    const x = noise([n]);
    const angle = (j: number, k: number) => (2 * Math.PI * ((j * k) % n)) / n;
    const re = range(0, n - 1).map((k) =>
      sum(n, (j) => x.re[j] * Math.cos(angle(j, k)) + x.im[j] * Math.sin(angle(j, k))),
    );
    const im = range(0, n - 1).map((k) =>
      sum(n, (j) => x.im[j] * Math.cos(angle(j, k)) - x.re[j] * Math.sin(angle(j, k))),
    );
    const y = run({ op: "fft" }, x);
    expect(Math.max(distance(y.re, re), distance(y.im, im)), `length ${n}`).toBeLessThan(2e-15);
  }
});

test("each DCT and DST is SciPy's defining sum", () => {
  const [n, { cos, sin, PI }] = [11, Math];
  const x = noise([n], false);
  const terms: Record<string, (j: number, k: number) => number> = {
    dct1: (j, k) => (j % (n - 1) ? 2 : 1) * cos((PI * j * k) / (n - 1)),
    dct2: (j, k) => 2 * cos((PI * k * (2 * j + 1)) / (2 * n)),
    dct3: (j, k) => (j ? 2 : 1) * cos((PI * j * (2 * k + 1)) / (2 * n)),
    dct4: (j, k) => 2 * cos((PI * (2 * j + 1) * (2 * k + 1)) / (4 * n)),
    dst1: (j, k) => 2 * sin((PI * (j + 1) * (k + 1)) / (n + 1)),
    dst2: (j, k) => 2 * sin((PI * (k + 1) * (2 * j + 1)) / (2 * n)),
    dst3: (j, k) => (j < n - 1 ? 2 : 1) * sin((PI * (j + 1) * (2 * k + 1)) / (2 * n)),
    dst4: (j, k) => 2 * sin((PI * (2 * j + 1) * (2 * k + 1)) / (4 * n)),
  };
  for (const [name, term] of Object.entries(terms)) {
    const direct = range(0, n - 1).map((k) => sum(n, (j) => x.re[j] * term(j, k)));
    expect([...run({ op: name.slice(0, 3), type: Number(name[3]) }, x).re], name).toEqual(near(direct));
  }
});

describe.each(["backward", "ortho", "forward"])("with norm %s", (norm) => {
  const forward = [{ op: "fft" }, { op: "rfft" }, ...TRIGONOMETRIC_KINDS.filter(({ op }) => !op.startsWith("i"))];
  test.each(forward)("%o has its inverse", (kind) => {
    const x = noise([6, 7], false);
    const y = run({ ...kind, norm }, x);
    expect(distance(x.re, run({ ...kind, op: `i${kind.op}`, norm, s: [6, 7] }, y).re)).toBeLessThan(1e-15);
    if (norm === "ortho" && kind.op !== "rfft")
      expect(Math.hypot(...y.re, ...y.im)).toBeCloseTo(Math.hypot(...x.re), 13);
  });

  test("istft inverts stft", () => {
    const x = noise([2, 101], false);
    const y = run({ op: "stft", frame: 16, norm }, x);
    expect(y.shape).toEqual([2, 26, 9]);
    expect(distance(x.re, run({ op: "istft", frame: 16, norm, s: [101] }, y).re)).toBeLessThan(1e-15);
  });
});

test.each([
  ["convolve", "full", [1, 12, 23, 34, 40]],
  ["convolve", "same", [1, 12, 23, 34]],
  ["convolve", "valid", [12, 23, 34]],
  ["convolve", "circular", [41, 12, 23, 34]],
  ["correlate", "full", [10, 21, 32, 43, 4]],
  ["correlate", "same", [10, 21, 32, 43]],
  ["correlate", "circular", [21, 32, 43, 14]],
])("%s in %s mode", (op, mode, expected) => {
  expect([...run({ op, mode }, real([1, 2, 3, 4]), real([1, 10])).re]).toEqual(near(expected));
});

test("stft reflects the signal's ends, and its window is periodic", () => {
  // The first frame is [3, 2, 1, 2] under the window [0, 0.5, 1, 0.5].
  const y = run({ op: "stft", frame: 4, hop: 2 }, real([1, 2, 3, 4, 5]));
  expect([...y.re.subarray(0, 3)]).toEqual(near([3, -1, -1]));
});

test("a shifted input is padded around its centre", () => {
  const padded = run({ op: "fft", s: [5], input: { shift: true } }, real([7, 8]));
  expect([...run({ op: "ifft" }, padded).re]).toEqual(near([8, 0, 0, 0, 7]));
});

test("values and filterbanks follow the transform", () => {
  const x = real([1, 2, 3, 4]);
  expect([
    ...run(
      {
        op: "rfft",
        output: {
          value: "power",
          filterbank: [
            [1, 1, 0],
            [0, 0, 2],
          ],
        },
      },
      x,
    ).re,
  ]).toEqual(near([108, 8]));
  expect([...run({ op: "fft", output: { value: "db", shift: true } }, real([5, 5])).re]).toEqual(near([-300, 20]));
  expect(run({ op: "rfft", output: { value: "phase" } }, x).re[1]).toBeCloseTo(0.75 * Math.PI, 14);
});

test.each([
  [{ op: "dct", type: 1, norm: "backward", orthogonalize: true }, [7.8284271247462, -4.2426406871193, 2.1715728752538]],
  [{ op: "dct", type: 2, norm: "ortho", orthogonalize: false }, [5.7154760664941, -2.1213203435596, 0.4082482904639]],
  [
    { op: "idct", type: 2, norm: "backward", orthogonalize: true },
    [1.4797191962518, -1.0976310729378, 0.3250186578726],
  ],
  [{ op: "dst", type: 2, norm: "forward", orthogonalize: true }, [1.5, -0.8660254037844, Math.SQRT1_2]],
  [
    { op: "idst", type: 2, norm: "backward", orthogonalize: true },
    [1.6868259774384, -0.6094757082487, 0.5321254390591],
  ],
  [{ op: "dst", type: 3, norm: "ortho", orthogonalize: false }, [3.4554550146924, -0.8164965809277, 0.6270278899462]],
])("%o gives SciPy's values", (job, expected) => {
  expect([...run(job, real([1, 2, 4])).re]).toEqual(near(expected));
});
