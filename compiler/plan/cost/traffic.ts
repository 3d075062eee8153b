/** How well one side of a pass, its loads or its stores, suits global memory. */

import { gcd } from "../../math/number-theory.ts";
import { isSampleType } from "../../math/samples.ts";
import { sizeForCost } from "../../math/sizes.ts";
import type { DeviceModel } from "../../recipe/device-model.ts";
import { type Dim, LINE, type Memory } from "../../recipe/steps.ts";
import { bytesMoved, elementBytes, packedTypeOf, SCATTERED, sharesWords, type Trace } from "../../recipe/strides.ts";
import type { Machine } from "../machine.ts";

/** A longer run is no better than one of so many elements. */
const LONGEST_RUN = 4096;

export interface MemoryAccess {
  device: DeviceModel;
  /** Bytes between neighbours in each dimension of the tile. */
  strides: Record<string, number>;
  /** Lines that follow each other at the line stride before the next jump. */
  evenLines: number;
  /** Bytes in one access, and the accesses for each element: two if its parts lie in separate buffers. */
  accessBytes: number;
  planes: number;
  /** Runs start at multiples of this many bytes, up to a cache line. */
  alignment: number;
  /** The same, if no tile takes lines from two rows. It is more where the rows are padded. */
  rowAlignment: number;
  /** The bytes that a line moves. */
  lineBytes: number;
  complex: boolean;
  /** For each access: the instructions that turn integer samples into reals, or reals into samples. */
  conversion: number;
  /** Whether a store takes two atomics, for which the cache must first fetch the word. */
  atomic: boolean;
}

/** For each sample: one conversion, and two more instructions to take a bit field out of its word or put it in. */
function conversionOf(memory: Memory): number {
  if (!isSampleType(memory.format) || memory.integer) return 0;
  return (packedTypeOf(memory) ? 3 : 1) * (memory.complex && !memory.planar ? 2 : 1);
}

export function memoryAccessOf(
  memory: Memory,
  { strides, shifts }: Trace,
  lineDims: Dim[],
  lineCount: number,
  { device, entries }: Machine,
): MemoryAccess {
  const { sectorBytes, cacheLineBytes } = device.memory;
  const accessBytes = elementBytes(memory);
  const inBytes = (name: string): number => sizeForCost(strides[name] ?? 0) * accessBytes;
  const lines = lineDims.filter(({ size }) => size !== 1);
  const lineStride = lines.length > 0 ? inBytes(lines[0].name) : Number.POSITIVE_INFINITY;
  let [evenLines, evenDims] = [1, 0];
  for (const { name, size } of lines) {
    if (inBytes(name) !== lineStride * evenLines) break;
    evenLines *= sizeForCost(size, entries);
    evenDims++;
  }
  // Lines that lie side by side make one row, and a tile may start anywhere in it.
  const row = lineStride <= sectorBytes ? lines.slice(0, evenDims) : [];
  const jumps = Object.keys(strides)
    .filter((name) => !row.some((dim) => dim.name === name))
    .map(inBytes)
    .filter((stride) => stride > 2 * sectorBytes);
  const rowAlignment = [...jumps, ...shifts.map((shift) => shift * accessBytes)].reduce(gcd, cacheLineBytes);
  const alignment =
    row.length > 0 && row.length < lines.length ? gcd(rowAlignment, evenLines * lineStride) : rowAlignment;
  const planes = memory.planar ? 2 : 1;
  return {
    device,
    strides: { ...Object.fromEntries(Object.keys(strides).map((name) => [name, inBytes(name)])), [LINE]: lineStride },
    evenLines,
    accessBytes,
    planes,
    alignment,
    rowAlignment: row.length === 1 ? rowAlignment : alignment,
    lineBytes: bytesMoved(memory, entries) / lineCount,
    complex: memory.complex,
    conversion: conversionOf(memory),
    atomic: packedTypeOf(memory) !== undefined && sharesWords(memory),
  };
}

/** The elements that lie in one run along `order`, up to `most`, and the bytes from one to the next. */
function runAlong(
  { device, strides, evenLines }: MemoryAccess,
  order: string[],
  counts: Record<string, number>,
  lines: number,
  most: number,
): { elements: number; step: number } {
  let elements = 1;
  let step = 0;
  for (const name of order) {
    const count = name === LINE ? lines : counts[name];
    if (count === 1) continue;
    if (elements === 1 && strides[name] <= device.memory.sectorBytes) step = strides[name];
    else if (strides[name] !== step * elements) break;
    const even = name === LINE ? Math.min(count, evenLines) : count;
    elements *= even;
    if (elements >= most || even < count) break;
  }
  return { elements: Math.min(elements, most), step };
}

/** On average, by a run of bytes that starts at any multiple of `alignment`. That and the unit are powers of two. */
const unitsTouched = (run: number, alignment: number, unit: number): number =>
  1 + (run - Math.min(alignment, unit)) / unit;

/** The cache lines and sectors that one access by a warp touches, where `together` lanes take neighbouring items. */
export function warpAccess(
  side: MemoryAccess,
  lanes: string[],
  counts: Record<string, number>,
  lines: number,
  together: number,
): { cacheLines: number; sectors: number } {
  const { simdWidth, memory } = side.device;
  const { elements: items, step } = runAlong(side, lanes, counts, lines, Number.POSITIVE_INFINITY);
  const elements = Math.min(items, simdWidth, together);
  if (elements === 1) return { cacheLines: simdWidth, sectors: simdWidth };
  // A butterfly's inputs lie a run of items apart, and so do an invocation's items, so both shift the alignment.
  const alignment = gcd(gcd(side.alignment, items * step), Math.min(items, together) * step);
  const runs = simdWidth / elements;
  const run = Math.max(side.accessBytes, elements * step);
  return {
    cacheLines: runs * unitsTouched(run, alignment, memory.cacheLineBytes),
    sectors: runs * unitsTouched(run, alignment, memory.sectorBytes),
  };
}

/** The bytes that a whole tile touches side by side. */
export function tileRun(side: MemoryAccess, order: string[], sizes: Record<string, number>, lines: number): number {
  const { elements, step } = runAlong(side, order, sizes, lines, LONGEST_RUN);
  return Math.max(side.accessBytes, elements * step);
}

/** The distance in bytes that a tile's longest dimension covers. */
export function tileReach({ strides }: MemoryAccess, sizes: Record<string, number>): number {
  let reach = 0;
  for (const name in sizes) if (strides[name] < SCATTERED) reach = Math.max(reach, strides[name] * sizes[name]);
  return reach;
}
