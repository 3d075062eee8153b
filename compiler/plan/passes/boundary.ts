/** The user's arrays as the planner sees them, and the steps that every op has at its two ends. */

import { ALIGNMENT } from "../../../runtime/device/gpu.ts";
import { UnsupportedError } from "../../../runtime/errors.ts";
import type { Port, Size } from "../../../runtime/program.ts";
import { axesOf, broadcastAxesOf, type Problem, type UserArray } from "../../descriptor/problem.ts";
import { packedStrides, sameSize, span, times, volume } from "../../math/sizes.ts";
import { axisName, type Shape } from "../../recipe/shape.ts";
import { type Dim, ENTRY, type Memory, type UntiledStep } from "../../recipe/steps.ts";
import { elementBytes, nominal } from "../../recipe/strides.ts";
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
  const entryStride = dims.slice(0, entryRank).findLast(({ size }) => size !== 1)?.stride ?? 0;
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
  return { memory, port: { ...array, entryStride, entrySpan: span(shape.slice(entryRank), strides.slice(entryRank)) } };
}

/** The leading batch axes that count as one in both arrays. */
function mergeableRank({ task, input, output }: Problem): number {
  const batchRank = Math.min(input.shape.length, ...axesOf(task), ...broadcastAxesOf({ task, input, output }));
  let outer: number | undefined;
  for (let axis = 0; axis < batchRank; axis++) {
    if (input.shape[axis] === 1) continue;
    const follows = ({ shape, strides }: UserArray): boolean =>
      outer === undefined || sameSize(strides[outer], times(strides[axis], shape[axis]));
    if (!follows(input) || !follows(output)) return axis;
    outer = axis;
  }
  return batchRank;
}

function boundaryAt(problem: Problem, entryRank: number): Boundary {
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

/** In place, whether one chunk's output can never land on a later chunk's input. */
function chunksStayApart({ input, output, ports }: Boundary): boolean {
  const [from, to] = [input, output].map((memory, side) => {
    const { entryStride, entrySpan, offset } = side === 0 ? ports.input : ports.output;
    const bytes = (size: Size): number => nominal(size) * elementBytes(memory);
    return { stride: bytes(entryStride), start: bytes(offset), end: bytes(offset) + bytes(entrySpan) };
  });
  if (
    input.dims[0].size === 1 ||
    (from.start === to.start &&
      JSON.stringify([input.dims, input.complex]) === JSON.stringify([output.dims, output.complex]))
  )
    return true;
  return to.stride <= from.stride && to.end <= from.start + from.stride;
}

export function boundaryOf(problem: Problem): Boundary {
  const boundary = boundaryAt(problem, mergeableRank(problem));
  if (!problem.inPlace || chunksStayApart(boundary)) return boundary;
  if (problem.parameters.batch)
    throw new UnsupportedError(
      "In place with a null batch, an entry's output must end before the next entry's input begins. Give both sides the same batch stride in bytes, wide enough for either, or fix the batch size.",
    );
  return boundaryAt(problem, 0);
}

/** Adds the user's input to the first draft, and the norm, `value`, filterbank, hook and output to the last. */
export function attachEnds(
  drafts: UntiledPass[],
  problem: Problem,
  boundary: Boundary,
  budget: TileBudget,
  scale = problem.scale,
): UntiledPass[] {
  const { hooks, value, filterbank, input, output } = problem;
  const attached = drafts.map((draft) => ({ ...draft }));
  let last = attached[attached.length - 1];
  const epilogue: UntiledStep[] = value === "complex" ? [] : [{ kind: "value", value }];
  if (scale !== 1) last.store = [...last.store, { kind: "scale", factor: scale }];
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
