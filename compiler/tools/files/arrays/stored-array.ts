/** An array in a file, read a few rows at a time. */
import { productOf } from "../../../math/number-theory.ts";
import { BUFFER_BYTES, type InputFile } from "../input-file.ts";
import type { Encoding } from "./encodings.ts";

export interface StoredArray {
  file: InputFile;
  /** The byte at which the data starts. */
  start: number;
  shape: number[];
  complex: boolean;
  encoding: Encoding;
  /** The first axis varies fastest: Fortran order, or a recording's interleaved channels. */
  columnMajor: boolean;
  /** Only the last axis of a recording is a signal, and only the first two of an image. */
  kind?: "recording" | "image";
  sampleRate?: number;
  /** The frequency that a radio was tuned to, in Hz. */
  centerFrequency?: number;
  /** The headings of the table's columns that are this recording's channels. */
  channelNames?: string[];
  /** What was left out of the file, although it may have been data. */
  warnings?: string[];
}

/** The fields of a recording with interleaved channels: its shape is [channels, samples], or [samples] if it is mono. */
export const recordingOf = (
  channels: number,
  samples: number,
): Pick<StoredArray, "kind" | "shape" | "columnMajor"> => ({
  kind: "recording",
  shape: channels === 1 ? [samples] : [channels, samples],
  columnMajor: channels > 1,
});

export type Floats = Float32Array | Float64Array;

/** So few interleaved lines, as the channels of a recording are, are read one after the other. */
const FEW_LINES = 8;

/** Evenly spaced elements: the index of the first, and the distance from each to the next. */
interface Run {
  first: number;
  step: number;
}

function readRun(array: StoredArray, count: number, from: Run, out: Floats, to: Run): void {
  const { file, encoding } = array;
  const { bytes, decode, littleEndian } = encoding;
  const { view } = file;
  const parts = array.complex ? 2 : 1;
  const size = parts * bytes;
  const [gap, step] = [size * from.step, parts * to.step];
  for (let done = 0; done < count; ) {
    const length = Math.min(count - done, Math.max(1, Math.floor(BUFFER_BYTES / gap)));
    const start = file.load(array.start + from.first * size + done * gap, (length - 1) * gap + size);
    for (let part = 0; part < parts; part++) {
      const [at, first] = [start + part * bytes, to.first * parts + done * step + part];
      for (let j = 0; j < length; j++) out[first + j * step] = decode(view, at + j * gap, littleEndian);
    }
    done += length;
  }
}

/** Fills `out` from index `from` on along the last axis of an array, which has rank 2 if it is column-major. */
export function readLine(array: StoredArray, line: number, from: number, out: Floats): void {
  const [lines, length] = [productOf(array.shape.slice(0, -1)), array.shape[array.shape.length - 1]];
  const run = array.columnMajor
    ? { first: line + from * lines, step: lines }
    : { first: line * length + from, step: 1 };
  readRun(array, out.length / (array.complex ? 2 : 1), run, out, { first: 0, step: 1 });
}

/**
 * Fills `out`, in row-major order, with rows from number `first` on. The array's first `rowRank` axes number the rows,
 * so rank 0 makes all of it one row. Where the array is column-major, `rowRank` is at most 1.
 */
export function readRows(array: StoredArray, rowRank: number, first: number, out: Floats): void {
  const { shape, encoding } = array;
  const parts = array.complex ? 2 : 1;
  const rowShape = shape.slice(rowRank);
  const rowLength = productOf(rowShape);
  if (out.length === 0) return;
  if (array.columnMajor && shape.length === 2 && shape[0] <= FEW_LINES) {
    const length = shape[1] * parts;
    for (let at = 0; at < out.length; at += length)
      readLine(array, first + at / length, 0, out.subarray(at, at + length));
  } else if (array.columnMajor && rowRank === 0 && shape.length > 0) readRows(array, 1, 0, out);
  else if (array.columnMajor) {
    const allRows = productOf(shape.slice(0, rowRank));
    const rows = out.length / parts / rowLength;
    const strides = rowShape.map((_, axis) => productOf(rowShape.slice(axis + 1)));
    const position = rowShape.map(() => 0);
    for (let column = 0, to = 0; column < rowLength; column++) {
      readRun(array, rows, { first: column * allRows + first, step: 1 }, out, { first: to, step: rowLength });
      for (let axis = 0; axis < position.length; axis++) {
        to += strides[axis];
        if (++position[axis] < rowShape[axis]) break;
        to -= rowShape[axis] * strides[axis];
        position[axis] = 0;
      }
    }
  } else if (encoding.littleEndian && encoding.name === `f${out.BYTES_PER_ELEMENT}`) {
    const bytes = new Uint8Array(out.buffer, out.byteOffset, out.byteLength);
    array.file.fill(bytes, array.start + first * rowLength * parts * encoding.bytes);
  } else {
    readRun(array, out.length / parts, { first: first * rowLength, step: 1 }, out, { first: 0, step: 1 });
  }
}
