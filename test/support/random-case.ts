/** Random valid jobs over every op and option, for the property tests and the sweep. */
import type { UserArray } from "../../compiler/descriptor/problem.ts";
import { resolve } from "../../compiler/descriptor/resolve.ts";
import { type Descriptor, OPS, type Op, type ValidDescriptor } from "../../compiler/descriptor/schema.ts";
import type { TargetName } from "../../compiler/descriptor/target.ts";
import type { Draws } from "./draws.ts";
import { elementHook, productHook } from "./hooks.ts";
import { randomTask } from "./random-task.ts";

export interface Case {
  descriptor: Descriptor;
  /** The device's own limits if absent. */
  target?: TargetName;
  batch?: number;
  length?: number;
  inputOffset?: number;
  outputOffset?: number;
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
  for (const side of ["input", "output"] as const) {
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
            strides: draws.maybe(3, () => randomStrides(draws, shape, mayBroadcast)),
            offset: draws.maybe(5, () => draws.integer(1, 99)),
            planar: bothPlanar || (array.complex && !inPlace && draws.oneIn(8)) || undefined,
            pairs: (precision === "f64" && draws.oneIn(6)) || undefined,
          };
    descriptor[side] = { ...descriptor[side], ...layout };
  }
}

function addOutputValue(draws: Draws, descriptor: ValidDescriptor) {
  const { task, output } = resolve(descriptor);
  if (descriptor.op === "istft" || !draws.oneIn(output.complex ? 4 : 12)) return;
  const value = draws.pick(["power", "magnitude", "db", "phase"] as const);
  descriptor.output = { ...descriptor.output, value };
  if (task.kind === "convolution" || descriptor.axes?.length !== 1 || value === "db" || value === "phase") return;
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

/** Moves the batch and the time axis from the descriptor to the parameters of `bind`. */
function takeParameters(draws: Draws, descriptor: ValidDescriptor) {
  const { task, input, output, inPlace } = resolve(descriptor);
  const parameters: { batch?: number; length?: number } = {};
  const sharesKernel = task.kind !== "convolution" || (task.kernelShape?.[0] === 1 && task.mode !== "stream");
  // In place, a null batch needs the entries of both sides to line up.
  const linedUp = !inPlace || JSON.stringify({ ...input, shift: 0 }) === JSON.stringify({ ...output, shift: 0 });
  if (!descriptor.axes?.includes(0) && sharesKernel && linedUp && draws.oneIn(3)) {
    parameters.batch = input.shape[0] as number;
    descriptor.shape[0] = null;
  }
  if (task.kind === "shortTime" && !descriptor.s && !descriptor.output?.strides && draws.oneIn(3)) {
    parameters.length = input.shape[task.axis] as number;
    descriptor.shape[task.axis] = null;
  }
  return parameters;
}

export function randomCase(draws: Draws, elements: number, ops: readonly Op[] = OPS): Case {
  const descriptor = randomTask(draws, draws.pick(ops), elements);
  descriptor.precision = draws.pick([undefined, undefined, undefined, "f32", "f64", "f64", "f16"] as const);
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
  return JSON.parse(JSON.stringify({ descriptor, target, ...parameters, inputOffset, outputOffset }, withoutBlanks));
}
