/** The modules that a source may import, and the names that it has without any import. */

import { clip } from "../../../descriptor/options.ts";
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
import { INSTEAD, suggestion } from "./advice.ts";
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

const NUMPY_FFT = module("numpy.fft", named(...NUMPY_TRANSFORMS, ...SHIFTS, ...FREQUENCIES));
const NUMPY_LIB = module("numpy.lib", within(module("numpy.lib.stride_tricks", named(SLIDING_WINDOW_VIEW))));
const SCIPY_FFT = module("scipy.fft", named(...SCIPY_TRANSFORMS, ...SHIFTS, ...FREQUENCIES));

function unsupported(moduleName: string, name: string, choices: Iterable<string> = []): Unsupported {
  const path = `${moduleName}.${clip(name)}`;
  const fix = INSTEAD.get(path) ?? suggestion(name, choices, "Write it with the functions that the manual lists.");
  return new Unsupported(`\`${path}\` is not supported in a pipeline. ${fix}`);
}

/** These mean one thing bare and another in `scipy.signal`, so `import *` must hide the bare ones. */
const SIGNAL_HOMONYMS: Members = ["stft", "istft", "square"].map((name) => [name, unsupported("scipy.signal", name)]);

const PRINT = new Unsupported("`print` has no values to show, as the source runs only when it is compiled. Remove it.");

export interface Namespace {
  /** What the first name of an import may be. */
  modules: ReadonlyMap<string, Value>;
  bareNames: ReadonlyMap<string, Value>;
  numpy: Module;
}

/** `templates` has the functions that are written in the language itself, for each module that has some. */
export function namespaceWith(templates: Record<"numpy" | "linalg" | "signal", Callable[]>): Namespace {
  const arrayNames = [...ARRAY_NAMES, ...named(...templates.numpy)];
  const linalg = module("numpy.linalg", named(...templates.linalg));
  const numpy = module("numpy", arrayNames, EULER, named(...NUMPY_CONVOLUTIONS), within(NUMPY_FFT, NUMPY_LIB, linalg));
  const signal = named(...SCIPY_CONVOLUTIONS, GET_WINDOW, ...templates.signal);
  const ndimage = module("scipy.ndimage", named(...NDIMAGE_CONVOLUTIONS));
  const scipy = module("scipy", within(SCIPY_FFT, module("scipy.signal", signal, SIGNAL_HOMONYMS), ndimage));
  const modules = within(numpy, scipy, module("math", CONSTANTS, EULER, named(...MATH_FUNCTIONS)));
  const bareNames = new Map([
    ...modules,
    ["np", numpy],
    ["print", PRINT],
    ...arrayNames,
    ...SCIPY_FFT.members,
    ...signal,
    ...named(SLIDING_WINDOW_VIEW, ...SHORT_TIME, ...PYTHON_BUILTINS),
  ]);
  return { modules: new Map(modules), bareNames, numpy };
}

export function memberOf({ name: moduleName, members }: Module, name: string): Value {
  const member = members.get(name);
  return member === undefined ? unsupported(moduleName, name, members.keys()) : member;
}
