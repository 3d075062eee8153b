/** Convolutions and correlations: SciPy's, and NumPy's, whose defaults and "same" mode differ. */
import type { Size } from "../../../../runtime/program.ts";
import { BORDERS, type Border } from "../../../descriptor/problem.ts";
import { slice } from "../../arrays/axes.ts";
import { withRank } from "../../arrays/permute.ts";
import { convolve, correlationKernel, EDGE_OF_BORDER } from "../../arrays/signals.ts";
import { sumOfSizes } from "../../arrays/unknown-sizes.ts";
import type { ArrayNode } from "../../graph/nodes.ts";
import { refuseBooleans } from "../operators/array-arithmetic.ts";
import { isLarger } from "../operators/contraction.ts";
import { refuse } from "../refusal.ts";
import { fixedSize, toChoice } from "../values/arguments.ts";
import { broadcastShape, inexact, nonEmpty, toArray } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import { type NdArray, widest } from "../values/ndarray.ts";
import { type Callable, showShape, type Value } from "../values/values.ts";
import { axesOrAll } from "./shapes.ts";
import { builtin } from "./signature.ts";
import { checkLength } from "./transforms.ts";

const MODES = ["full", "same", "valid"] as const;

type Mode = (typeof MODES)[number];

function operandsOf(context: Context, ...values: Value[]): NdArray[] {
  const [a, b] = values.map((value) => nonEmpty(toArray(context, value)));
  if (a.rank === b.rank) return [a, b];
  return refuse(`The shapes ${showShape(a.shape)} and ${showShape(b.shape)} differ in rank. Add axes with \`None\`.`);
}

/** A null size is at least the other operand's in "valid" mode. */
const extentOrInfinity = (size: Size): number => (typeof size === "number" ? size : Infinity);

/** In "valid" mode, one operand must cover the other. */
function checkCovering(a: NdArray, b: NdArray, axes: number[]): void {
  const covers = (x: NdArray, y: NdArray): boolean =>
    axes.every((axis) => extentOrInfinity(x.shape[axis]) >= extentOrInfinity(y.shape[axis]));
  if (covers(a, b) || covers(b, a)) return;
  refuse("In 'valid' mode, one array must be at least as large as the other along every axis. Use 'full' or 'same'.");
}

/** Where either operand has one element, to convolve is to broadcast, unless a border repeats that element. */
const longAxes = (a: NdArray, b: NdArray, axes: number[], border: Border = "zero"): number[] =>
  axes.filter((axis) => (a.shape[axis] !== 1 || border !== "zero") && b.shape[axis] !== 1);

/** The sizes along a convolved axis. Only the signal's may be null. */
export function sizesAlong(signal: NdArray, kernel: NdArray, axis: number): [samples: Size, taps: number] {
  const samples = signal.shape[axis];
  if (typeof samples === "number") checkLength(samples);
  return [samples, checkLength(fixedSize(kernel.shape, axis, "a convolution's kernel"))];
}

/** The part of the full convolution that a mode keeps. "same" keeps as many elements as the signal has. */
function extentOf(context: Context, mode: Mode, [samples, taps]: [Size, number]): { start: number; size: Size } {
  if (mode === "full") return { start: 0, size: sumOfSizes(samples, taps - 1) };
  if (mode === "same") return { start: (taps - 1) >> 1, size: samples };
  if (typeof samples === "number") return { start: Math.min(samples, taps) - 1, size: Math.abs(samples - taps) + 1 };
  context.require(samples, taps);
  return { start: taps - 1, size: sumOfSizes(samples, 1 - taps) };
}

const hasNullAxis = (x: NdArray, axes: number[]): boolean => axes.some((axis) => typeof x.shape[axis] !== "number");

/** `scipy.signal.fftconvolve`, with `border` around `a`. */
function convolved(
  context: Context,
  a: NdArray,
  b: NdArray,
  mode: Mode,
  givenAxes: number[],
  border: Border,
): ArrayNode {
  const { builder } = context;
  const axes = longAxes(a, b, givenAxes, border).sort((x, y) => x - y);
  const isSymmetric = mode !== "same" && border === "zero";
  const [first, second] = isSymmetric && hasNullAxis(b, axes) ? [b, a] : [a, b];
  const extents = axes.map((axis) => ({ axis, ...extentOf(context, mode, sizesAlong(first, second, axis)) }));
  if (mode === "valid") checkCovering(a, b, axes);
  broadcastShape([a, b].map(({ shape }) => shape.map((size, axis) => (axes.includes(axis) ? 1 : size))));
  const swaps = border === "zero" && !hasNullAxis(first, axes) && isLarger(second, first);
  const [signal, kernel] = (swaps ? [second, first] : [first, second]).map((x) => inexact(context, x));
  const result = convolve(builder, signal, kernel, extents, EDGE_OF_BORDER[border]);
  if (mode !== "same") return result;
  // "same" gives the first operand's shape, even along the axes where it was broadcast.
  const centre = (y: ArrayNode, axis: number): ArrayNode => {
    if (a.shape[axis] !== 1) return y;
    return slice(builder, y, axis, { start: (fixedSize(y.shape, axis, "'same' mode") - 1) >> 1, step: 1, count: 1 });
  };
  return [...a.shape.keys()].reduce(centre, result);
}

/** `border` is fftgen's own argument, as in a descriptor. */
function toModeAndBorder(givenMode: Value = "full", givenBorder: Value = "zero"): [Mode, Border] {
  const [mode, border] = [toChoice(givenMode, "`mode`", MODES), toChoice(givenBorder, "`border`", BORDERS)];
  if (mode === "valid" && border !== "zero")
    refuse("'valid' mode has no `border`. Use 'full' or 'same', or remove it.");
  return [mode, border];
}

/** The result of a function whose result is an integer if its operands are. */
function exactResult(context: Context, name: string, node: ArrayNode, operands: NdArray[]): NdArray {
  const kind = widest(operands.map((x) => x.kind));
  if (kind === "bool") refuseBooleans(name);
  if (kind !== "int") return context.array(node, kind);
  if (!context.builder.factsOf(node).isConstant)
    refuse(`\`${name}\` takes floats here. Convert one operand with \`* 1.0\`.`);
  return context.array(context.make("floor", context.make("add", node, 0.5)), kind);
}

const reversed = (context: Context, x: NdArray): NdArray =>
  context.array(correlationKernel(context.builder, x.node, [...x.shape.keys()]), x.kind);

function scipyFunction(name: "convolve" | "correlate"): Callable {
  return builtin(
    `${name}(in1, in2, mode?, method?, *, border?)`,
    (context, first, second, givenMode, method = "auto", givenBorder?: Value) => {
      const [a, b] = operandsOf(context, first, second);
      const [mode, border] = toModeAndBorder(givenMode, givenBorder);
      const axes = [...a.shape.keys()];
      toChoice(method, "`method`", ["auto", "direct", "fft"]);
      const result = convolved(context, a, name === "correlate" ? reversed(context, b) : b, mode, axes, border);
      if (mode === "valid") checkCovering(a, b, axes);
      return exactResult(context, name, result, [a, b]);
    },
  );
}

const fftFunction = (name: string): Callable =>
  builtin(
    `${name}(in1, in2, mode?, axes?, *, border?)`,
    (context, first, second, givenMode, givenAxes?: Value, givenBorder?: Value) => {
      const [mode, border] = toModeAndBorder(givenMode, givenBorder);
      const [a, b] = operandsOf(context, first, second);
      const axes = axesOrAll(a, givenAxes);
      if (axes.length === 0) refuse("There is no axis to convolve. Give arrays, and at least one axis.");
      // SciPy then only multiplies, and keeps the operands' dtype.
      const least = longAxes(a, b, axes).length === 0 ? "bool" : "float";
      const kind = widest([a.kind, b.kind, least]);
      if (kind === "bool" || kind === "int")
        refuse(`\`${name}\` takes floats here. Convert one operand with \`* 1.0\`.`);
      return context.array(convolved(context, a, b, mode, axes, border), kind);
    },
  );

function numpyFunction(name: "convolve" | "correlate", defaultMode: Mode): Callable {
  return builtin(`${name}(a, v, mode?)`, (context, first, second, givenMode = defaultMode) => {
    const { builder } = context;
    const [a, v] = [first, second].map((value) => {
      const x = nonEmpty(toArray(context, value));
      if (x.rank > 1 || (x.rank === 0 && name === "correlate"))
        refuse(`\`np.${name}\` takes vectors. Use \`fftconvolve(a, b, axes=-1)\` for rows.`);
      return context.array(withRank(builder, x.node, 1), x.kind);
    });
    const mode = toChoice(givenMode, "`mode`", MODES);
    const weights = name === "correlate" ? reversed(context, v) : v;
    const swaps = isLarger(v, a);
    const [signal, kernel] = swaps ? [weights, a] : [a, weights];
    const [samples, taps] = sizesAlong(signal, kernel, 0);
    // NumPy's "same" has the size of the longer vector, which a null one must therefore be.
    if (mode === "same") context.require(samples, taps + Number(swaps));
    const { start, size } = extentOf(context, mode, [samples, taps]);
    // To correlate with a longer vector, NumPy swaps the two and reverses the result. That moves an odd margin.
    const isMoved = name === "correlate" && swaps && mode === "same";
    const axes = taps === 1 ? [] : [{ axis: 0, start: isMoved ? taps >> 1 : start, size }];
    const result = convolve(builder, inexact(context, signal), inexact(context, kernel), axes);
    return exactResult(context, name, result, [a, v]);
  });
}

export const SCIPY_CONVOLUTIONS: Callable[] = [
  scipyFunction("convolve"),
  scipyFunction("correlate"),
  fftFunction("fftconvolve"),
  fftFunction("oaconvolve"),
];

export const NUMPY_CONVOLUTIONS: Callable[] = [numpyFunction("convolve", "full"), numpyFunction("correlate", "valid")];
