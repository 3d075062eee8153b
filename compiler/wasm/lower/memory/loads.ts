/**
 * Loads for the invocations in one vector. Where their addresses are neighbours, that is one access, and interleaved
 * complex values take a shuffle for each part. Otherwise each lane loads a short row, and the rows are transposed. Loads
 * of neighbouring numbers come to the same rows, and so share them.
 */
import type { ArrayDeclaration, NarrowFormat } from "../../../ir/kernel.ts";
import { range } from "../../../math/number-theory.ts";
import type { Node } from "../../code/function.ts";
import { VECTOR_BYTES, WORD_BYTES } from "../../code/opcodes.ts";
import type { Integer } from "../integers.ts";
import { type Access, isIntegerArray, type Memory } from "./memory.ts";
import { narrowBytes, widen } from "./narrow.ts";

const modulo = (value: number, base: number): number => ((value % base) + base) % base;

/** One or two loads serve the lanes whose numbers lie within that many bytes. */
function loadNarrow(memory: Memory, access: Access, format: NarrowFormat): Node {
  const { step, start } = access;
  const { vectors } = memory;
  const { width } = vectors;
  const bytes = narrowBytes(format);
  const atTops = ([first, second = first]: Node[], byteOf: (lane: number) => number): Node => {
    const sources = range(VECTOR_BYTES).map((byte) => byteOf(Math.floor(byte / WORD_BYTES) % width) + (byte % bytes));
    return vectors.shuffle(first, second, sources);
  };
  const loads = Math.ceil(((Math.abs(step ?? Number.POSITIVE_INFINITY) * (width - 1) + 1) * bytes) / VECTOR_BYTES);
  if (step !== undefined && loads <= 2) {
    const lowest = Math.min(0, step * (width - 1));
    const numbers = range(loads).map((place) =>
      memory.read("v128.load", access, 0, start + lowest + (place * VECTOR_BYTES) / bytes),
    );
    return widen(
      vectors,
      format,
      atTops(numbers, (lane) => (lane * step - lowest) * bytes),
    );
  }
  const { scalars } = memory.integers;
  const lanes = range(width).map((lane) => scalars.opaque(memory.read("i32.load", access, lane, start)));
  return widen(
    vectors,
    format,
    atTops([memory.integers.toVector({ lanes })], (lane) => lane * WORD_BYTES),
  );
}

function loadVector(memory: Memory, access: Access): Node {
  const { array, step, start } = access;
  if (array.narrow) return loadNarrow(memory, access, array.narrow);
  const { width, double } = memory.vectors;
  if (step === 0) return memory.read(double ? "v128.load64_splat" : "v128.load32_splat", access, 0, start);
  if (step === 1) return memory.read("v128.load", access, 0, start);
  if (step !== undefined && Math.abs(step) <= 2) {
    const lowest = start - modulo(start, Math.abs(step)) + Math.min(0, step * (width - 1));
    const [first, second = first] = range(Math.abs(step)).map((vector) =>
      memory.read("v128.load", access, 0, lowest + vector * width),
    );
    const lanes = range(width).map((lane) => start + lane * step - lowest);
    return memory.vectors.shuffle(first, second, lanes);
  }
  const column = modulo(start, width);
  const rows = range(width).map((lane) => memory.read("v128.load", access, lane, start - column));
  return memory.vectors.column(rows, column);
}

function loadInteger(memory: Memory, access: Access): Integer {
  const { scalars } = memory.integers;
  return { lanes: access.rows.map((_, lane) => scalars.opaque(memory.read("i32.load", access, lane, access.start))) };
}

/** Each of an element's numbers. */
export const load = (memory: Memory, array: ArrayDeclaration, address: Integer): (Node | Integer)[] =>
  memory.accesses(array, address).map((access) => (isIntegerArray(array) ? loadInteger : loadVector)(memory, access));
