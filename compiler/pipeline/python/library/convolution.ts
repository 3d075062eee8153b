/** Convolutions and correlations: SciPy's, and NumPy's, whose defaults and "same" mode differ. */
import { slice } from "../../arrays/axes.ts";
import { withRank } from "../../arrays/permute.ts";
import { convolve, correlationKernel } from "../../arrays/signals.ts";
import type { ArrayNode } from "../../graph/nodes.ts";
import { refuseBooleans } from "../operators/array-arithmetic.ts";
import { isLarger } from "../operators/contraction.ts";
import { refuse } from "../refusal.ts";
import { knownSize, toChoice } from "../values/arguments.ts";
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

/** In "valid" mode, one operand must cover the other. */
function checkCovering(a: NdArray, b: NdArray, axes: number[]): void {
  const covers = (x: NdArray, y: NdArray): boolean =>
    axes.every((axis) => y.shape[axis] === 1 || (x.shape[axis] !== 1 && x.shape[axis] >= y.shape[axis]));
  if (covers(a, b) || covers(b, a)) return;
  refuse("In 'valid' mode, one array must be at least as large as the other along every axis. Use 'full' or 'same'.");
}

/** Where either operand has one element, to convolve is to broadcast. */
const longAxes = (a: NdArray, b: NdArray, axes: number[]): number[] =>
  axes.filter((axis) => a.shape[axis] !== 1 && b.shape[axis] !== 1);

/** `scipy.signal.fftconvolve`. */
function convolved(context: Context, a: NdArray, b: NdArray, mode: Mode, givenAxes: number[]): ArrayNode {
  const { builder } = context;
  const axes = longAxes(a, b, givenAxes).sort((x, y) => x - y);
  const extents = axes.map((axis) => {
    const [n, m] = [a, b].map(({ shape }) => checkLength(knownSize(shape, axis, "a convolution")));
    const size = { full: n + m - 1, same: n, valid: Math.abs(n - m) + 1 }[mode];
    return { axis, start: (n + m - 1 - size) >> 1, size };
  });
  if (mode === "valid") checkCovering(a, b, axes);
  broadcastShape([a, b].map(({ shape }) => shape.map((size, axis) => (axes.includes(axis) ? 1 : size))));
  const [signal, kernel] = (isLarger(b, a) ? [b, a] : [a, b]).map((x) => inexact(context, x));
  const result = convolve(builder, signal, kernel, extents);
  if (mode !== "same") return result;
  // "same" gives the first operand's shape, even along the axes where it was broadcast.
  const centre = (y: ArrayNode, axis: number): ArrayNode => {
    if (a.shape[axis] !== 1) return y;
    return slice(builder, y, axis, { start: (knownSize(y.shape, axis, "'same' mode") - 1) >> 1, step: 1, count: 1 });
  };
  return [...a.shape.keys()].reduce(centre, result);
}

/** The result of a function that keeps integers so. */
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
  return builtin(`${name}(in1, in2, mode?, method?)`, (context, first, second, givenMode = "full", method = "auto") => {
    const [a, b] = operandsOf(context, first, second);
    const [mode, axes] = [toChoice(givenMode, "`mode`", MODES), [...a.shape.keys()]];
    toChoice(method, "`method`", ["auto", "direct", "fft"]);
    const result = convolved(context, a, name === "correlate" ? reversed(context, b) : b, mode, axes);
    if (mode === "valid") checkCovering(a, b, axes);
    return exactResult(context, name, result, [a, b]);
  });
}

const fftFunction = (name: string): Callable =>
  builtin(`${name}(in1, in2, mode?, axes?)`, (context, first, second, mode = "full", givenAxes?: Value) => {
    const [a, b] = operandsOf(context, first, second);
    const axes = axesOrAll(a, givenAxes);
    if (axes.length === 0) refuse("There is no axis to convolve. Give arrays, and at least one axis.");
    // SciPy then only multiplies, and keeps the operands' dtype.
    const least = longAxes(a, b, axes).length === 0 ? "bool" : "float";
    const kind = widest([a.kind, b.kind, least]);
    if (kind === "bool" || kind === "int") refuse(`\`${name}\` takes floats here. Convert one operand with \`* 1.0\`.`);
    return context.array(convolved(context, a, b, toChoice(mode, "`mode`", MODES), axes), kind);
  });

function numpyFunction(name: "convolve" | "correlate", defaultMode: Mode): Callable {
  return builtin(`${name}(a, v, mode?)`, (context, first, second, givenMode = defaultMode) => {
    const { builder } = context;
    const [a, v] = [first, second].map((value) => {
      const x = nonEmpty(toArray(context, value));
      if (x.rank > 1 || (x.rank === 0 && name === "correlate"))
        refuse(`\`np.${name}\` takes vectors. Use \`fftconvolve(a, b, axes=-1)\` for rows.`);
      return context.array(withRank(builder, x.node, 1), x.kind);
    });
    const [n, m] = [a, v].map(({ shape }) => checkLength(knownSize(shape, 0, "a convolution")));
    const size = { full: n + m - 1, same: Math.max(n, m), valid: Math.abs(n - m) + 1 }[
      toChoice(givenMode, "`mode`", MODES)
    ];
    // To correlate with a longer vector, NumPy swaps the two and reverses the result. That moves an odd margin.
    const start = (name === "correlate" && m > n ? Math.ceil : Math.floor)((n + m - 1 - size) / 2);
    const operands = [a, name === "correlate" ? reversed(context, v) : v].map((x) => inexact(context, x));
    const [signal, kernel] = m > n ? operands.reverse() : operands;
    const result = convolve(builder, signal, kernel, Math.min(n, m) === 1 ? [] : [{ axis: 0, start, size }]);
    return exactResult(context, name, result, [a, v]);
  });
}

export const SCIPY_CONVOLUTIONS: Callable[] = [
  scipyFunction("convolve"),
  scipyFunction("correlate"),
  fftFunction("fftconvolve"),
];

export const NUMPY_CONVOLUTIONS: Callable[] = [numpyFunction("convolve", "full"), numpyFunction("correlate", "valid")];
