/** How each family of `scipy.fft` becomes a descriptor, once its axes and lengths are known. */
import { refuse } from "../../descriptor/refuse.ts";
import type { Descriptor, Op } from "../../descriptor/schema.ts";
import type { NdArray, SignalType } from "../arrays/signal.ts";
import { followedBy, immediately, prepareCall } from "./execute.ts";
import { arrayOf, type CommonOptions, operandTypes, requireReal } from "./operands.ts";
import type { Prepared } from "./recent-calls.ts";

interface TransformCall extends CommonOptions, Pick<Descriptor, "norm" | "type" | "orthogonalize"> {
  /** The function's name, and its name for the lengths. */
  caller: string;
  lengthOption: "n" | "s";
  /** Counted from the front. */
  axes: number[];
  s?: number[];
}

export type Family = (source: SignalType, call: TransformCall) => Prepared;

/** As in SciPy, a transform over no axes gives back its input. */
function transform(op: Op, input: SignalType, call: TransformCall, layout?: Descriptor["input"]): Prepared {
  const { axes, s, norm, type, orthogonalize, accuracy, device } = call;
  if (axes.length === 0) return immediately((values) => arrayOf(values, input));
  const free = axes.includes(0) ? {} : { batch: 0 as const };
  return prepareCall({
    fields: { op, axes, s, norm, type, orthogonalize, input: layout },
    input,
    free,
    accuracy,
    device,
  });
}

export const complexFamily =
  (op: Op): Family =>
  (source, call) =>
    transform(op, operandTypes([source], source.complex, call)[0], call, { real: !source.complex });

function requireAxis({ axes, caller }: TransformCall): void {
  if (axes.length === 0) refuse("axes", `is empty, but ${caller} needs an axis to halve. List at least one.`);
}

export const fromReal: Family = (source, call) => {
  requireReal(call.caller, source);
  requireAxis(call);
  return transform("rfft", operandTypes([source], false, call)[0], call);
};

/** The real lengths of a spectrum, by default even along the halved axis. */
function realLengths({ shape }: SignalType, call: TransformCall): number[] {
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
  transform("irfft", operandTypes([source], true, call)[0], { ...call, s: realLengths(source, call) });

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
  const [input] = operandTypes([source], true, call);
  const inverse = transform("irfft", input, { ...withOppositeNorm(call), s: realLengths(source, call) });
  return (values) => inverse(conjugate(arrayOf(values, input)).data);
};

export const toHermitian: Family = (source, call) => followedBy(fromReal(source, withOppositeNorm(call)), conjugate);

/** The two parts of complex data are transformed apart, as one more batch axis. */
export const trigonometricFamily =
  (op: Op): Family =>
  (source, call) => {
    const [input] = operandTypes([source], false, call);
    if (!source.complex) return transform(op, input, call);
    const parts = transform(op, { ...input, shape: [...input.shape, 2] }, call);
    return followedBy(parts, ({ data, shape }) => ({ data, shape: shape.slice(0, -1), complex: true }));
  };
