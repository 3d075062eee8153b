/** How each family of `scipy.fft` becomes a descriptor, once its axes and lengths are known. */
import { refuse } from "../../descriptor/refuse.ts";
import type { Descriptor, Op } from "../../descriptor/schema.ts";
import type { NdArray, ParsedSignal } from "../arrays/signal.ts";
import { execute } from "./execute.ts";
import { type CommonOptions, requireReal, toOperands } from "./operands.ts";

interface TransformCall extends CommonOptions, Pick<Descriptor, "norm" | "type" | "orthogonalize"> {
  /** The function's name, and its name for the lengths. */
  caller: string;
  lengthOption: "n" | "s";
  /** Counted from the front. */
  axes: number[];
  s?: number[];
}

export type Family = (source: ParsedSignal, call: TransformCall) => Promise<NdArray>;

/** As in SciPy, a transform over no axes gives back its input. */
async function transform(op: Op, input: NdArray, call: TransformCall, layout?: Descriptor["input"]): Promise<NdArray> {
  const { axes, s, norm, type, orthogonalize, device } = call;
  if (axes.length === 0) return input;
  const free = axes.includes(0) ? {} : { batch: 0 as const };
  return execute({ fields: { op, axes, s, norm, type, orthogonalize, input: layout }, input, free, device });
}

export const complexFamily =
  (op: Op): Family =>
  (source, call) =>
    transform(op, toOperands([source], source.complex, call)[0], call, { real: !source.complex });

function requireAxis({ axes, caller }: TransformCall): void {
  if (axes.length === 0) refuse("axes", `is empty, but ${caller} needs an axis to halve. List at least one.`);
}

export const fromReal: Family = (source, call) => {
  requireReal(call.caller, source);
  requireAxis(call);
  return transform("rfft", toOperands([source], false, call)[0], call);
};

/** The real lengths of a spectrum, by default even along the halved axis. */
function realLengths({ shape }: ParsedSignal, call: TransformCall): number[] {
  requireAxis(call);
  if (call.s) return call.s;
  const halved = call.axes[call.axes.length - 1];
  // Given one bin, SciPy's `irfft` refuses, and its `irfftn` takes the length to be 1.
  if (shape[halved] === 1 && call.lengthOption === "n") {
    refuse("n", "is needed, as the spectrum has 1 bin, which no even length gives. Give the real length.");
  }
  return call.axes.map((axis) => (axis === halved ? Math.max(1, 2 * shape[axis] - 2) : shape[axis]));
}

export const toReal: Family = (source, call) =>
  transform("irfft", toOperands([source], true, call)[0], { ...call, s: realLengths(source, call) });

function conjugate(array: NdArray): NdArray {
  for (let index = 1; index < array.data.length; index += 2) array.data[index] = -array.data[index];
  return array;
}

const OPPOSITE_NORM = { backward: "forward", ortho: "ortho", forward: "backward" } as const;

/** A Hermitian transform is the conjugate of the real one that goes the other way, so its scaling is the opposite. */
const withOppositeNorm = (call: TransformCall): TransformCall => ({
  ...call,
  norm: OPPOSITE_NORM[call.norm ?? "backward"],
});

export const fromHermitian: Family = (source, call) => {
  const input = conjugate(toOperands([source], true, call)[0]);
  return transform("irfft", input, { ...withOppositeNorm(call), s: realLengths(source, call) });
};

export const toHermitian: Family = (source, call) => fromReal(source, withOppositeNorm(call)).then(conjugate);

/** The two parts of complex data are transformed apart, as one more batch axis. */
export const trigonometricFamily =
  (op: Op): Family =>
  async (source, call) => {
    const { complex, shape } = source;
    const [{ data }] = toOperands([source], complex, call);
    const result = await transform(op, { data, shape: complex ? [...shape, 2] : shape, complex: false }, call);
    return { data: result.data, shape: result.shape.slice(0, shape.length), complex };
  };
