/** The convolutions of `scipy.ndimage`, whose result has the input's shape and whose `mode` is the border. */
import type { Border } from "../../../descriptor/problem.ts";
import { alongAxis } from "../../arrays/permute.ts";
import { convolve, correlationKernel, EDGE_OF_BORDER } from "../../arrays/signals.ts";
import { refuse } from "../refusal.ts";
import { isAbsent, perAxis, toAxis, toChoice, toFloat, toInteger } from "../values/arguments.ts";
import { inexact, nonEmpty, toArray } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import { type NdArray, widest } from "../values/ndarray.ts";
import { type Callable, Sequence, showShape, type Value } from "../values/values.ts";
import { sizesAlong } from "./convolution.ts";
import { builtin } from "./signature.ts";

const BORDER_OF_MODE = {
  reflect: "reflect",
  constant: "zero",
  nearest: "nearest",
  mirror: "mirror",
  wrap: "wrap",
  "grid-mirror": "reflect",
  "grid-constant": "zero",
  "grid-wrap": "wrap",
} satisfies Record<string, Border>;

type Name = "convolve" | "correlate";

function toBorder(output?: Value, mode: Value = "reflect", fill: Value = 0): Border {
  if (!isAbsent(output)) refuse("`output` is not supported. Leave it out, and assign the result.");
  const border =
    BORDER_OF_MODE[toChoice(mode, "`mode`", Object.keys(BORDER_OF_MODE) as (keyof typeof BORDER_OF_MODE)[])];
  if (border !== "zero" || toFloat(fill, "`cval`") === 0) return border;
  return refuse("`cval` must be 0. Filter `input - cval`, and add `cval * weights.sum()` to the result.");
}

/** `weights` has the rank of `input`, and `origins` one entry for each axis. */
function filtered(
  context: Context,
  name: Name,
  [input, weights]: NdArray[],
  border: Border,
  origins: Value[],
): NdArray {
  const { builder } = context;
  if (input.kind === "bool" || input.kind === "int")
    refuse(`SciPy's \`${name}\` truncates its result to the integers of its input. Convert that with \`* 1.0\`.`);
  const all = [...input.shape.keys()];
  const extents = all.flatMap((axis) => {
    const [size, taps] = sizesAlong(input, weights, axis);
    const origin = toInteger(origins[axis], "`origin`");
    const [least, most] = [-(taps >> 1), (taps - 1) >> 1];
    if (origin < least || origin > most)
      refuse(`\`origin\` ${origin} lies outside the weights. Use ${least} to ${most}.`);
    // The weight at taps // 2 + origin lies on the result's own position.
    const centre = (taps >> 1) + origin;
    return taps === 1 ? [] : [{ axis, start: name === "convolve" ? centre : taps - 1 - centre, size }];
  });
  const given = inexact(context, weights);
  const kernel = name === "correlate" ? correlationKernel(builder, given, all) : given;
  const result = convolve(builder, input.node, kernel, extents, EDGE_OF_BORDER[border]);
  return context.array(result, widest([input.kind, weights.kind]));
}

const overAllAxes = (name: Name): Callable =>
  builtin(
    `${name}(input, weights, output?, mode?, cval?, origin?)`,
    (context, first, second, output?: Value, mode?: Value, fill?: Value, origin: Value = 0n) => {
      const [input, weights] = [first, second].map((value) => nonEmpty(toArray(context, value)));
      if (input.rank !== weights.rank) {
        const shapes = `${showShape(input.shape)} and ${showShape(weights.shape)}`;
        refuse(`The shapes ${shapes} differ in rank. Add axes to the weights with \`None\`.`);
      }
      const origins = origin instanceof Sequence ? perAxis(origin) : input.shape.map(() => origin);
      if (origins.length !== input.rank) refuse(`\`origin\` has ${origins.length} entries. Give one for each axis.`);
      return filtered(context, name, [input, weights], toBorder(output, mode, fill), origins);
    },
  );

const alongOneAxis = (name: Name): Callable =>
  builtin(
    `${name}1d(input, weights, axis?, output?, mode?, cval?, origin?)`,
    (context, first, second, givenAxis = -1n, output?: Value, mode?: Value, fill?: Value, origin: Value = 0n) => {
      const [input, vector] = [first, second].map((value) => nonEmpty(toArray(context, value)));
      if (vector.rank !== 1) refuse(`The weights have the shape ${showShape(vector.shape)}. Give a vector.`);
      const axis = toAxis(givenAxis, input.rank);
      const weights = context.array(alongAxis(context.builder, vector.node, axis, input.rank), vector.kind);
      const origins = input.shape.map((_, each) => (each === axis ? origin : 0n));
      return filtered(context, name, [input, weights], toBorder(output, mode, fill), origins);
    },
  );

export const NDIMAGE_CONVOLUTIONS: Callable[] = (["convolve", "correlate"] as const).flatMap((name) => [
  overAllAxes(name),
  alongOneAxis(name),
]);
