/** What each step does to the dimensions of the data. */
import type { Size } from "../../runtime/program.ts";
import { volume } from "../math/sizes.ts";
import { type Pass, stepsIn } from "./pass.ts";
import { type Accumulation, type Dim, type Operation, type Step, transforms, type UntiledStep } from "./steps.ts";

/** Slowest first. */
export type Shape = readonly Dim[];

export const axisName = (axis: number): string => `axis${axis}`;

/** The new dimensions take the place of the last old one. A dimension of size 1 need not be in the shape. */
function replace(shape: Shape, old: readonly { name: string }[], fresh: Shape): Shape {
  const isOld = (dim: Dim): boolean => old.some(({ name }) => name === dim.name);
  const place = shape.findLastIndex(isOld);
  if (place < 0) return [...shape, ...fresh.map(({ name, size }) => ({ name, size }))];
  return shape.flatMap((dim, at) =>
    at === place ? fresh.map(({ name, size }) => ({ name, size })) : isOld(dim) ? [] : [dim],
  );
}

const resize = (shape: Shape, name: string, size: number): Shape =>
  shape.map((dim) => (dim.name === name ? { name, size } : dim));

export function shapeAfter(shape: Shape, step: Step | UntiledStep | Operation): Shape {
  switch (step.kind) {
    case "gather":
      return replace(shape, [step.map.outer], step.map.inner);
    case "scatter":
      return replace(shape, step.map.inner, [step.map.outer]);
    case "stage":
      return step.operations.reduce(shapeAfter, shape);
    case "realPostprocess":
      return resize(shape, step.dim, step.inverse ? step.size : step.size + 1);
    case "filterbank":
      return resize(shape, step.dim, step.rows.length);
    case "reshape":
      return replace(shape, step.from, step.to);
    case "fold":
      return replace(shape, [step.over], []);
    case "foldLine":
      return replace(shape, step.over, []);
    case "accumulate":
      return step.overlap ? resize(shape, step.overlap.samples.name, step.overlap.hop) : shape;
    case "overlapAdd":
      return replace(shape, [step.frames, step.samples], [step.time]);
    default:
      return shape;
  }
}

/** Whether the data is complex after a step. */
export function complexAfter(complex: boolean, step: Step | UntiledStep): boolean {
  switch (step.kind) {
    case "gather":
    case "scatter":
      return step.map.kind === "pair" ? step.kind === "gather" : complex;
    case "realPart":
    case "imaginaryPart":
      return false;
    case "expression":
      return step.terms[step.terms.length - 1].type === "complex";
    case "multiply":
      return complex || !isRealFormula(step.by);
    case "dft":
      return true;
    case "stage":
      return complex || transforms(step);
    default:
      return complex;
  }
}

export const isRealFormula = ({ kind }: { kind: string }): boolean => kind === "window" || kind === "values";

/** The work items of an operation along its dimension, and the values that each holds. The first may hold one more. */
export function itemsOf(operation: Operation): { items: number; values: number } {
  if (operation.kind === "butterfly") return { items: operation.size / operation.radix, values: operation.radix };
  if (operation.kind === "collect") return { items: 1, values: operation.size };
  const { size, paired } = operation;
  if (!paired) return { items: Math.floor(size / 2) + 1, values: 2 };
  return { items: Math.ceil(size / paired.radix / 2), values: 2 * paired.radix };
}

const WIDEST_LEVEL = 8;

/** How many partial results each invocation combines at each level, where so many invocations fold a line. */
export function foldLevels(threads: number): number[] {
  const radix = Math.min(threads, WIDEST_LEVEL);
  return threads === 1 ? [] : [radix, ...foldLevels(Math.ceil(threads / radix))];
}

/** The one of a pass's line dimensions that a workgroup loops over, if any. */
export const turnsIn = (steps: (Step | UntiledStep)[]): Accumulation["turns"] | undefined =>
  steps.find((step) => step.kind === "accumulate")?.turns;

/** The line dimensions that are shared out among tiles. */
export function parallelDimsOf(pass: Pass): Dim[] {
  const turns = turnsIn(stepsIn(pass));
  return pass.lineDims.filter(({ name }) => name !== turns?.name);
}

/** A pass's lines, divided into rows that no tile crosses. Without `alignToRows` or `rowRank` they are all one row. */
export function rowsOf(pass: Pass): { rows: Size; linesInRow: Size } {
  const { rowRank } = pass.tactics;
  const all = parallelDimsOf(pass).map(({ size }) => size);
  if (rowRank) return { rows: volume(all.slice(rowRank)), linesInRow: volume(all.slice(0, rowRank)) };
  const sizes = all.filter((size) => size !== 1);
  return pass.tactics.alignToRows
    ? { rows: volume(sizes.slice(1)), linesInRow: sizes[0] }
    : { rows: 1, linesInRow: volume(sizes) };
}
