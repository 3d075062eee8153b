/** NumPy's pointwise functions. */
import { type ElementaryFunction, elementary } from "../../arrays/elementary.ts";
import { number, numberOf } from "../../arrays/numbers.ts";
import type { ArrayNode } from "../../graph/nodes.ts";
import { arrayArithmetic, commonKind, refuseBooleans, refuseComplex } from "../operators/array-arithmetic.ts";
import { refuse } from "../refusal.ts";
import { isAbsent, toFlag } from "../values/arguments.ts";
import { cast, commonNodes, inexact, toArray } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import { type Kind, type NdArray, widest } from "../values/ndarray.ts";
import { type Callable, isPythonNumber, partsOf, type Value } from "../values/values.ts";
import { builtin, ofArray } from "./signature.ts";

const unary = (name: string, run: (context: Context, x: NdArray) => NdArray): Callable => ofArray(`${name}(x)`, run);

const binary = (name: string, run: (context: Context, a: NdArray, b: NdArray) => NdArray): Callable =>
  builtin(`${name}(x1, x2)`, (context, a, b) => run(context, toArray(context, a), toArray(context, b)));

const realKind = (kind: Kind): Kind => (kind === "complex" ? "float" : kind);

/** The kind of a function's result that is never an integer. */
const inexactKind = (name: string, kind: Kind): Kind =>
  kind === "bool" ? refuseBooleans(name) : widest([kind, "float"]);

const ofFloats = (name: string, run: (context: Context, x: ArrayNode) => ArrayNode): Callable =>
  unary(name, (context, x) => context.array(run(context, inexact(context, x)), inexactKind(name, x.kind)));

const ELEMENTARY: ElementaryFunction[] = ["sqrt", "exp", "log", "log10", "log1p", "sin", "cos", "tanh"];

/** Integers are already whole. */
const rounding = (name: string, run: (make: Context["make"], x: ArrayNode) => ArrayNode): Callable =>
  unary(name, (context, x) => {
    if (x.kind === "complex") refuseComplex(name);
    return context.array(x.kind === "float" ? run(context.make, x.node) : x.node, x.kind);
  });

function roundHalfToEven(make: Context["make"], x: ArrayNode): ArrayNode {
  const below = make("floor", x);
  const excess = make("subtract", x, below);
  return make(
    "add",
    below,
    make("where", make("equal", excess, 0.5), make("remainder", below, 2), make("less", 0.5, excess)),
  );
}

function part(context: Context, name: "real" | "imag", x: NdArray): NdArray {
  const kind = realKind(x.kind);
  const node = context.stored(context.make(name, inexact(context, x)), kind);
  if (x.isScalar) return context.array(node, kind);
  return x.view(node, { kind, readOnly: name === "imag" && x.kind !== "complex" });
}

/** `.real` and `.imag`, which keep a Python number one. */
export function partOfValue(context: Context, name: "real" | "imag", value: Value): Value {
  if (!isPythonNumber(value)) return part(context, name, toArray(context, value));
  if (typeof value === "bigint" || typeof value === "boolean") return name === "real" ? BigInt(value) : 0n;
  return partsOf(value)[name === "real" ? "re" : "im"];
}

function extreme(context: Context, name: "maximum" | "minimum", a: NdArray, b: NdArray): NdArray {
  const kind = commonKind(a, b);
  if (kind === "complex") refuseComplex(name);
  return context.array(context.make(name, ...commonNodes(context, [a, b], kind)), kind);
}

export function clip(context: Context, a: Value, low?: Value, high?: Value): NdArray {
  const x = toArray(context, a);
  const raised = isAbsent(low) ? context.array(x.node, x.kind) : extreme(context, "maximum", x, toArray(context, low));
  return isAbsent(high) ? raised : extreme(context, "minimum", raised, toArray(context, high));
}

export function where(context: Context, ...values: Value[]): NdArray {
  const [condition, a, b] = values.map((value) => toArray(context, value));
  commonKind(condition, a, b);
  const kind = widest([a.kind, b.kind]);
  const mask = cast(context, condition, "bool");
  // Constant integers that the inputs choose between are no longer constant.
  const [, ...choices] = commonNodes(context, [mask, a, b], kind);
  return context.created(context.make("where", mask.node, ...choices), kind);
}

export const absolute = (context: Context, x: NdArray): NdArray =>
  context.array(context.make("abs", x.node), realKind(x.kind));

const conjugate = (name: string): Callable =>
  unary(name, (context, x) =>
    x.kind === "bool" ? refuseBooleans(name) : context.array(context.make("conj", x.node), x.kind),
  );

const ofTwoReals = (name: string, run: (make: Context["make"], a: ArrayNode, b: ArrayNode) => ArrayNode): Callable =>
  binary(name, (context, a, b) => {
    if (inexactKind(name, commonKind(a, b)) === "complex") refuseComplex(name);
    return context.array(run(context.make, inexact(context, a), inexact(context, b)), "float");
  });

export const POINTWISE_FUNCTIONS: Callable[] = [
  ...ELEMENTARY.map((name) => ofFloats(name, ({ builder }, x) => elementary(builder, name, x))),
  ofFloats("log2", ({ builder, make }, x) => {
    // A number's is exact at powers of two, since sizes are computed from it.
    const known = x.type === "real" && x.shape.length === 0 ? numberOf(x) : undefined;
    return known ? number(builder, Math.log2(known.re)) : make("divide", elementary(builder, "log", x), Math.LN2);
  }),
  unary("abs", absolute),
  unary("absolute", absolute),
  conjugate("conj"),
  conjugate("conjugate"),
  builtin("real(val)", (context, value) => partOfValue(context, "real", value)),
  builtin("imag(val)", (context, value) => partOfValue(context, "imag", value)),
  builtin("angle(z, deg?)", (context, z, deg?: Value) => {
    const x = toArray(context, z);
    const kind = realKind(inexactKind("angle", x.kind));
    const radians = context.make("angle", inexact(context, x));
    return context.array(context.make("multiply", radians, toFlag(deg, "`deg`") ? 180 / Math.PI : 1), kind);
  }),
  unary("square", (context, x) => (x.kind === "bool" ? refuseBooleans("square") : arrayArithmetic(context, "*", x, x))),
  unary("sign", (context, x) =>
    x.kind === "bool" ? refuseBooleans("sign") : context.array(elementary(context.builder, "sign", x.node), x.kind),
  ),
  rounding("floor", (make, x) => make("floor", x)),
  rounding("ceil", (make, x) => make("negative", make("floor", make("negative", x)))),
  rounding("round", roundHalfToEven),
  ofTwoReals("arctan2", (make, y, x) => make("arctan2", y, x)),
  ofTwoReals("hypot", (make, a, b) => make("abs", make("complex", a, b))),
  binary("power", (context, a, b) => arrayArithmetic(context, "**", a, b)),
  binary("matmul", (context, a, b) => arrayArithmetic(context, "@", a, b)),
  binary("maximum", (context, a, b) => extreme(context, "maximum", a, b)),
  binary("minimum", (context, a, b) => extreme(context, "minimum", a, b)),
  builtin(
    "clip(a, a_min?, a_max?, *, min?, max?)",
    (context, a, low?: Value, high?: Value, min?: Value, max?: Value) => {
      if (low === undefined && high === undefined) return clip(context, a, min, max);
      if (low !== undefined && high !== undefined && min === undefined && max === undefined)
        return clip(context, a, low, high);
      return refuse("`clip` takes both `a_min` and `a_max`, or else `min` and `max`. Give None for an open end.");
    },
  ),
  builtin("where(condition, x, y)", where),
];
