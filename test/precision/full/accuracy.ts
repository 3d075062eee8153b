/** The error at full accuracy, against SciPy's transforms in long doubles of 64 bits or more. Node and Deno load this. */
import { type PlanOptions, plan } from "../../../compiler/api/plan.ts";
import { LARGEST_SMOOTH_PRIME } from "../../../compiler/descriptor/problem.ts";
import type { Descriptor } from "../../../compiler/descriptor/schema.ts";
import { primeFactors, productOf } from "../../../compiler/math/number-theory.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import type { Plan } from "../../../runtime/plan.ts";
import { python } from "../../support/python/python.ts";

/** The real and the imaginary part of element j of n. */
type Signal = (j: number, n: number, random: () => number) => [number, number];

export const SIGNALS: Record<string, Signal> = {
  noise: (_j, _n, random) => [2 * random() - 1, 2 * random() - 1],
  impulse: (j, n) => (j === Math.floor(0.37 * n) ? [0.7, -0.3] : [0, 0]),
  tone(j, n) {
    const angle = (2 * Math.PI * ((j * Math.ceil(0.21 * n)) % n)) / n;
    return [Math.cos(angle), Math.sin(angle)];
  },
  offset: (_j, _n, random) => [1 + 1e-7 * random(), 1e-7 * random()],
};

const SCALES = [1e-200, 1, 1e200];
/** Longer rows take each signal at one of the scales. */
const LONGEST_AT_EVERY_SCALE = 2 ** 16;

export interface AccuracyCase {
  op: "fft" | "ifft" | "rfft" | "irfft" | "dct" | "dst";
  /** Of one transform, over all its axes. */
  shape: number[];
}

export interface Accuracy {
  arithmetic?: string;
  bound: number;
  /** For each of the signals, the worst relative L2 error over the scales. */
  ours: number[];
  scipy: number[];
}

const errorsIn = (op: string): string => `
import scipy.fft
assert np.finfo(np.longdouble).nmant > 52, "this machine's long double is only a double"
axes = tuple(range(1, x.ndim))
exact = scipy.fft.${op}n(x.astype(np.result_type(x, np.longdouble)), axes=axes)
norm = lambda a: np.sqrt((abs(a) ** 2).sum(axes))
ours = norm(y.reshape(exact.shape) - exact) / norm(exact)
theirs = norm(scipy.fft.${op}n(x, axes=axes) - exact) / norm(exact)`;

export async function accuracyOf(
  device: GPUDevice | "cpu",
  { op, shape }: AccuracyCase,
  options?: PlanOptions,
): Promise<Accuracy> {
  const lengths = op === "irfft" ? shape.with(-1, 2 * shape[shape.length - 1] - 2) : shape;
  const descriptor: Descriptor = { op, shape: [null, ...shape], s: lengths, precision: "f64", accuracy: "full" };
  const planned = (await plan(device, descriptor, options)) as Plan;
  const { input, output } = planned.program.ports;
  const [n, parts] = [productOf(shape), input.complex ? 2 : 1];
  const rows = Object.values(SIGNALS).flatMap((signal, kind) =>
    (n > LONGEST_AT_EVERY_SCALE ? [SCALES[kind % SCALES.length]] : SCALES).map((scale) => ({ signal, kind, scale })),
  );
  const random = seededRandom(n);
  const x = new Float64Array(rows.length * n * parts);
  for (const [row, { signal, scale }] of rows.entries())
    for (let j = 0; j < n; j++) {
      const value = signal(j, n, random);
      for (let part = 0; part < parts; part++) x[(row * n + j) * parts + part] = scale * value[part];
    }
  const y = (await planned.run(x)) as Float64Array;
  planned.destroy();

  const { arrays, error } = await python(
    errorsIn(op),
    {
      x: { data: x, shape: [rows.length, ...shape], complex: input.complex },
      y: { data: y, shape: [-1], complex: output.complex },
    },
    ["ours", "theirs"],
  );
  if (!arrays) throw new Error(error);
  const worst = ({ data }: { data: ArrayLike<number> }): number[] =>
    Object.keys(SIGNALS).map((_, wanted) =>
      Math.max(...rows.map(({ kind }, row) => (kind === wanted ? data[row] : 0))),
    );
  const bound = Math.max(...lengths.flatMap((length) => primeFactors(length))) <= LARGEST_SMOOTH_PRIME ? 5e-16 : 1e-15;
  return { arithmetic: planned.arithmetic, bound, ours: worst(arrays.ours), scipy: worst(arrays.theirs) };
}
