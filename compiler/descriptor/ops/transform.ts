/** The ordinary transforms: complex, real, DCT and DST. */
import type { Size } from "../../../runtime/program.ts";
import { productOf } from "../../math/number-theory.ts";
import { INVERSE_TYPES, periodOf } from "../../math/trigonometric.ts";
import type { TransformedAxis, Window } from "../problem.ts";
import { refuse, showList } from "../refuse.ts";
import type { ValidDescriptor } from "../schema.ts";
import { type GivenWindow, windowOf } from "../windows.ts";
import { binsOf, checkedLength, inputShape, normScale, type ResolvedOp, transformedAxes } from "./resolved-op.ts";

function windowsOf({ input, shape }: ValidDescriptor, axes: number[]): Window[] {
  const given = input?.window;
  if (given === undefined) return [];
  const isName = typeof given === "string" || (typeof given[0] === "string" && typeof given[1] === "number");
  const listed = isName ? axes.map(() => given) : typeof given[0] === "number" ? [given] : given;
  const windows = (listed as GivenWindow[]).map((window) => windowOf("input.window", window));
  if (windows.length !== axes.length) {
    refuse("input.window", `covers ${windows.length} of ${axes.length} transformed axes. List one window per axis.`);
  }
  windows.forEach((window, index) => {
    const size = shape[axes[index]];
    if (!Array.isArray(window) || window.length === size) return;
    refuse("input.window", `has ${window.length} values for axis ${axes[index]}. Give ${size}, one per element.`);
  });
  return windows;
}

function axesOf(descriptor: ValidDescriptor): TransformedAxis[] {
  const { s, shape } = descriptor;
  const axes = transformedAxes(descriptor, s?.length);
  if (s && s.length !== axes.length) {
    refuse("s", `${showList(s)} does not match the axes ${showList(axes)}. Give one length for each of them.`);
  }
  const windows = windowsOf(descriptor, axes);
  return axes.map((axis, index) => ({
    axis,
    length: checkedLength(s ? "s" : "shape", s?.[index] ?? (shape[axis] as number)),
    ...(windows[index] && { window: windows[index] }),
  }));
}

type ResolvedTransform = Pick<ResolvedOp, "task" | "input" | "output" | "scale">;
/** `resized` is the input's shape with each transformed axis at its length from `s`. */
type Geometry = { axes: TransformedAxis[]; inverse: boolean; shape: Size[]; resized: Size[] };

function complexTransform(descriptor: ValidDescriptor, { axes, inverse, shape, resized }: Geometry): ResolvedTransform {
  return {
    task: { kind: "complex", inverse, axes },
    input: { shape, complex: !descriptor.input?.real },
    output: { shape: resized, complex: true },
    scale: normScale(descriptor, inverse, productOf(axes.map(({ length }) => length))),
  };
}

function realTransform(descriptor: ValidDescriptor, { axes, inverse, shape, resized }: Geometry): ResolvedTransform {
  const { axis, length } = axes[axes.length - 1];
  if (inverse && !descriptor.s) {
    const lengths = (last: number): string => showList([...axes.slice(0, -1).map((other) => other.length), last]);
    const choices = [2 * length - 2, 2 * length - 1].filter(Boolean).map(lengths).join(" or ");
    refuse("s", `is required by irfft, as ${length} bins cannot tell an odd length from an even one. Give ${choices}.`);
  }
  const realShape = inverse ? resized : shape;
  const paddedRow = 2 * binsOf(Math.max(length, realShape[axis] as number));
  const real = {
    shape: realShape,
    complex: false,
    paddedShape: descriptor.inPlace ? realShape.with(axis, paddedRow) : undefined,
  };
  const spectrum = { shape: inverse ? shape : resized.with(axis, binsOf(length)), complex: true };
  return {
    task: { kind: "real", inverse, axes },
    input: inverse ? spectrum : real,
    output: inverse ? real : spectrum,
    scale: normScale(descriptor, inverse, productOf(axes.map((each) => each.length))),
  };
}

function trigonometricTransform(
  descriptor: ValidDescriptor,
  { axes, inverse, shape, resized }: Geometry,
): ResolvedTransform {
  const { type = 2, op, norm, orthogonalize = norm === "ortho" } = descriptor;
  const family = op.endsWith("dct") ? "dct" : "dst";
  const periods = axes.map(({ length }) => periodOf(family, type, length));
  if (periods.includes(0)) refuse("type", "1 of the DCT is not defined for length 1. Use a length of 2 or more.");
  const computed = inverse ? INVERSE_TYPES[type] : type;
  return {
    task: { kind: "trigonometric", family, type: computed, orthogonal: orthogonalize, axes },
    input: { shape, complex: false },
    output: { shape: resized, complex: false },
    scale: normScale(descriptor, inverse, productOf(periods)),
  };
}

export function resolveTransform(descriptor: ValidDescriptor): ResolvedOp {
  const { op } = descriptor;
  const shape = inputShape(descriptor);
  const axes = axesOf(descriptor);
  const resized = shape.map((size, index) => axes.find(({ axis }) => axis === index)?.length ?? size);
  const family = op.endsWith("rfft") ? realTransform : op.endsWith("fft") ? complexTransform : trigonometricTransform;
  const resolved = family(descriptor, { axes, inverse: op.startsWith("i"), shape, resized });
  return { ...resolved, binAxis: axes.length === 1 ? axes[0].axis : undefined };
}
