/** The transforms of `scipy.fft`, and those that `numpy.fft` has too. */
import { LIMITS } from "../../../descriptor/limits.ts";
import { normScale } from "../../../descriptor/ops/resolved-op.ts";
import { productOf } from "../../../math/number-theory.ts";
import { INVERSE_TYPES, periodOf } from "../../../math/trigonometric.ts";
import { transform } from "../../arrays/transform.ts";
import type { ArrayNode } from "../../graph/nodes.ts";
import { refuse, refuseLimit } from "../refusal.ts";
import {
  fixedSize,
  isAbsent,
  perAxis,
  refuseArgument,
  toAxes,
  toAxis,
  toChoice,
  toFlag,
  toInteger,
} from "../values/arguments.ts";
import { inexact, nonEmpty, toArray } from "../values/casts.ts";
import type { Context } from "../values/context.ts";
import type { NdArray } from "../values/ndarray.ts";
import { type Callable, showSize, tuple, type Value } from "../values/values.ts";
import { builtin } from "./signature.ts";

/** "" for one axis, and as the functions' names end for more. */
type Dimensions = "" | "2" | "n";
const DIMENSIONS: Dimensions[] = ["", "2", "n"];

interface Extent {
  axes: number[];
  lengths: number[];
}

export function checkLength(length: number): number {
  if (length <= LIMITS.length) return length;
  return refuseLimit(`A transform of ${length} points is above the limit of ${LIMITS.length}. Split it.`);
}

function axesOf(x: NdArray, dimensions: Dimensions, axes: Value | undefined, count = x.rank): number[] {
  if (dimensions === "") return [toAxis(axes === undefined ? -1n : axes, x.rank)];
  if (dimensions === "2" && axes === undefined) return toAxes(tuple([-2n, -1n]), x.rank);
  if (!isAbsent(axes)) return toAxes(axes, x.rank);
  if (count > x.rank) refuse(`\`s\` has ${count} lengths for an array of ${x.rank} axes. Give fewer.`);
  return [...x.shape.keys()].slice(x.rank - count);
}

/** `givesReals` is whether the last axis holds half a spectrum, whose default length is even. */
function extentOf(
  x: NdArray,
  dimensions: Dimensions,
  s: Value | undefined,
  given: Value | undefined,
  givesReals: boolean,
): Extent {
  const name = dimensions === "" ? "`n`" : "`s`";
  const stated = isAbsent(s) ? undefined : dimensions === "" ? [s] : perAxis(s);
  const axes = axesOf(nonEmpty(x), dimensions, given, stated?.length);
  if (axes.length === 0) refuse("There is no axis to transform. Give an array, and at least one axis.");
  if (stated && stated.length !== axes.length)
    refuse(`\`s\` has ${stated.length} lengths for ${axes.length} axes. Give one each.`);
  const lengths = axes.map((axis, index) => {
    if (stated) {
      const isWhole = dimensions !== "" && stated[index] === -1n;
      return isWhole ? fixedSize(x.shape, axis, "a transform") : toInteger(stated[index], name, 1);
    }
    const size = x.shape[axis];
    if (typeof size !== "number") {
      refuse(
        `Axis ${axis} has the null size ${showSize(size)}, but a transform's length is fixed. Leave that axis out, or give ${name}.`,
      );
    }
    if (!givesReals || index < axes.length - 1) return size;
    return size > 1 ? 2 * (size - 1) : refuse(`One bin gives no samples by default. Give ${name}.`);
  });
  return { axes, lengths: lengths.map(checkLength) };
}

/** The factor that `norm` asks for, where a round trip of unscaled sums gains the product of `periods`. */
function scaleOf(norm: Value | undefined, inverse: boolean, periods: number[]): number {
  const choice = toChoice(norm ?? "backward", "`norm`", ["backward", "ortho", "forward"]);
  return normScale({ norm: choice }, inverse, productOf(periods));
}

const FOURIER_NAMES = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"] as const;

function fourier(base: (typeof FOURIER_NAMES)[number], dimensions: Dimensions, library: "numpy" | "scipy"): Callable {
  const name = base + dimensions;
  const isInverse = base.startsWith("i");
  const [takesReals, givesReals] = [base === "rfft" || base === "ihfft", base === "irfft" || base === "hfft"];
  // `hfft` is `irfft` with the other sign in its exponent, which conjugating the complex side gives.
  const conjugate = (context: Context, z: ArrayNode): ArrayNode => (base.includes("h") ? context.make("conj", z) : z);
  const extents = dimensions === "" ? "n?, axis?" : "s?, axes?";
  const parameters = library === "numpy" ? `a, ${extents}, norm?` : `x, ${extents}, norm?, overwrite_x?, workers?`;
  return builtin(`${name}(${parameters})`, (context, a, s?: Value, axes?: Value, norm?: Value) => {
    const x = toArray(context, a);
    if (takesReals && x.kind === "complex")
      refuse(`\`${name}\` takes reals. Use \`fft${dimensions}\`, or take \`.real\`.`);
    const extent = extentOf(x, dimensions, s, axes, givesReals);
    const family = takesReals || givesReals ? "real" : "complex";
    const result = transform(context.builder, conjugate(context, inexact(context, x)), {
      ...extent,
      family,
      inverse: family === "real" ? givesReals : isInverse,
      scale: scaleOf(norm, isInverse, extent.lengths),
    });
    return context.array(conjugate(context, result), givesReals ? "float" : "complex");
  });
}

const TYPES = [1, 2, 3, 4] as const;

function trigonometric(family: "dct" | "dst", isInverse: boolean, dimensions: "" | "n"): Callable {
  const extents = dimensions === "" ? "n?, axis?" : "s?, axes?";
  const signature = `${isInverse ? "i" : ""}${family}${dimensions}(x, type?, ${extents}, norm?, overwrite_x?, workers?, orthogonalize?)`;
  return builtin(signature, (context, a, givenType = 2n, s, axes, norm, _overwrite, _workers, orthogonalize) => {
    const { builder, make } = context;
    const x = toArray(context, a);
    const type = TYPES[toInteger(givenType, "`type`") - 1] ?? refuseArgument("`type`", "1, 2, 3 or 4", givenType);
    const extent = extentOf(x, dimensions, s, axes, false);
    const periods = extent.lengths.map((length) => periodOf(family, type, length));
    if (periods.includes(0)) refuse("The DCT of type 1 is not defined for length 1. Use a length of 2 or more.");
    const orthogonal = isAbsent(orthogonalize) ? norm === "ortho" : toFlag(orthogonalize, "`orthogonalize`");
    if (x.kind === "complex" && orthogonal !== (norm === "ortho")) {
      refuse(
        "SciPy ignores `orthogonalize` for complex values. Remove it, or transform `.real` and `.imag` separately.",
      );
    }
    const ofReals = (reals: ArrayNode): ArrayNode =>
      transform(builder, reals, {
        ...extent,
        family,
        inverse: false,
        scale: scaleOf(norm, isInverse, periods),
        type: isInverse ? INVERSE_TYPES[type] : type,
        orthogonal,
      });
    if (x.kind !== "complex") return context.array(ofReals(inexact(context, x)), "float");
    return context.array(make("complex", ofReals(make("real", x.node)), ofReals(make("imag", x.node))), "complex");
  });
}

/** The least product of `primes` that reaches `target`. */
function leastSmooth(target: number, [prime, ...others]: number[]): number {
  if (target <= 1) return 1;
  if (prime === undefined) return Infinity;
  const withPrime = prime * leastSmooth(target / prime, [prime, ...others]);
  return Math.min(withPrime, leastSmooth(target, others));
}

const NEXT_FAST_LENGTH = builtin("next_fast_len(target, real?)", (context, given, real?: Value) => {
  const target = checkLength(toInteger(given, "`target`", 1));
  context.spend(Math.ceil(Math.sqrt(target)));
  return BigInt(leastSmooth(target, toFlag(real, "`real`") ? [5, 3, 2] : [11, 7, 5, 3, 2]));
});

export const NUMPY_TRANSFORMS: Callable[] = FOURIER_NAMES.flatMap((base) =>
  (base.includes("h") ? ["" as const] : DIMENSIONS).map((dimensions) => fourier(base, dimensions, "numpy")),
);

export const SCIPY_TRANSFORMS: Callable[] = [
  ...FOURIER_NAMES.flatMap((base) => DIMENSIONS.map((dimensions) => fourier(base, dimensions, "scipy"))),
  ...(["dct", "dst"] as const).flatMap((family) =>
    [false, true].flatMap((isInverse) => [trigonometric(family, isInverse, ""), trigonometric(family, isInverse, "n")]),
  ),
  NEXT_FAST_LENGTH,
];
