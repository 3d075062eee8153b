/** Arrays made from numbers. They are formulas in the graph, and are never spelled out here. */
import type { Size } from "../../../../runtime/program.ts";
import { volume } from "../../../math/sizes.ts";
import { overwrite } from "../../arrays/assemble.ts";
import { broadcastTo } from "../../arrays/axes.ts";
import { alongAxis, withRank } from "../../arrays/permute.ts";
import { reshape } from "../../arrays/reshape.ts";
import { arithmetic } from "../operators/operators.ts";
import { refuse } from "../refusal.ts";
import {
  isAbsent,
  knownNumber,
  perAxis,
  refuseArgument,
  toChoice,
  toFlag,
  toFloat,
  toInteger,
  toKind,
  toShape,
  toSize,
} from "../values/arguments.ts";
import { broadcastsTo, cast, nonEmpty, toArray } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import { isWider, type Kind, NdArray, widest } from "../values/ndarray.ts";
import { type Callable, showShape, tuple, UnknownSize, type Value } from "../values/values.ts";
import { builtin } from "./signature.ts";

const positions = (context: Context, size: Size): NdArray =>
  context.array(
    context.builder.node({ kind: "positions", size, type: typeof size === "number" ? "real" : "integer" }),
    "int",
  );

const kindOr = (dtype: Value | undefined, fallback: Kind): Kind => (isAbsent(dtype) ? fallback : toKind(dtype));

/** `start + step * positions`. */
const progression = (context: Context, size: Size, start: Value, step: Value): NdArray =>
  arithmetic(context, "+", arithmetic(context, "*", positions(context, size), step), start) as NdArray;

function arange(context: Context, first?: Value, second?: Value, third?: Value, dtype?: Value): NdArray {
  const [start = 0n, stop] = isAbsent(second) ? [0n, first] : [first, second];
  const step = third ?? 1n;
  if (stop === undefined) refuse("`arange` needs `stop`. It takes (start, stop, step, dtype).");
  const [from, by] = [toFloat(start, "`start`"), toFloat(step, "`step`")];
  const areIntegers = [start, stop, step].every((value) => !isWider(toArray(context, value).kind, "int"));
  const kind = kindOr(dtype, areIntegers ? "int" : "float");
  if (kind === "bool" || (kind === "int" && !areIntegers))
    refuse(`\`arange\` cannot count these as ${kind}. Leave \`dtype\` out.`);
  if (stop instanceof UnknownSize && areIntegers && by === 1) {
    const size = toSize(context, arithmetic(context, "-", stop, BigInt(from)), "`stop`");
    return cast(context, progression(context, size, start, step), kind);
  }
  const steps = Math.ceil((toFloat(stop, "`stop`") - from) / by);
  if (!Number.isFinite(steps))
    refuse("`arange` cannot count these steps. Give finite bounds and a step that is not 0.");
  const size = toInteger(BigInt(Math.max(0, steps)), "The length of `arange`");
  // NumPy steps by the difference of its first two values.
  const values = areIntegers
    ? progression(context, size, start, step)
    : progression(context, size, from, from + by - from);
  return cast(context, values, kind);
}

function linspace(
  context: Context,
  start: Value,
  stop: Value,
  num: Value = 50n,
  endpoint: Value = true,
  dtype?: Value,
): NdArray {
  const size = toInteger(num, "`num`", 0);
  const [first, last] = [start, stop].map((value) => {
    const end = toArray(context, value);
    if (end.rank > 0) refuseArgument("Each end of `linspace`", "a number", value);
    return cast(context, end, widest([end.kind, "float"]));
  });
  const intervals = Math.max(1, toFlag(endpoint, "`endpoint`") ? size - 1 : size);
  const step = arithmetic(context, "/", arithmetic(context, "-", last, first), BigInt(intervals));
  const values = progression(context, size, first, step);
  const kind = kindOr(dtype, values.kind);
  if (kind === "int" || kind === "bool") refuse("`linspace` gives floats here. Leave `dtype` out, and use `floor`.");
  // NumPy sets the last value to `stop`, which the steps may miss by their rounding.
  const reached = knownNumber(arithmetic(context, "+", arithmetic(context, "*", step, BigInt(intervals)), first));
  const isExact = reached !== undefined && reached === knownNumber(last);
  if (isExact || intervals !== size - 1) return cast(context, values, kind);
  const end = withRank(context.builder, last.node, 1);
  const node = overwrite(context.builder, values.node, [{ start: size - 1, step: 1, count: 1 }], end);
  return cast(context, context.array(node, values.kind), kind);
}

function full(context: Context, shape: readonly Size[], value: Value, dtype: Value | undefined, kind?: Kind): NdArray {
  const given = toArray(context, value);
  const x = cast(context, given, kindOr(dtype, kind ?? given.kind));
  if (!broadcastsTo(x.shape, shape))
    refuse(`The shape ${showShape(x.shape)} cannot fill ${showShape(shape)}. Give a number.`);
  return context.created(broadcastTo(context.builder, x.node, shape), x.kind);
}

const filled = (name: string, value: bigint): Callable[] => [
  builtin(`${name}(shape, dtype?)`, (context, shape, dtype?: Value) =>
    full(context, toShape(context, shape), value, dtype, "float"),
  ),
  builtin(`${name}_like(a, dtype?)`, (context, a, dtype?: Value) => {
    const { shape, kind } = toArray(context, a);
    return full(context, shape, value, dtype, kind);
  }),
];

function meshgrid(context: Context, given: Value, indexing: Value = "xy", sparse?: Value): Value {
  const { builder } = context;
  const vectors = perAxis(given).map((item) => nonEmpty(toArray(context, item)));
  const swaps = toChoice(indexing, "`indexing`", ["xy", "ij"]) === "xy" && vectors.length > 1;
  const axisOf = (index: number): number => (swaps && index < 2 ? 1 - index : index);
  const shape = vectors.map((_, axis) => volume(vectors[axisOf(axis)].shape));
  const grids = vectors.map(({ node, kind }, index) => {
    const line = alongAxis(builder, reshape(builder, node, [shape[axisOf(index)]]), axisOf(index), shape.length);
    return context.array(toFlag(sparse, "`sparse`") ? line : broadcastTo(builder, line, shape), kind);
  });
  return tuple(grids);
}

function frequencies(name: string, bins: (context: Context, n: number) => Value): Callable {
  return builtin(`${name}(n, d?)`, (context, count, d: Value = 1) => {
    const n = toInteger(count, "`n`", 1);
    return arithmetic(
      context,
      "*",
      bins(context, n),
      arithmetic(context, "/", 1, arithmetic(context, "*", BigInt(n), d)),
    );
  });
}

export const FREQUENCIES: Callable[] = [
  frequencies("fftfreq", (context, n) => {
    const half = BigInt(n >> 1);
    return arithmetic(context, "-", arithmetic(context, "%", progression(context, n, half, 1n), BigInt(n)), half);
  }),
  frequencies("rfftfreq", (context, n) => positions(context, (n >> 1) + 1)),
];

export function copy(context: Context, value: Value, dtype?: Value): NdArray {
  const x = toArray(context, value);
  return cast(context, x, kindOr(dtype, x.kind));
}

export const CREATION: Callable[] = [
  builtin("arange(start?, stop?, step?, dtype?)", arange),
  builtin("linspace(start, stop, num?, endpoint?, *, dtype?)", linspace),
  ...filled("zeros", 0n),
  ...filled("ones", 1n),
  builtin("full(shape, fill_value, dtype?)", (context, shape, value, dtype?: Value) =>
    full(context, toShape(context, shape), value, dtype),
  ),
  builtin("array(object, dtype?)", copy),
  builtin("copy(a)", copy),
  builtin("asarray(a, dtype?)", (context, a, dtype?: Value) => {
    const isKept = a instanceof NdArray && kindOr(dtype, a.kind) === a.kind;
    if (!isKept) return copy(context, a, dtype);
    // Whether NumPy copies for a `dtype` depends on a width, which pipelines do not track.
    return isAbsent(dtype) ? a : a.view(a.node);
  }),
  builtin("meshgrid(*xi, indexing?, sparse?)", meshgrid),
];
