/** Python's own functions and its `math` module, on the values that are known when the source is compiled. */
import { greatest, least } from "../../../math/sizes.ts";
import { FOLDS } from "../../arrays/numbers.ts";
import { copy } from "../library/creation.ts";
import { absolute, where } from "../library/pointwise.ts";
import { REDUCTIONS } from "../library/reductions.ts";
import { builtin } from "../library/signature.ts";
import { iterate } from "../operators/indexing.ts";
import { asSize } from "../operators/null-sizes.ts";
import { arithmetic, compare } from "../operators/operators.ts";
import { refuse } from "../refusal.ts";
import { isTrue, knownNumber, refuseArgument, toBigInteger, toFloat, toInteger } from "../values/arguments.ts";
import { toArray } from "../values/casts.ts";
import { checkedSize } from "../values/checked-builder.ts";
import type { Context } from "../values/context.ts";
import { type Kind, NdArray } from "../values/ndarray.ts";
import {
  type Arguments,
  Callable,
  Complex,
  describe,
  fromSize,
  isPythonNumber,
  kindOfNumber,
  OnePass,
  Sequence,
  Slice,
  tuple,
  UnknownSize,
  type Value,
} from "../values/values.ts";

function whole(value: Value, name: string, round: (value: number) => number): Value {
  if (value instanceof UnknownSize) return value;
  const known = knownNumber(value);
  if (typeof known === "bigint") return known;
  const float = toFloat(value, `The argument of \`${name}\``);
  return Number.isFinite(float) ? BigInt(round(float)) : refuseArgument(`The argument of \`${name}\``, "finite", value);
}

const roundHalfToEven = (value: number): number =>
  Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value);

const isScalar = (value: Value): boolean =>
  isPythonNumber(value) || value instanceof UnknownSize || (value instanceof NdArray && value.rank === 0);

const FLOAT_WORDS = new Map<Value, number>([
  ["inf", Infinity],
  ["-inf", -Infinity],
  ["nan", Number.NaN],
]);

function scalarAs(context: Context, value: Value, kind: "float" | "complex"): Value {
  if (!isScalar(value))
    refuse(`\`${kind}\` takes one number, not ${describe(value)}. Use \`.astype(${kind})\` for an array.`);
  const converted = copy(context, value, kind);
  return knownNumber(converted) ?? context.array(converted.node, kind);
}

function range(context: Context, first: Value, second?: Value, third: Value = 1n): Sequence {
  const bounds = second === undefined ? [0n, first, third] : [first, second, third];
  const [start, stop, step] = bounds.map((value) => toBigInteger(value, "Each argument of `range`"));
  if (step === 0n) refuse("The step of `range` cannot be 0. Leave it out for a step of 1.");
  const length = Math.max(0, Math.ceil(Number(stop - start) / Number(step)));
  context.spend(length);
  return new Sequence(
    "range",
    Array.from({ length }, (_, index) => start + BigInt(index) * step),
  );
}

/** Python keeps the first of equals. */
function better(context: Context, name: "max" | "min", best: Value, next: Value): Value {
  const [a, b] = [asSize(best), asSize(next)];
  if (a !== undefined && b !== undefined) return fromSize(checkedSize((name === "max" ? greatest : least)(a, b)));
  const isBetter = compare(context, name === "max" ? ">" : "<", next, best);
  if (knownNumber(isBetter) !== undefined) return isTrue(isBetter) ? next : best;
  if (toArray(context, best).kind !== toArray(context, next).kind) {
    refuse(
      `The type that \`${name}\` gives would depend on the inputs. Make both floats, or use \`${name}imum(a, b)\`.`,
    );
  }
  const chosen = where(context, isBetter, next, best);
  return context.array(chosen.node, chosen.kind);
}

/**
 * `sum`, `max` and `min` are both Python's and NumPy's. Single numbers get Python's meaning and arrays NumPy's, and a
 * call is refused where the two differ and the source may mean Python's.
 */
function sharedWithNumpy(name: "sum" | "max" | "min"): Callable {
  const numpy = REDUCTIONS.find((each) => each.name === name) as Callable;
  return new Callable(name, (context, given: Arguments) => {
    const { positional, keywords } = given;
    const [first] = positional;
    if (keywords.size > 0 || first === undefined) return numpy.call(context, given);
    const isList = positional.length === 1 && first instanceof Sequence;
    const items = isList ? [...iterate(context, first)] : positional;
    if (name === "sum" && isList && items.every(isScalar))
      return items.reduce((a, b) => arithmetic(context, "+", a, b), 0n);
    if (name !== "sum" && items.length > 0 && items.every(isScalar))
      return items.reduce((a, b) => better(context, name, a, b));
    if (name !== "sum" && positional.length > 1 && toArray(context, positional[1]).kind !== "int") {
      refuse(`The second argument of \`${name}\` is an axis. Use \`${name}imum(a, b)\` to compare elements.`);
    }
    const meaningsAgree = positional.length === 1 && first instanceof NdArray && first.rank <= 1;
    if (!meaningsAgree && (context.hasImports || first instanceof Sequence) && !context.libraryFunction) {
      refuse(`Python's \`${name}\` and NumPy's differ here. Write \`np.${name}\`, or give \`axis=\`.`);
    }
    return numpy.call(context, given);
  });
}

const TYPES: Callable[] = [
  builtin("bool(x)", (_, value) => isTrue(value), "bool"),
  builtin("int(x)", (_, value) => whole(value, "int", Math.trunc), "int"),
  builtin("float(x)", (context, value) => FLOAT_WORDS.get(value) ?? scalarAs(context, value, "float"), "float"),
  builtin(
    "complex(real, imag?)",
    (context, re, im: Value = 0) => {
      const imaginary = arithmetic(context, "*", scalarAs(context, im, "complex"), new Complex({ re: 0, im: 1 }));
      return arithmetic(context, "+", scalarAs(context, re, "complex"), imaginary);
    },
    "complex",
  ),
  builtin("str(object)", (_, value) =>
    typeof value === "string" || typeof value === "bigint"
      ? String(value)
      : refuseArgument("The argument of `str`", "an integer", value),
  ),
  builtin("tuple(iterable?)", (context, items = tuple([])) => tuple([...iterate(context, items)])),
  builtin("list(iterable?)", (context, items = tuple([])) => new Sequence("list", [...iterate(context, items)])),
];

/** The Python types that a value is an instance of. NumPy's float and complex scalars derive from Python's. */
function typeNamesOf(value: Value): string[] {
  if (typeof value === "boolean") return ["bool", "int"];
  if (isPythonNumber(value)) return [kindOfNumber(value)];
  if (value instanceof UnknownSize) return ["int"];
  if (value instanceof Sequence) return [value.type];
  const derived: Kind[] = ["float", "complex"];
  if (value instanceof NdArray) return value.isScalar && derived.includes(value.kind) ? [value.kind] : [];
  return typeof value === "string" ? ["str"] : [];
}

const isinstance = (_: Context, value: Value, types: Value): boolean =>
  (types instanceof Sequence ? types.items : [types]).some((type) =>
    type instanceof Callable && TYPES.includes(type)
      ? typeNamesOf(value).includes(type.name)
      : refuseArgument("The type in `isinstance`", "one of Python's own", type),
  );

const ITERATORS: Callable[] = [
  builtin("reversed(sequence)", (context, items) => new OnePass([...iterate(context, items)].reverse())),
  builtin(
    "enumerate(iterable, start?)",
    (context, items, start = 0n) =>
      new OnePass(
        [...iterate(context, items)].map((item, index) => tuple([BigInt(toInteger(start, "`start`") + index), item])),
      ),
  ),
  builtin("zip(*iterables)", (context, given) => {
    const lists = [...iterate(context, given)].map((items) => [...iterate(context, items)]);
    const length = lists.reduce((shortest, list) => Math.min(shortest, list.length), lists[0]?.length ?? 0);
    return new OnePass(Array.from({ length }, (_, index) => tuple(lists.map((list) => list[index]))));
  }),
];

export const PYTHON_BUILTINS: Callable[] = [
  ...TYPES,
  ...ITERATORS,
  ...(["sum", "max", "min"] as const).map(sharedWithNumpy),
  builtin("abs(x)", (context, value) => {
    if (typeof value === "bigint" || typeof value === "boolean")
      return Number(value) < 0 ? -BigInt(value) : BigInt(value);
    if (value instanceof Sequence) refuse("Python's `abs` does not take a list. Write `np.abs`.");
    if (value instanceof Complex) return FOLDS.abs(value).re;
    return typeof value === "number" ? Math.abs(value) : absolute(context, toArray(context, value));
  }),
  builtin("round(number)", (_, value) => {
    if (value instanceof NdArray && value.rank > 0)
      refuse("Python's `round` does not take an array. Write `np.round`.");
    return whole(value, "round", roundHalfToEven);
  }),
  builtin("len(obj)", (_, value) => {
    if (value instanceof Sequence) return BigInt(value.items.length);
    if (value instanceof NdArray && value.rank > 0) return fromSize(value.shape[0]);
    return refuse(`\`len\` takes an array with an axis, a tuple or a list, not ${describe(value)}.`);
  }),
  builtin("range(start, stop?, step?)", range),
  builtin("slice(start, stop?, step?)", (_, start, stop?: Value, step?: Value) =>
    stop === undefined ? new Slice(null, start) : new Slice(start, stop, step),
  ),
  builtin("isinstance(obj, class_or_tuple)", isinstance),
  builtin("callable(obj)", (_, value) => value instanceof Callable),
];

const MATH_NAMES = ["sqrt", "exp", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh", "atan"] as const;

export const PRODUCT = builtin("prod(iterable)", (context, given) => {
  const items = given instanceof Sequence ? [...iterate(context, given)] : [];
  if (given instanceof NdArray)
    refuse("`prod` of an array is not supported. For positive values write `exp(sum(log(x)))`.");
  if (items.length === 0 || !items.every(isScalar))
    refuseArgument("The argument of `prod`", "a tuple of numbers", given);
  return items.reduce((a, b) => arithmetic(context, "*", a, b), 1n);
});

export const MATH_FUNCTIONS: Callable[] = [
  ...MATH_NAMES.map((name) =>
    builtin(`${name}(x)`, (_, value) => {
      const result = Math[name](toFloat(value, `The argument of \`math.${name}\``));
      return Number.isFinite(result)
        ? result
        : refuse(`\`math.${name}\` has no finite value here. Use \`np.${name}\`.`);
    }),
  ),
  builtin("floor(x)", (_, value) => whole(value, "math.floor", Math.floor)),
  builtin("ceil(x)", (_, value) => whole(value, "math.ceil", Math.ceil)),
  PRODUCT,
];
