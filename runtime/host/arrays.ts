/** Where a port's elements lie in a host array, and whether an array fits that layout. All sizes count bytes. */
import { arrayTypeOf, extentOf, type Job, type Operand, type Range } from "../binding/job.ts";
import { kindOf } from "../checks.ts";
import { bytesOf } from "../device/gpu.ts";
import { DataError } from "../errors.ts";
import type { HostArray } from "../plan.ts";
import type { Program } from "../program.ts";
import { evaluate } from "../size.ts";

/** From this length up, `set` copies a run faster than a loop does. */
const LONG_RUN_BYTES = 256;

/** Two formats have a second kind of array, with the same bytes. */
export const OTHER_ARRAY_TYPES: Record<string, string> = { f16: "Float16Array", u8: "Uint8ClampedArray" };

export interface HostLayout {
  operand: Operand;
  /** The elements lie in runs of this many adjacent bytes. */
  runBytes: number;
  /** The axes that step from run to run, the largest stride first. There are none if the layout has no gaps. */
  axes: [size: number, stride: number][];
  /** The length up to the end of the last element. */
  needed: number;
  /** The lengths that an array may have. Absent if the descriptor gives gaps or an offset: then it may be longer. */
  lengths?: number[];
}

/** Nothing unless the elements fill their array from its start, and it is theirs alone. */
export function packedLayoutOf({ inPlace }: Program, job: Job<unknown>, operand: Operand): HostLayout | undefined {
  const [, needed] = extentOf(operand, 0, job.entries);
  const isPacked = needed === operand.shape.reduce((product, size) => product * size, operand.elementBytes);
  return isPacked && !inPlace ? { operand, runBytes: needed, axes: [], needed, lengths: [needed] } : undefined;
}

export function hostLayoutOf(program: Program, job: Job<unknown>, operand: Operand): HostLayout {
  const { id, port, resource, shape, elementBytes } = operand;
  const axes = shape
    .map((size, axis): [number, number] => [size, evaluate(port.strides[axis], job.free) * elementBytes])
    .filter(([size]) => size > 1)
    .sort((a, b) => b[1] - a[1]);
  let runBytes = elementBytes;
  for (; axes.at(-1)?.[1] === runBytes; axes.pop()) runBytes *= axes[axes.length - 1][0];

  const endOf = (each: Operand): number => extentOf(each, 0, job.entries)[1];
  const needed = endOf(operand);
  const packed = needed === shape.reduce((product, size) => product * size, elementBytes);
  const described = program.descriptor[id] as { strides?: number[] } | undefined;
  const paddedByDefault = program.inPlace && !described?.strides && !port.offset;
  // In place, an array may also be as long as the one buffer, with the last row's padding.
  const bufferBytes = Math.max(...job.operands.filter((each) => each.resource === resource).map(endOf));
  return { operand, runBytes, axes, needed, lengths: packed || paddedByDefault ? [needed, bufferBytes] : undefined };
}

export function checkArrayType({ precision }: Program, { name, port }: Operand, value: unknown): HostArray {
  const wanted = arrayTypeOf(precision, port).name;
  const kind = kindOf(value);
  const format = port.type ?? precision;
  if (kind === wanted || kind === OTHER_ARRAY_TYPES[format]) return value as HostArray;
  throw new DataError(`${name} is ${kind}: pass a ${wanted} for ${format}, or use bind() for a GPUBuffer.`);
}

/** Checks an array's type and length, and returns its bytes. */
export function checkArray(program: Program, { operand, needed, lengths }: HostLayout, value: unknown): Uint8Array {
  const { name, shape, port } = operand;
  const array = checkArrayType(program, operand, value);
  const fits = lengths ? lengths.includes(array.byteLength) : array.byteLength >= needed;
  if (!fits) {
    const wanted = `${port.complex ? "complex" : "real"} data of shape [${shape}]`;
    const counts = [...new Set(lengths ?? [needed])].map(
      (bytes) => bytes / arrayTypeOf(program.precision, port).BYTES_PER_ELEMENT,
    );
    throw new DataError(`${name} has length ${array.length}, but ${wanted} needs ${counts.join(" or, padded, ")}.`);
  }
  return bytesOf(array);
}

/** Visits in order the runs that lie in a range. The layout must not overlap itself, and no output's does. */
export function forEachRun(
  { operand, axes, runBytes }: HostLayout,
  [from, to]: Range,
  visit: (start: number, end: number) => void,
): void {
  function walk(depth: number, start: number): void {
    if (depth < axes.length) {
      const [size, stride] = axes[depth];
      const [first, last] = [Math.max(0, Math.floor((from - start) / stride)), Math.min(size, (to - start) / stride)];
      for (let index = first; index < last; index++) walk(depth + 1, start + index * stride);
    } else if (start + runBytes > from) visit(Math.max(start, from), Math.min(start + runBytes, to));
  }
  walk(0, operand.start);
}

/** Padded rows can have the same total length as a larger number of packed ones. This gives that number, if they do. */
export function rivalBatchOf({ operand, lengths, axes }: HostLayout, byteLength: number): number | undefined {
  const { shape, elementBytes } = operand;
  const packedBatch = byteLength / shape.slice(1).reduce((product, size) => product * size, elementBytes);
  const isPadded = lengths && axes.length > 0;
  return isPadded && Number.isInteger(packedBatch) && packedBatch !== shape[0] ? packedBatch : undefined;
}

/** Where the length alone cannot give the batch, an array is taken as padded only if its padding is all zeros. */
export function checkInferredBatch(layout: HostLayout, bytes: Uint8Array): void {
  const { name, shape } = layout.operand;
  const packedBatch = rivalBatchOf(layout, bytes.length);
  if (packedBatch === undefined) return;
  let paddingStart = 0;
  const checkPadding = (start: number, end: number): void => {
    if (bytes.subarray(paddingStart, start).some(Boolean)) {
      throw new DataError(
        `${name} looks like a packed batch of ${packedBatch}, but in place its rows must be padded. Pad them, or pass batch: ${shape[0]} if they are.`,
      );
    }
    paddingStart = end;
  };
  forEachRun(layout, [0, bytes.length], checkPadding);
  checkPadding(bytes.length, bytes.length);
}

/** Copies the elements in a range to `target`, and never writes the gaps between them. `source` starts at `origin`. */
export function copyElements(
  layout: HostLayout,
  range: Range,
  source: ArrayBuffer,
  origin: number,
  target: Uint8Array,
): void {
  if (layout.runBytes >= LONG_RUN_BYTES || layout.axes.length === 0) {
    forEachRun(layout, range, (start, end) => target.set(new Uint8Array(source, start - origin, end - start), start));
    return;
  }
  // Floats are moved as 16-bit words, which keeps the bits of a NaN.
  const Words = (layout.operand.port.type ? Uint8Array : Uint16Array) as Uint8ArrayConstructor;
  const size = Words.BYTES_PER_ELEMENT;
  const [from, to] = [new Words(source), new Words(target.buffer, target.byteOffset, target.length / size)];
  forEachRun(layout, range, (start, end) => {
    for (let word = start / size; word < end / size; word++) to[word] = from[word - origin / size];
  });
}
