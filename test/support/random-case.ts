/** Random valid jobs over every op and option, for the property tests and the sweep. */

import { GPU_NAMES, type GpuName } from "../../compiler/descriptor/gpu.ts";
import { namesOfNullAxes } from "../../compiler/descriptor/ops/resolved-op.ts";
import type { UserArray } from "../../compiler/descriptor/problem.ts";
import { streamAxisOf } from "../../compiler/descriptor/problem.ts";
import { resolve } from "../../compiler/descriptor/resolve.ts";
import { type Descriptor, OPS, type Op, type ValidDescriptor } from "../../compiler/descriptor/schema.ts";
import type { TargetName } from "../../compiler/descriptor/target.ts";
import { SAMPLE_TYPES } from "../../compiler/math/samples.ts";
import { mapFreeSizes } from "../../compiler/math/sizes.ts";
import { UnsupportedError } from "../../runtime/errors.ts";
import type { FreeSizes } from "../../runtime/plan.ts";
import type { Draws } from "./draws.ts";
import { elementHook, productHook } from "./hooks.ts";
import { randomTask } from "./random-task.ts";

export interface Case extends FreeSizes {
  descriptor: Descriptor;
  device?: "cpu";
  /** The device's own limits if absent. */
  target?: TargetName;
  gpu?: GpuName;
  inputOffset?: number;
  outputOffset?: number;
  /** The runtime cuts the job into about three chunks. */
  chunked?: boolean;
}

/** Axes in any order, with gaps; an input may also repeat its elements. */
function randomStrides(draws: Draws, shape: number[], mayBroadcast: boolean) {
  const strides = shape.map(() => 0);
  let step = draws.oneIn(4) ? draws.integer(2, 3) : 1;
  const innermostFirst = [...shape.keys()].reverse();
  for (const axis of draws.oneIn(2) ? draws.shuffled(innermostFirst) : innermostFirst) {
    if ((mayBroadcast || shape[axis] === 1) && draws.oneIn(10)) continue;
    strides[axis] = step;
    step = step * shape[axis] + (draws.oneIn(3) ? draws.integer(1, 3) : 0);
  }
  return strides;
}

function randomTexture(draws: Draws, { complex }: UserArray, side: "input" | "output") {
  const formats = ["rgba32float", "rg32float", "rgba16float", complex ? "rg32float" : "r32float"] as const;
  const format = draws.pick(side === "input" ? [...formats, "rgba8unorm" as const] : formats);
  const channels = draws.shuffled([...format.slice(0, format.search(/\d/))]).slice(0, complex ? 2 : 1);
  return { format, channels: draws.maybe(2, () => channels.join("")) };
}

function addLayouts(draws: Draws, descriptor: ValidDescriptor) {
  const problem = resolve(descriptor);
  const { precision, inPlace } = problem;
  const bothPlanar = problem.input.complex && problem.output.complex && draws.oneIn(5);
  const randomType = () => draws.maybe(5, () => draws.pick(SAMPLE_TYPES));
  const sharedType = inPlace ? randomType() : undefined;
  for (const side of ["input", "output"] as const) {
    const type = inPlace ? sharedType : randomType();
    const array = problem[side];
    const shape = array.shape as number[];
    const layers = shape.slice(0, -2).reduce((a, b) => a * b, 1);
    const fitsTexture = precision === "f32" && !inPlace && layers <= 256 && Math.max(...shape) <= 4096;
    // Repeated values leave silent bins, or for istft a click that the window removes: neither has a relative error.
    const mayBroadcast = side === "input" && descriptor.output?.value === undefined && descriptor.op !== "istft";
    const layout =
      fitsTexture && draws.oneIn(10)
        ? { texture: randomTexture(draws, array, side) }
        : {
            type,
            strides: draws.maybe(3, () => randomStrides(draws, shape, mayBroadcast)),
            offset: draws.maybe(5, () => draws.integer(1, 99)),
            planar: bothPlanar || (array.complex && !inPlace && draws.oneIn(8)) || undefined,
            pairs: (precision === "f64" && !type && draws.oneIn(6)) || undefined,
          };
    descriptor[side] = { ...descriptor[side], ...layout };
  }
}

function addOutputValue(draws: Draws, descriptor: ValidDescriptor) {
  const { task, output } = resolve(descriptor);
  if (descriptor.op === "istft" || !draws.oneIn(output.complex ? 4 : 12)) return;
  const value = draws.pick(["power", "magnitude", "db", "phase"] as const);
  descriptor.output = { ...descriptor.output, value };
  if (task.kind === "convolution" || descriptor.axes?.length !== 1 || value === "phase") return;
  const bins = output.shape[descriptor.axes[0] + Number(task.kind === "shortTime")] as number;
  const triangle = () => {
    const [first, width] = [draws.integer(0, bins - 1), draws.size(bins)];
    return draws.weights(bins).map((weight, bin) => (bin >= first && bin < first + width ? weight : 0));
  };
  descriptor.output.filterbank = draws.maybe(2, () => Array.from({ length: draws.size(12) }, triangle));
}

function addHooks(draws: Draws, descriptor: ValidDescriptor) {
  const { input, output, task, value } = resolve(descriptor);
  descriptor.load = draws.maybe(8, () => elementHook("load", input.shape.length, input.complex));
  if (value !== "db" && value !== "phase") {
    descriptor.store = draws.maybe(8, () => elementHook("store", output.shape.length, output.complex));
  }
  if (task.kind !== "convolution" || task.mode === "stream") return;
  descriptor.product = draws.maybe(6, () => productHook(input.shape.length));
}

/** The ranges of a descriptor's null axes, or nothing if its entries cannot be kept apart in place. */
function rangesOf(descriptor: ValidDescriptor) {
  try {
    return resolve(descriptor).parameters;
  } catch (error) {
    if (error instanceof UnsupportedError) return undefined;
    throw error;
  }
}

function nullableConvolvedAxes(descriptor: ValidDescriptor) {
  const { task, input, output, hooks } = resolve(descriptor);
  if (task.kind !== "convolution" || task.mode === "stream" || hooks.product || input.shift || output.shift) return [];
  const axes = task.axes.map(({ axis }) => axis).sort();
  const isKernelLonger = axes.some((axis) => (task.kernelShape?.[axis] ?? 1) > (input.shape[axis] as number));
  return task.mode === "valid" && isKernelLonger ? [] : axes.slice(0, 2);
}

/** Makes the batch, the time axis and convolved axes null, and binds each at its least, at the size it had, or at several times that. */
function takeParameters(draws: Draws, descriptor: ValidDescriptor) {
  const { task, input } = resolve(descriptor);
  const sharesKernel = task.kind !== "convolution" || task.kernelShape?.[0] === 1;
  const isStream = streamAxisOf(task) !== undefined;
  const axes: FreeSizes = {};
  if (!descriptor.axes?.includes(0) && sharesKernel && !isStream && draws.oneIn(2)) axes.batch = 0;
  if (task.kind === "shortTime" && !descriptor.s && draws.oneIn(2)) axes.length = task.axis;
  const convolved = nullableConvolvedAxes(descriptor).filter(() => draws.oneIn(2));
  for (const [place, axis] of convolved.entries()) axes[namesOfNullAxes(convolved.length)[place]] = axis;
  const shape = descriptor.shape.map((size, axis) => (Object.values(axes).includes(axis) ? null : size));
  const ranges = rangesOf({ ...descriptor, shape });
  if (!ranges) return {};
  descriptor.shape = shape;
  const mayGrow = !descriptor.input?.texture && !descriptor.output?.texture;
  const bound = (name: keyof FreeSizes) => {
    const range = ranges[name];
    if (!range) return undefined;
    const drawn = input.shape[axes[name] as number] as number;
    const size = draws.pick([drawn, range[0], mayGrow ? drawn * draws.integer(2, 5) + 1 : drawn]);
    const inRange = Math.min(Math.max(size, range[0]), range[1]);
    return isStream && descriptor.op === "stft" ? inRange - (inRange % (task as { hop: number }).hop) : inRange;
  };
  return mapFreeSizes(bound);
}

export function randomCase(draws: Draws, elements: number, ops: readonly Op[] = OPS): Case {
  const descriptor = randomTask(draws, draws.pick(ops), elements);
  descriptor.precision = draws.pick([undefined, undefined, undefined, "f32", "f64", "f64", "f16"] as const);
  if (descriptor.precision === "f64" && draws.oneIn(3)) descriptor.accuracy = "full";
  descriptor.inPlace = draws.maybe(5, () => true);
  addOutputValue(draws, descriptor);
  addHooks(draws, descriptor);
  addLayouts(draws, descriptor);
  const parameters = takeParameters(draws, descriptor);
  const { input, output, shape, inPlace } = descriptor;
  descriptor.axes = descriptor.axes?.map((axis) => (draws.oneIn(4) ? axis - shape.length : axis));
  const offset = (texture: unknown, step = 1) =>
    texture ? undefined : draws.maybe(6, () => step * draws.integer(1, 300));
  // Complex values that replace real ones begin at an even place.
  const step = inPlace && !resolve(descriptor).input.complex ? 2 : 1;
  const inputOffset = offset(input?.texture, step);
  const outputOffset = inPlace ? undefined : offset(output?.texture);
  // Compatibility mode cannot store to rg32float.
  const narrowest = output?.texture?.format === "rg32float" ? "portable" : "compat";
  const target = draws.pick([undefined, "portable", "desktop", narrowest] as const);
  const withoutBlanks = (_: string, value: unknown) => (JSON.stringify(value) === "{}" ? undefined : value);
  const chunked = draws.maybe(3, () => true);
  const gpu = draws.pick(GPU_NAMES);
  return JSON.parse(
    JSON.stringify({ descriptor, target, gpu, chunked, ...parameters, inputOffset, outputOffset }, withoutBlanks),
  );
}

/** The same case without what only a GPU has: hooks, textures, and the offsets of `bind`. */
export function onCpu({ descriptor, chunked, ...rest }: Case): Case {
  const { load: _load, product: _product, store: _store, ...plain } = descriptor;
  const [input, output] = [plain.input, plain.output].map((layout) => layout && { ...layout, texture: undefined });
  const free = mapFreeSizes((name) => rest[name]);
  return JSON.parse(JSON.stringify({ descriptor: { ...plain, input, output }, device: "cpu", chunked, ...free }));
}
