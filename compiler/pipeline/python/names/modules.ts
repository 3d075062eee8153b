/** The modules that a source may import, and the names that it has without any import. */

import { clip } from "../../../descriptor/options.ts";
import { nearestChoice } from "../../../descriptor/refuse.ts";
import { ASSEMBLY, SHIFTS } from "../library/assembly.ts";
import { NUMPY_CONVOLUTIONS, SCIPY_CONVOLUTIONS } from "../library/convolution.ts";
import { CREATION, copy, FREQUENCIES } from "../library/creation.ts";
import { NDIMAGE_CONVOLUTIONS } from "../library/ndimage.ts";
import { POINTWISE_FUNCTIONS } from "../library/pointwise.ts";
import { REDUCTIONS } from "../library/reductions.ts";
import { SHAPE_FUNCTIONS, SLIDING_WINDOW_VIEW } from "../library/shapes.ts";
import { GET_WINDOW, SHORT_TIME } from "../library/short-time.ts";
import { builtin } from "../library/signature.ts";
import { NUMPY_TRANSFORMS, SCIPY_TRANSFORMS } from "../library/transforms.ts";
import type { Kind } from "../values/ndarray.ts";
import { type Callable, Module, Unsupported, type Value } from "../values/values.ts";
import { MATH_FUNCTIONS, PRODUCT, PYTHON_BUILTINS } from "./builtins.ts";

type Members = [string, Value][];

const named = (...functions: Callable[]): Members => functions.map((each) => [each.name, each]);

/** A module's last name is its name within its parent. */
const within = (...modules: Module[]): Members => modules.map((each) => [each.name.split(".").at(-1) as string, each]);

const module = (name: string, ...members: Members[]): Module => new Module(name, new Map(members.flat()));

const dtype = (name: string, kind: Kind): Callable =>
  builtin(`${name}(x)`, (context, value) => context.array(copy(context, value, kind).node, kind), kind);

/** What `.dtype` gives. */
export const DTYPES: Record<Kind, Callable> = {
  bool: dtype("bool_", "bool"),
  int: dtype("int64", "int"),
  float: dtype("float64", "float"),
  complex: dtype("complex128", "complex"),
};

const CONSTANTS: Members = Object.entries({ pi: Math.PI, inf: Infinity, nan: Number.NaN });

/** `e` is not a bare name, as it would hide the mistake of a missing variable. */
const EULER: Members = [["e", Math.E]];

const ARRAY_NAMES: Members = [
  ...CONSTANTS,
  ["newaxis", null],
  ...named(...POINTWISE_FUNCTIONS, ...REDUCTIONS, ...CREATION, ...SHAPE_FUNCTIONS, ...ASSEMBLY, PRODUCT),
  ...named(...Object.values(DTYPES), dtype("float32", "float"), dtype("complex64", "complex")),
];

export const NUMPY = module(
  "numpy",
  ARRAY_NAMES,
  EULER,
  named(...NUMPY_CONVOLUTIONS),
  within(
    module("numpy.fft", named(...NUMPY_TRANSFORMS, ...SHIFTS, ...FREQUENCIES)),
    module("numpy.lib", within(module("numpy.lib.stride_tricks", named(SLIDING_WINDOW_VIEW)))),
  ),
);

const SCIPY_FFT = module("scipy.fft", named(...SCIPY_TRANSFORMS, ...SHIFTS, ...FREQUENCIES));

const otherShortTime = (name: string): Unsupported =>
  new Unsupported(
    `\`scipy.signal.${name}\` is not supported. fftgen's own \`${name}(x, frame=..., hop=...)\` needs no import, ` +
      "and has the conventions of PyTorch.",
  );

/** The names that mean one thing bare and another in `scipy.signal`. */
const SIGNAL_HOMONYMS: Members = Object.entries({
  stft: otherShortTime("stft"),
  istft: otherShortTime("istft"),
  square: new Unsupported("`scipy.signal.square`, the square wave, is not supported. For squares write `x ** 2`."),
});

export interface Namespace {
  /** What the first name of an import may be. */
  modules: ReadonlyMap<string, Value>;
  bareNames: ReadonlyMap<string, Value>;
}

/** `signalFunctions` are those of `scipy.signal` that are written in the language itself. */
export function namespaceWith(signalFunctions: Callable[]): Namespace {
  const signal = named(...SCIPY_CONVOLUTIONS, GET_WINDOW, ...signalFunctions);
  const modules = within(
    NUMPY,
    module(
      "scipy",
      within(
        SCIPY_FFT,
        module("scipy.signal", signal, SIGNAL_HOMONYMS),
        module("scipy.ndimage", named(...NDIMAGE_CONVOLUTIONS)),
      ),
    ),
    module("math", CONSTANTS, EULER, named(...MATH_FUNCTIONS)),
  );
  const bareNames = new Map([
    ...modules,
    ["np", NUMPY],
    ...ARRAY_NAMES,
    ...SCIPY_FFT.members,
    ...signal,
    ...named(SLIDING_WINDOW_VIEW, ...SHORT_TIME, ...PYTHON_BUILTINS),
  ]);
  return { modules: new Map(modules), bareNames };
}

/** The end of a message about an unknown name. */
export function suggestion(name: string, choices: Iterable<string>, otherwise: string): string {
  const nearest = nearestChoice(name, [...choices]);
  return nearest ? `Did you mean \`${nearest}\`?` : otherwise;
}

export function memberOf(owner: Module, name: string): Value {
  const member = owner.members.get(name);
  if (member !== undefined) return member;
  const fix = suggestion(name, owner.members.keys(), "Write it with the functions that the manual lists.");
  return new Unsupported(`\`${owner.name}.${clip(name)}\` is not supported in a pipeline. ${fix}`);
}
