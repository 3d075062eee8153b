/** Host arrays with gaps between their elements: strides, an offset, or rows that are padded to serve in place. Sizes count bytes. */
import { extentOf, type Job, type Operand, type Range } from "../binding/job.ts";
import { DataError } from "../errors.ts";
import type { Program } from "../program.ts";
import { evaluate } from "../size.ts";
import type { HostLayout } from "./arrays.ts";

/** From this length up, `set` copies a run faster than a loop does. */
const LONG_RUN_BYTES = 256;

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
  const lengths = packed || paddedByDefault ? [...new Set([needed, bufferBytes])] : undefined;
  return { operand, runBytes, axes, needed, lengths };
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
