/** NumPy's reductions, and `einsum`. */
import { evaluate } from "../../../../runtime/size.ts";
import { LIMITS } from "../../../descriptor/limits.ts";
import { volume } from "../../../math/sizes.ts";
import { EXACT_IN_F32 } from "../../arrays/numbers.ts";
import { argmax, argmin } from "../../arrays/peaks.ts";
import { dropAxes } from "../../arrays/permute.ts";
import { reduce, sizeValue } from "../../arrays/reduce.ts";
import type { ArrayNode } from "../../graph/nodes.ts";
import { refuseComplex } from "../operators/array-arithmetic.ts";
import { broadcastLabels, contract, type Labelled } from "../operators/contraction.ts";
import { refuse, refuseLimit } from "../refusal.ts";
import { isAbsent, refuseArgument, toAxes, toAxis, toFlag, toKind } from "../values/arguments.ts";
import { cast, inexact, nonEmpty, toArray } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import { type Kind, type NdArray, widest } from "../values/ndarray.ts";
import { type Callable, Sequence, showShape, type Value } from "../values/values.ts";
import { builtin } from "./signature.ts";

type Reduction = (context: Context, x: NdArray, axes: number[]) => [ArrayNode, Kind];

function reduced(context: Context, run: Reduction, x: NdArray, axis?: Value, keepdims?: Value): NdArray {
  if (axis instanceof Sequence && axis.type !== "tuple") refuseArgument("`axis`", "an integer or a tuple", axis);
  const axes = isAbsent(axis) ? [...x.shape.keys()] : toAxes(axis, x.rank);
  const [node, kind] = run(context, nonEmpty(x), axes);
  return context.array(toFlag(keepdims, "`keepdims`") ? node : dropAxes(context.builder, node, axes), kind);
}

const sum: Reduction = (context, x, axes) => {
  const kind = widest([x.kind, "int"]);
  return [reduce(context.builder, "sum", context.stored(x.node, kind), axes), kind];
};

const mean: Reduction = (context, x, axes) => {
  const { builder, make } = context;
  const sizes = axes.map((axis) => sizeValue(builder, x.shape[axis], "real"));
  const count = sizes.reduce((a, b) => make("multiply", a, b), sizeValue(builder, 1, "real"));
  return [make("divide", reduce(builder, "sum", inexact(context, x), axes), count), widest([x.kind, "float"])];
};

const additive = (name: string, run: Reduction): Callable =>
  builtin(`${name}(a, axis?, dtype?, *, keepdims?)`, (context, a, axis?: Value, dtype?: Value, keepdims?: Value) => {
    const x = toArray(context, a);
    if (isAbsent(dtype)) return reduced(context, run, x, axis, keepdims);
    const result = reduced(context, run, cast(context, x, toKind(dtype)), axis, keepdims);
    return result.kind === toKind(dtype) ? result : refuseArgument("`dtype`", "float or complex here", dtype);
  });

function extreme(name: string, which: "max" | "min"): Callable {
  const run: Reduction = ({ builder }, x, axes) =>
    x.kind === "complex" ? refuseComplex(name) : [reduce(builder, which, x.node, axes), x.kind];
  return builtin(`${name}(a, axis?, *, keepdims?)`, (context, a, axis?: Value, keepdims?: Value) =>
    reduced(context, run, toArray(context, a), axis, keepdims),
  );
}

function peakPosition(name: string, find: typeof argmax): Callable {
  const run: Reduction = (context, x, axes) => {
    const { builder } = context;
    if (x.kind === "complex") refuseComplex(name);
    if (evaluate(volume(axes.map((axis) => x.shape[axis])), builder.least) > LIMITS.integer) {
      refuseLimit(`\`${name}\` gives 32-bit positions, too few for the shape ${showShape(x.shape)}. Give an \`axis\`.`);
    }
    // Integers are compared as f32.
    if (x.node.type === "integer" && builder.factsOf(x.node).range.some((end) => Math.abs(end) > EXACT_IN_F32)) {
      refuse(`\`${name}\` cannot tell integers apart beyond 2 ** 24. Make them floats first, with \`* 1.0\`.`);
    }
    return [find(builder, inexact(context, x), axes), "int"];
  };
  return builtin(`${name}(a, axis?, *, keepdims?)`, (context, a, axis?: Value, keepdims?: Value) => {
    const x = toArray(context, a);
    return reduced(context, run, x, isAbsent(axis) ? axis : BigInt(toAxis(axis, x.rank)), keepdims);
  });
}

const TERM = /^[a-zA-Z]*(\.\.\.)?[a-zA-Z]*$/;

/** A term's labels, with `spare` axes for its `...`. */
function labelsOf(term: string, spare: number): string[] {
  const [before, after] = term.split("...");
  const labels = after === undefined ? [...before] : [...before, ...broadcastLabels(Math.max(0, spare)), ...after];
  if (new Set(labels).size < labels.length)
    refuse(`'${term}' repeats a letter. Diagonals are not supported: use each once.`);
  return labels;
}

const lettersOf = (term: string): string[] => [...term.replace("...", "")];

function einsum(context: Context, subscripts: Value, given: Value): NdArray {
  if (typeof subscripts !== "string") refuseArgument("`subscripts`", "a string such as 'ij,jk->ik'", subscripts);
  const arrays = (given as Sequence).items.map((item) => toArray(context, item));
  if (arrays.length < 1 || arrays.length > 2) refuse("`einsum` takes one or two arrays. Call it once for each pair.");
  context.spend(subscripts.length);
  const [left, right, ...surplus] = subscripts.replaceAll(" ", "").split("->");
  const terms = left.split(",");
  const isTerm = (term: string): boolean => term.length <= 2 * LIMITS.rank && TERM.test(term);
  if (surplus.length > 0 || terms.length !== arrays.length || ![...terms, right ?? ""].every(isTerm)) {
    refuseArgument("`subscripts`", "one term of letters for each array, as in 'ij,jk->ik'", subscripts);
  }
  const spares = arrays.map(({ rank }, index) => rank - lettersOf(terms[index]).length);
  const operands = arrays.map((array, index): Labelled => {
    const labels = labelsOf(terms[index], spares[index]);
    if (labels.length === array.rank) return { array, labels };
    return refuse(`'${terms[index]}' does not fit the shape ${showShape(array.shape)}. Give one letter for each axis.`);
  });
  const letters = terms.flatMap(lettersOf);
  const unpaired = letters.filter((letter) => letters.indexOf(letter) === letters.lastIndexOf(letter));
  const output = right ?? `...${unpaired.sort().join("")}`;
  const spare = Math.max(...spares);
  if (lettersOf(output).some((letter) => !letters.includes(letter)) || (spare > 0 && !output.includes("..."))) {
    refuse(`The result '${output}' does not fit the operands. Use only their letters, and keep their '...'.`);
  }
  const result = contract(context, operands, labelsOf(output, spare));
  // With nothing to multiply or to sum, NumPy gives a view.
  return arrays.length === 1 && result.rank === arrays[0].rank ? arrays[0].view(result.node) : result;
}

export const REDUCTIONS: Callable[] = [
  additive("sum", sum),
  additive("mean", mean),
  extreme("max", "max"),
  extreme("amax", "max"),
  extreme("min", "min"),
  extreme("amin", "min"),
  peakPosition("argmax", argmax),
  peakPosition("argmin", argmin),
  builtin("einsum(subscripts, *operands, optimize?)", einsum),
];
