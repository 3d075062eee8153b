import type { FreeSizes } from "../../../runtime/plan.ts";
import type { FreeSize, Size } from "../../../runtime/program.ts";
import { minus, plus } from "../../math/sizes.ts";
import { LIMITS } from "../limits.ts";
import type { Border } from "../problem.ts";
import { refuse, refuseSize, showList } from "../refuse.ts";
import type { ValidDescriptor } from "../schema.ts";
import { axesFromFront, checkedLength, inputShape, type ResolvedOp, transformedAxes } from "./resolved-op.ts";

type Mode = NonNullable<ValidDescriptor["mode"]>;

const MOST_NULL_AXES = 2;

/** Without `axes`, a leading null is a batch unless it is the only axis, or the kernel has several taps along it. */
export const convolvesFirstAxis = (rank: number, kernelShape: readonly number[] = []): boolean =>
  rank === 1 || (kernelShape.length === rank && kernelShape[0] > 1);

function convolvedAxes(descriptor: ValidDescriptor, mode: Mode): number[] {
  const { shape, axes, kernelShape } = descriptor;
  if (axes) return axesFromFront(axes, shape.length);
  if (mode === "stream") return [shape.length - 1];
  return convolvesFirstAxis(shape.length, kernelShape) ? [...shape.keys()] : transformedAxes(descriptor);
}

function checkNullAxes({ shape, mode, product, input, output }: ValidDescriptor, axes: number[]): void {
  const nullAxes = axes.filter((axis) => shape[axis] === null);
  if (nullAxes.length === 0) return;
  if (nullAxes.length > MOST_NULL_AXES) {
    const cause = `has ${nullAxes.length} convolved axes that are null, but at most ${MOST_NULL_AXES} may be`;
    refuse("shape", `${cause}. Give a size, or leave a leading batch out of \`axes\`.`);
  }
  const field = `shape[${nullAxes[0]}]`;
  if (mode === "stream") refuse(field, "is null, but a stream's blocks have one length. Give it.");
  if (product) refuse(field, "is null, but a `product` hook needs the spectrum of the whole axis. Give its size.");
  if (input?.shift || output?.shift) refuse(field, "is null, but a `shift` needs to know its middle. Give its size.");
}

function borderOf({ border }: ValidDescriptor, mode: Mode): Border {
  const implied = mode === "circular" ? "wrap" : "zero";
  if (border === undefined || border === implied) return implied;
  if (mode === "full" || mode === "same") return border;
  return refuse("border", `"${border}" applies only in "full" or "same" mode, not "${mode}". Use one, or remove it.`);
}

/** As in `fftconvolve`, either array may be the larger, and an axis on which one of them has size 1 does not count. */
function checkOneFitsInside(shape: number[], kernelShape: number[], axes: number[]): void {
  const compared = axes.filter((axis) => shape[axis] > 1 && kernelShape[axis] > 1);
  const longer = compared.find((axis) => kernelShape[axis] > shape[axis]);
  const shorter = compared.find((axis) => kernelShape[axis] < shape[axis]);
  if (longer === undefined || shorter === undefined) return;
  const cause = `${showList(kernelShape)} is longer than the signal on axis ${longer} and shorter on axis ${shorter}`;
  refuse("kernelShape", `${cause}, but in "valid" mode one must fit inside the other. Use mode "full" or "same".`);
}

function kernelShapeOf(descriptor: ValidDescriptor, axes: number[], mode: Mode): number[] | undefined {
  const { kernelShape: given, shape, op, product, complex } = descriptor;
  if (!given) {
    if (product && mode === "circular") return undefined;
    refuse("kernelShape", `is required by ${op}, unless a \`product\` hook stands in for it in "circular" mode.`);
  }
  if (given.length > shape.length) {
    refuse("kernelShape", `${showList(given)} has more axes than \`shape\`. Give at most ${shape.length}.`);
  }
  const kernelShape: number[] = [...Array(shape.length - given.length).fill(1), ...given];
  kernelShape.forEach((taps, axis) => {
    const size = shape[axis];
    if (!axes.includes(axis)) {
      if (taps === 1 || taps === size || size === 1) return;
      const allowed = size === null ? "1" : `1 to share one kernel, or ${size} for one each`;
      refuse("kernelShape", `is ${taps} on batch axis ${axis}. Make it ${allowed}.`);
    }
    if (checkedLength("kernelShape", taps) > (size ?? Infinity) && mode === "circular") {
      const fix = 'Shorten the kernel, or use mode "full" or "same".';
      refuse("kernelShape", `is ${taps} on axis ${axis}, longer than the signal's ${size} in "${mode}" mode. ${fix}`);
    }
  });
  if (mode === "valid")
    checkOneFitsInside(
      shape.map((size) => size ?? Infinity),
      kernelShape,
      axes,
    );
  const scalars = kernelShape.reduce((a, b) => a * b, complex ? 2 : 1);
  if (scalars > LIMITS.entryScalars) {
    refuseSize("kernelShape", `holds ${scalars} numbers, above the limit of ${LIMITS.entryScalars}. Split the kernel.`);
  }
  return kernelShape;
}

/** The part of the full result that a mode keeps, along one axis. In "valid" mode a null size is at least `taps`. */
function extent(mode: Mode, size: Size, taps: number, correlate: boolean): { start: number; size: Size } {
  switch (mode) {
    case "full":
      return { start: 0, size: plus(size, taps - 1) };
    case "same":
      return { start: (taps - 1) >> 1, size };
    case "valid":
      if (typeof size !== "number") return { start: taps - 1, size: minus(size, taps - 1) };
      return { start: Math.min(size, taps) - 1, size: Math.abs(size - taps) + 1 };
    case "circular":
      return { start: correlate ? taps - 1 : 0, size };
    case "stream":
      return { start: 0, size };
  }
}

function checkStream({ shape, product }: ValidDescriptor, axes: number[]): void {
  if (axes.length > 1) refuse("axes", `lists ${axes.length} axes, but a stream runs along one. List only that.`);
  if (shape[0] === null) refuse("shape", "has a null batch, but a stream keeps state for each entry. Give its size.");
  if (product) refuse("product", 'does not apply in "stream" mode, which never forms whole spectra. Remove it.');
}

export function resolveConvolution(descriptor: ValidDescriptor): ResolvedOp {
  const { mode = "full", complex = false } = descriptor;
  const correlate = descriptor.op === "correlate";
  const convolved = convolvedAxes(descriptor, mode);
  checkNullAxes(descriptor, convolved);
  const shape = inputShape(descriptor, ...convolved);
  const border = borderOf(descriptor, mode);
  if (mode === "stream") checkStream(descriptor, convolved);
  for (const side of ["input", "output"] as const) {
    if (descriptor[side]?.shift && mode !== "circular") {
      refuse(`${side}.shift`, `applies to a convolution only in "circular" mode, not "${mode}". Remove it.`);
    }
  }
  const kernelShape = kernelShapeOf(descriptor, convolved, mode);
  // On a batch axis, a signal of size 1 is broadcast against the kernels.
  const outputShape = shape.map((size, axis) => (size === 1 ? (kernelShape?.[axis] ?? 1) : size));
  const leastSizes: FreeSizes = {};
  const axes = convolved.map((axis) => {
    const [samples, taps] = [shape[axis], kernelShape?.[axis] ?? 1];
    if (typeof samples === "number") checkedLength("shape", samples);
    else if (mode === "valid" || mode === "circular") leastSizes[samples as FreeSize] = taps;
    const { start, size } = extent(mode, samples, taps, correlate);
    outputShape[axis] = size;
    return { axis, start };
  });
  return {
    task: { kind: "convolution", correlate, mode, border, axes, ...(kernelShape && { kernelShape }) },
    input: { shape, complex },
    output: { shape: outputShape, complex },
    scale: 1,
    leastSizes,
  };
}
