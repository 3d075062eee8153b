/** The user's arrays as the planner sees them, and the steps that every op has at its two ends. */

import { ALIGNMENT } from "../../../runtime/device/gpu.ts";
import type { Port } from "../../../runtime/program.ts";
import { entryExtentOf } from "../../descriptor/layout/entries.ts";
import type { Problem, UserArray } from "../../descriptor/problem.ts";
import { packedStrides, volume } from "../../math/sizes.ts";
import { axisName, type Shape } from "../../recipe/shape.ts";
import { type Dim, ENTRY, type Memory, type UntiledStep } from "../../recipe/steps.ts";
import { elementBytes } from "../../recipe/strides.ts";
import type { TileBudget } from "../algorithms/cooley-tukey.ts";
import { emptyPass, type UntiledPass } from "./untiled-pass.ts";

export const FRAMES = "frames";

export interface Boundary {
  /** The leading batch axes that number the entries. */
  entryAxes: Dim[];
  input: Memory;
  output: Memory;
  ports: { input: Port; output: Port };
  /** The dimension for each of the user's axes. */
  inputNames: string[];
  outputNames: string[];
}

export const workingFormat = ({ precision }: Problem): "f32" | "f64" => (precision === "f64" ? "f64" : "f32");

export function packedMemory(
  buffer: Memory["buffer"],
  shape: Shape,
  complex: boolean,
  format: Memory["format"],
): Memory {
  const strides = packedStrides(shape.map(({ size }) => size));
  return {
    buffer,
    dims: shape.map(({ name, size }, axis) => ({ name, size, stride: strides[axis] })),
    offset: 0,
    complex,
    planar: false,
    format,
  };
}

/** A short-time spectrum has its frames, then its bins under the time axis's name. */
function namesOf({ task }: Problem, array: UserArray, side: "input" | "output"): string[] {
  const names = array.shape.map((_, axis) => axisName(axis));
  if (task.kind !== "shortTime" || task.inverse !== (side === "input")) return names;
  return names.slice(0, -1).toSpliced(task.axis, 0, FRAMES);
}

function userMemory(problem: Problem, side: "input" | "output", entryRank: number): { memory: Memory; port: Port } {
  const { shift: _, ...array } = problem[side];
  const names = namesOf(problem, problem[side], side);
  const { shape, strides, complex, planar, pairs, texture } = array;
  const dims = shape.map((size, axis) => ({ name: names[axis], size, stride: strides[axis] }));
  const { entryStride, entrySpan } = entryExtentOf(problem[side], entryRank);
  const single = volume(shape.slice(0, entryRank)) === 1;
  const memory: Memory = {
    buffer: side,
    dims: [{ name: ENTRY, size: single ? 1 : "entries", stride: entryStride }, ...dims.slice(entryRank)],
    offset: `${side}Offset`,
    complex,
    planar,
    format: pairs ? "pairs" : problem.precision,
    ...(texture && { texture: { ...texture, axes: dims.map(({ name, size }) => ({ name, size })) } }),
    ...(side === "input" && !problem.readsInput && { absent: true }),
  };
  // A bound range starts at the last aligned byte before the data: in place, before both sides' data.
  if (single) memory.mostOffset = ALIGNMENT / elementBytes(memory) + (problem.inPlace ? array.offset : 0);
  return { memory, port: { name: side, role: side, ...array, entryStride, entrySpan } };
}

export function boundaryOf(problem: Problem): Boundary {
  const { entryRank } = problem;
  const [input, output] = (["input", "output"] as const).map((side) => userMemory(problem, side, entryRank));
  return {
    entryAxes: problem.input.shape.slice(0, entryRank).map((size, axis) => ({ name: axisName(axis), size })),
    input: input.memory,
    output: output.memory,
    ports: { input: input.port, output: output.port },
    inputNames: namesOf(problem, problem.input, "input"),
    outputNames: namesOf(problem, problem.output, "output"),
  };
}

export const scaling = (factor: number): UntiledStep[] => (factor === 1 ? [] : [{ kind: "scale", factor }]);

/**
 * In the spectrum of real data, DC and Nyquist are real. Computed, their imaginary parts may be -0 or rounding noise,
 * which would turn a phase of pi into -pi.
 */
function realBinsOf({ task, input, output, value }: Problem): UntiledStep[] {
  const showsSigns = value === "complex" || value === "phase";
  if (task.kind === "convolution" || task.kind === "trigonometric" || input.complex || !showsSigns) return [];
  const axes = task.kind === "shortTime" ? [{ axis: task.axis, length: task.frame }] : task.axes;
  const at = axes.map(({ axis, length }, place) => {
    const isShifted = output.shift && !(task.kind === "real" && place === axes.length - 1);
    const middle = length >> 1;
    return { dim: axisName(axis), positions: length % 2 === 0 ? [0, middle] : [isShifted ? middle : 0] };
  });
  return [{ kind: "realBins", at }];
}

/** Adds the user's input to the first draft, and the `finishing` steps, `value`, filterbank, hook and output to the last. */
export function attachEnds(
  drafts: UntiledPass[],
  problem: Problem,
  boundary: Boundary,
  budget: TileBudget,
  finishing: UntiledStep[],
): UntiledPass[] {
  const { hooks, value, filterbank, input, output } = problem;
  const attached = drafts.map((draft) => ({ ...draft }));
  let last = attached[attached.length - 1];
  // Powers add up and levels do not, so decibels are taken after a filterbank.
  const levelOfBands = value === "db" && filterbank !== undefined;
  const epilogue: UntiledStep[] = value === "complex" ? [] : [{ kind: "value", value: levelOfBands ? "power" : value }];
  last.store = [...last.store, ...finishing, ...realBinsOf(problem)];
  if (filterbank) {
    const bins = filterbank.rows[0].length;
    const inTile =
      last.body.some(({ kind }) => kind === "dft") &&
      !last.store.some(({ kind }) => kind === "scatter") &&
      bins <= budget.reals;
    const step: UntiledStep = { kind: "filterbank", dim: boundary.outputNames[filterbank.axis], rows: filterbank.rows };
    if (inTile) epilogue.push(step);
    else {
      last.epilogue = epilogue.splice(0);
      last = { ...emptyPass(), prologue: [step] };
      attached.push(last);
    }
  }
  if (levelOfBands) epilogue.push({ kind: "level" });
  if (hooks.store) epilogue.push({ kind: "hook", name: "store", complex: output.complex, at: boundary.outputNames });
  Object.assign(last, { epilogue, sink: boundary.output });
  attached[0].source = boundary.input;
  if (hooks.load)
    attached[0].prologue = [
      { kind: "hook", name: "load", complex: input.complex, at: boundary.inputNames },
      ...(attached[0].prologue ?? []),
    ];
  return attached;
}
