/** Follows an array's strides through index maps, to the dimensions of a tile. */
import type { SampleType, Size } from "../../runtime/program.ts";
import { isSampleType } from "../math/samples.ts";
import { minus, packedStrides, plus, sizeForCost, times } from "../math/sizes.ts";
import { type Dim, type IndexMap, isReduction, type Memory, type Step, type UntiledStep } from "./steps.ts";

const NUMBER_BYTES = { f16: 2, compact: 2, f32: 4, f64: 8, pairs: 8, u8: 1, i8: 1, u16: 2, i16: 2, i32: 4 };

/** Within one buffer: planar data has two. */
export const elementBytes = ({ format, complex, planar }: Memory): number =>
  NUMBER_BYTES[format] * (complex && !planar ? 2 : 1);

/** Shaders reach memory in words of this size. */
const WORD_BYTES = 4;

/** The type of its samples, if they are integers of less than a word. */
export const packedTypeOf = ({ format }: Memory): SampleType | undefined =>
  isSampleType(format) && format !== "i32" ? format : undefined;

/** Whether neighbouring elements lie in one word, so that storing one must leave the others as they are. */
export const sharesWords = (memory: Memory): boolean => elementBytes(memory) < WORD_BYTES;

/** Whether integer samples that share words fill them along a short dimension, which has this stride. */
export const fillsWords = (memory: Memory, { size }: Dim, stride: number): boolean =>
  packedTypeOf(memory) !== undefined &&
  sharesWords(memory) &&
  stride === 1 &&
  (size as number) * elementBytes(memory) === WORD_BYTES;

/** Stands for the stride of a dimension whose neighbours lie anywhere. */
export const SCATTERED = 2 ** 31;

export interface Trace {
  strides: Record<string, Size>;
  /** Whether every position lies exactly where the strides say, whatever sizes are bound. */
  exact: boolean;
  /** In elements: runs may start so far from where the strides alone would put them. */
  shifts: number[];
}

/** Whether every position of a map is sure to lie inside its outer dimension, with no offset. */
function isPlainRenaming(map: IndexMap): boolean {
  if (map.kind !== "affine" || map.offset !== 0 || map.edge !== "zero") return false;
  const last = map.inner.reduce<Size>((total, { size, weight }) => plus(total, times(minus(size, 1), weight)), 0);
  const { size } = map.outer;
  return typeof last === "number" && typeof size === "number" && last >= 0 && last < size;
}

/** `steps` run from the memory inwards: as they are for a load, and last first for a store. */
export function traceStrides(
  memory: Memory,
  steps: readonly (Step | UntiledStep)[],
  through: "gather" | "scatter",
): Trace {
  const strides = Object.fromEntries(memory.dims.map(({ name, stride }) => [name, stride]));
  let exact = !memory.texture;
  const shifts: number[] = [];
  for (const step of steps) {
    if (
      isReduction(step) ||
      step.kind === "accumulate" ||
      step.kind === "reshape" ||
      ("map" in step && step.kind !== through)
    )
      exact = false;
    if (step.kind === "reshape") {
      const [near, far] = through === "gather" ? [step.from, step.to] : [step.to, step.from];
      const least = strides[near.findLast(({ size }) => size !== 1)?.name ?? ""] ?? 0;
      const packed = packedStrides(far.map(({ size }) => size));
      for (const [axis, { name }] of far.entries()) strides[name] = times(least, packed[axis]);
    }
    if (step.kind === "overlapAdd") strides[step.time.name] = strides[step.samples.name];
    if (step.kind !== through || !("map" in step)) continue;
    const { map } = step;
    const outer = strides[map.outer.name] ?? 0;
    for (const { name, weight } of map.inner)
      strides[name] =
        map.kind === "rader" ? SCATTERED : times(outer, Math.abs(weight) * (map.kind === "evenOdd" ? 2 : 1));
    const mirrored = map.kind === "hermitian" || (map.kind === "pair" && map.second.weight < 0);
    shifts.push(sizeForCost(outer) * (map.kind === "affine" ? Math.abs(map.offset) : Number(mirrored)));
    exact &&= isPlainRenaming(map);
  }
  return { strides, exact, shifts };
}

export const elementsOf = ({ dims }: Memory, entries?: number): number =>
  dims.reduce((total, { size }) => total * sizeForCost(size, entries), 1);

/** The bytes of all of an array's elements. */
export const bytesMoved = (memory: Memory, entries: number): number =>
  memory.absent ? 0 : elementsOf(memory, entries) * elementBytes(memory) * (memory.planar ? 2 : 1);
