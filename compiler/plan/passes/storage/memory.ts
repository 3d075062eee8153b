/** Where arrays lie. A `Memory` here has its dimensions in the order of its node's axes, until a pass names them. */
import { ALIGNMENT, roundUp } from "../../../../runtime/device/gpu.ts";
import type { Precision, Size } from "../../../../runtime/program.ts";
import { entryExtentOf } from "../../../descriptor/layout/entries.ts";
import { packedStrides, span, times, volume } from "../../../math/sizes.ts";
import {
  type Computation,
  type Entries,
  type NamedArray,
  type Ring,
  ringStepOf,
} from "../../../pipeline/computation.ts";
import type { ArrayType } from "../../../pipeline/graph/inference.ts";
import { axisName, type Shape } from "../../../recipe/shape.ts";
import { type Dim, ENTRY, type Memory } from "../../../recipe/steps.ts";
import { elementBytes } from "../../../recipe/strides.ts";
import type { LoweredNode } from "../lowering/lowered-graph.ts";

/** What one pass finds in memory, and where its results go. */
export interface Storage {
  /** The size of the entry dimension. */
  entries: Size;
  has(node: LoweredNode): boolean;
  source(node: LoweredNode): Memory;
  sinks(node: LoweredNode): Memory[];
  blank(dims: Shape): Memory;
}

/** Only rows longer than this many times their alignment are padded, so that little is wasted. */
const SHORT_ROW = 8;

export const workingFormat = (precision: Precision): "f32" | "f64" => (precision === "f64" ? "f64" : "f32");

/**
 * Whether complex values may be rounded between passes, to a little more than a half's precision. A bare transform of
 * halves magnifies no such error, as a kernel, a hook or a level could.
 */
export function allowsCompactScratch({ op }: Computation): boolean {
  if (op?.precision !== "f16" || op.task.kind === "convolution" || op.task.kind === "shortTime") return false;
  const holdsHalves = [op.input, op.output].every(({ type, texture }) => !type && !texture);
  return holdsHalves && op.value === "complex" && !op.hooks.load && !op.hooks.store;
}

export const entrySizeOf = ({ shape }: Entries): Size => (volume(shape) === 1 ? 1 : "entries");

/** With a name for each of the array's axes. Those that number the entries have no dimension. */
export function named(memory: Memory, names: string[]): Memory {
  const { dims, texture } = memory;
  const nameOf = ({ name }: Dim, place: number): string =>
    name === ENTRY ? name : names[names.length - dims.length + place];
  return {
    ...memory,
    dims: dims.map((dim, place) => ({ ...dim, name: nameOf(dim, place) })),
    ...(texture && {
      texture: { ...texture, axes: texture.axes.map(({ size }, axis) => ({ name: names[axis], size })) },
    }),
  };
}

export function packedMemory(buffer: string, dims: Shape, complex: boolean, format: Memory["format"]): Memory {
  const strides = packedStrides(dims.map(({ size }) => size));
  return {
    buffer,
    dims: dims.map(({ name, size }, axis) => ({ name, size, stride: strides[axis] })),
    offset: 0,
    complex,
    planar: false,
    format,
  };
}

export interface OwnedLayout {
  precision: Precision;
  /** Given where the array has a part for each entry. */
  entries?: Entries;
  /**
   * Long rows are padded to a multiple of this many elements, so that each starts a cache line. Those of a half spectrum,
   * or of Rader's digits, are one past a round number.
   */
  rowAlignment?: number;
  /** Whether a complex array has the format `compact`. */
  compact?: boolean;
}

/** An array in a buffer of the plan's own. */
export function ownedMemory(
  buffer: string,
  { shape, type }: ArrayType,
  { precision, entries, rowAlignment = 1, compact }: OwnedLayout,
): Memory {
  const axes = shape.map((size, axis) => ({ name: axisName(axis), size })).slice(entries?.shape.length);
  const dims = entries ? [{ name: ENTRY, size: entrySizeOf(entries) }, ...axes] : axes;
  const complex = type === "complex";
  const packed = (sizes: Shape): Memory =>
    type === "integer"
      ? { ...packedMemory(buffer, sizes, false, "i32"), integer: true }
      : packedMemory(buffer, sizes, complex, complex && compact ? "compact" : workingFormat(precision));
  const row = axes.at(-1);
  const pads = axes.length > 1 && typeof row?.size === "number" && row.size > SHORT_ROW * rowAlignment;
  if (!pads) return packed(dims);
  const padded = { ...row, size: roundUp(row.size as number, rowAlignment) };
  const memory = packed(dims.with(-1, padded));
  return { ...memory, dims: memory.dims.with(-1, { ...row, stride: 1 }) };
}

/** The bytes that an owned array takes: for each entry, or in all. */
export function bytesOf(memory: Memory): { entryBytes: Size; bytes: Size } {
  const { dims } = memory;
  if (dims[0]?.name === ENTRY) return { entryBytes: times(dims[0].stride, elementBytes(memory)), bytes: 0 };
  const extent = span(
    dims.map(({ size }) => size),
    dims.map(({ stride }) => stride),
  );
  return { entryBytes: 0, bytes: times(extent, elementBytes(memory)) };
}

/** `size` positions of a ring, from `shift` past its cursor. */
function partOfRing(memory: Memory, { shape }: NamedArray, ring: Ring, size: Size, shift: Size): Memory {
  const { dims } = memory;
  const axis = dims.length - shape.length + ring.axis;
  return { ...memory, dims: dims.with(axis, { ...dims[axis], size }), ring: { axis, capacity: ring.capacity, shift } };
}

/** Where a run leaves the next state. What it adds to a ring goes just before the cursor. */
export function nextStateMemory(computation: Computation, id: string, entries: Entries): Memory {
  const [array, memory] = [computation.arrays[id], arrayMemory(computation, id, entries)];
  const { ring } = array;
  return ring ? partOfRing(memory, array, ring, ring.added, ringStepOf(ring)) : memory;
}

/** One of the user's arrays, or the state. */
export function arrayMemory({ arrays, precision, inPlace }: Computation, id: string, entries: Entries): Memory {
  const array = arrays[id];
  const { role, shape, strides, complex, planar, pairs, texture, type, integer, generated } = array;
  const isCut = entries.arrays.includes(id);
  if (role === "state") {
    const { ring } = array;
    const stored = ownedMemory(
      id,
      { shape: ring ? shape.with(ring.axis, ring.capacity) : shape, type: complex ? "complex" : "real" },
      { precision, entries },
    );
    const memory = { ...stored, offset: times("firstEntry", stored.dims[0].stride) };
    return ring ? partOfRing(memory, array, ring, shape[ring.axis], 0) : memory;
  }
  const axes = shape.map((size, axis) => ({ name: axisName(axis), size, stride: strides[axis] }));
  const rank = entries.shape.length;
  const entry = { name: ENTRY, size: entrySizeOf(entries), stride: entryExtentOf(array, rank).entryStride };
  const memory: Memory = {
    buffer: id,
    dims: isCut ? [entry, ...axes.slice(rank)] : axes,
    offset: `${id}Offset`,
    complex,
    planar,
    format: type ?? (pairs ? "pairs" : precision),
    ...(integer && { integer }),
    ...(texture && { texture: { ...texture, axes: axes.map(({ name, size }) => ({ name, size })) } }),
    ...(generated && { absent: true }),
  };
  // A bound range starts at the last aligned byte before the data: in place, before both sides' data.
  if (!isCut || entry.size === 1) memory.mostOffset = ALIGNMENT / elementBytes(memory) + (inPlace ? array.offset : 0);
  return memory;
}
