/** What follows a dot: the members of modules, and the attributes and methods of arrays, numbers and lists. */
import { clip as shorten } from "../../../descriptor/options.ts";
import { volume } from "../../../math/sizes.ts";
import { broadcastTo } from "../../arrays/axes.ts";
import { FOLDS } from "../../arrays/numbers.ts";
import { copy } from "../library/creation.ts";
import { clip, partOfValue } from "../library/pointwise.ts";
import { reshaped, transposed } from "../library/shapes.ts";
import { builtin, ofArray } from "../library/signature.ts";
import { refuse } from "../refusal.ts";
import { broadcastsTo, cast, toArray } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import { NdArray } from "../values/ndarray.ts";
import {
  Callable,
  Complex,
  describe,
  fromSize,
  isPythonNumber,
  Module,
  Sequence,
  showShape,
  tuple,
  type Value,
} from "../values/values.ts";
import { suggestion } from "./advice.ts";
import { DTYPES, memberOf, type Namespace } from "./modules.ts";

const ATTRIBUTES = new Map<string, (context: Context, x: NdArray) => Value>([
  ["shape", (_, x) => tuple(x.shape.map(fromSize))],
  ["ndim", (_, x) => BigInt(x.rank)],
  ["size", (_, x) => fromSize(volume(x.shape))],
  ["dtype", (_, x) => DTYPES[x.kind]],
  ["T", (context, x) => transposed(context, x)],
  ["real", (context, x) => partOfValue(context, "real", x)],
  ["imag", (context, x) => partOfValue(context, "imag", x)],
]);

/** `x.reshape(2, 3)` is `x.reshape((2, 3))`. */
function packed(values: Value): Value {
  const { items } = values as Sequence;
  return items.length > 1 ? values : (items[0] ?? null);
}

/** Unlike the function, the method gives a real array itself. */
const conjugate = (name: string): Callable =>
  ofArray(`${name}(self)`, (context, x) =>
    x.kind === "complex" ? context.array(context.make("conj", x.node), x.kind) : x,
  );

/** The methods that are NumPy's functions of the same names. */
const SAME_AS_FUNCTIONS = "sum mean var std max min argmax argmin dot swapaxes squeeze ravel repeat round".split(" ");

/** Each takes the array first. */
const METHODS = new Map(
  [
    ofArray("reshape(self, *shape)", (context, x, shape) => reshaped(context, x, packed(shape))),
    ofArray("transpose(self, *axes)", (context, x, axes) => transposed(context, x, packed(axes))),
    ofArray("flatten(self)", (context, x) => copy(context, reshaped(context, x, -1n))),
    builtin("copy(self)", copy),
    builtin("astype(self, dtype)", (context, x, dtype) => copy(context, x, dtype ?? "float")),
    builtin("clip(self, min?, max?)", clip),
    conjugate("conj"),
    conjugate("conjugate"),
  ].map((method) => [method.name, method]),
);

function arrayAttribute(context: Context, { numpy }: Namespace, x: NdArray, name: string): Value {
  const attribute = ATTRIBUTES.get(name);
  if (attribute) return attribute(context, x);
  const method = SAME_AS_FUNCTIONS.includes(name) ? (numpy.members.get(name) as Callable) : METHODS.get(name);
  if (method)
    return new Callable(name, (_, given) => method.call(context, { ...given, positional: [x, ...given.positional] }));
  const choices = [...ATTRIBUTES.keys(), ...METHODS.keys(), ...SAME_AS_FUNCTIONS];
  const fix = suggestion(name, choices, "Use the functions that the manual lists.");
  return refuse(`\`.${shorten(name)}\` of an array is not supported. ${fix}`);
}

export function getAttribute(context: Context, namespace: Namespace, owner: Value, name: string): Value {
  if (owner instanceof Module) return memberOf(owner, name);
  if (owner instanceof NdArray) return arrayAttribute(context, namespace, owner, name);
  if (isPythonNumber(owner) && (name === "real" || name === "imag")) return partOfValue(context, name, owner);
  if (isPythonNumber(owner) && name === "conjugate") {
    return builtin("conjugate()", () =>
      owner instanceof Complex ? new Complex(FOLDS.conj(owner)) : partOfValue(context, "real", owner),
    );
  }
  if (typeof owner === "bigint" && name === "bit_length")
    return builtin("bit_length()", () => BigInt(owner.toString(2).replace(/^[-0]/, "").length));
  if (owner instanceof Sequence && owner.type === "list" && name === "append") {
    return builtin("append(object)", (_, item) => {
      owner.items.push(item);
      return null;
    });
  }
  const fix =
    owner instanceof Callable ? "Call it, or import the module that you mean." : "Make it an array with `array`.";
  return refuse(`\`.${shorten(name)}\` does not apply to ${describe(owner)}. ${fix}`);
}

export function setAttribute(context: Context, owner: Value, name: string, value: Value): void {
  const isPart = owner instanceof NdArray && (name === "real" || (name === "imag" && owner.kind === "complex"));
  if (!isPart) refuse("Only `.real`, and `.imag` of a complex array, can be assigned to. Assign to a name instead.");
  const { builder, make } = context;
  const given = cast(context, toArray(context, value), owner.kind === "complex" ? "float" : owner.kind);
  if (!broadcastsTo(given.shape, owner.shape)) {
    refuse(
      `The shape ${showShape(given.shape)} cannot be assigned to ${showShape(owner.shape)}. Make its sizes equal or 1.`,
    );
  }
  const part = broadcastTo(builder, given.node, owner.shape);
  const parts = (): [typeof part, typeof part] =>
    name === "real" ? [part, make("imag", owner.node)] : [make("real", owner.node), part];
  owner.write(
    owner.kind === "complex" ? make("complex", ...parts()) : context.stored(part, owner.kind),
    context.at.line,
  );
}
