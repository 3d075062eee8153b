/**
 * Loads and stores for the invocations in one vector. Where their addresses are neighbours, that is one access, and
 * interleaved complex values take a shuffle for each part. Otherwise each lane has a short row of its own, and the rows
 * are transposed. Loads of one row are one node. Stores wait until their block ends, to be gathered into rows.
 */
import { fromTerms, type Index } from "../../ir/integer.ts";
import type { ArrayDeclaration, NarrowFormat } from "../../ir/kernel.ts";
import { range } from "../../math/number-theory.ts";
import { type Bytes, unsigned } from "../code/binary.ts";
import type { FunctionBuilder, Node } from "../code/function.ts";
import { type Opcode, UNALIGNED, VECTOR_BYTES, WORD_BYTES } from "../code/opcodes.ts";
import type { Frame } from "../frame.ts";
import { type Integer, type Integers, inLane, stepOf } from "./integers.ts";
import { narrow, narrowBytes, widen } from "./narrow.ts";
import type { Vectors } from "./vectors.ts";

/** The addresses of an access, in numbers. Lane k is at `rows[k]` + `start`, or with a `step` at `rows[0]` + `start` + k `step`. */
interface Access {
  array: ArrayDeclaration;
  rows: Index[];
  step?: number;
  start: number;
}

/** Stores that differ only in their `start`. */
interface StoreGroup {
  access: Access;
  values: Map<number, Node>;
}

const modulo = (value: number, base: number): number => ((value % base) + base) % base;

export const isIntegerArray = ({ element }: ArrayDeclaration): boolean => element !== "real" && element !== "complex";

export class Memory {
  readonly #code: FunctionBuilder;
  readonly #vectors: Vectors;
  readonly #integers: Integers;
  readonly #frame: Frame;
  readonly #written: ReadonlySet<ArrayDeclaration>;
  readonly #waiting = new Map<string, StoreGroup>();
  /** Counts the stores, as no load may be shared across one. */
  #version = 0;

  constructor(vectors: Vectors, integers: Integers, frame: Frame, written: ReadonlySet<ArrayDeclaration>) {
    this.#code = vectors.code;
    this.#vectors = vectors;
    this.#integers = integers;
    this.#frame = frame;
    this.#written = written;
  }

  /** For each of an element's numbers. */
  #accesses(array: ArrayDeclaration, address: Integer): Access[] {
    const parts = array.element === "complex" || array.element === "vec2i" ? 2 : 1;
    const [factor, apart] = array.space === "table" && parts === 2 ? [1, array.length as number] : [parts, 1];
    const integers = this.#integers;
    const isLinear = address.lanes.length === 1 && integers.active.length > 1 && !isIntegerArray(array);
    const lanes = isLinear ? [inLane(address.lanes[0], 0)] : integers.each(address);
    const step = isLinear ? factor * stepOf(address.lanes[0]) : lanes.length === 1 ? 0 : undefined;
    const [{ constant: first }] = lanes;
    const rows = lanes.map(({ terms, constant }) =>
      fromTerms(
        terms.map(([atom, weight]) => [atom, factor * weight]),
        factor * (constant - first),
      ),
    );
    return range(parts).map((part) => ({ array, rows, step, start: factor * first + part * apart }));
  }

  /** The operand and the immediates of an instruction, for the number that lies `shift` past a lane's row. */
  #locate({ array, rows, step = 0 }: Access, lane: number, shift: number): [address: Node, immediates: Bytes] {
    const row = rows[lane] ?? rows[0];
    const bytes = array.narrow
      ? narrowBytes(array.narrow)
      : isIntegerArray(array)
        ? WORD_BYTES
        : this.#vectors.realBytes;
    const { pointer, offset } = this.#frame.startOf(array);
    const constant = offset + bytes * (row.constant + lane * step + shift);
    // The immediate is added without wrapping, so the operand alone must not be negative.
    const immediate = Math.max(0, constant + bytes * (row.min - row.constant));
    const address = this.#integers.scalars.sum([pointer, this.#code.i32(constant - immediate)], row.terms, bytes);
    return [address, [UNALIGNED, ...unsigned(immediate)]];
  }

  #read(opcode: Opcode, access: Access, lane: number, shift: number): Node {
    const [address, immediates] = this.#locate(access, lane, shift);
    if (this.#written.has(access.array)) return this.#code.pinnedLoad(opcode, address, immediates, this.#version);
    // Once something is assumed, an address may be valid only behind the guard.
    const isGuarded = (this.#integers.guard?.conditions.size ?? 0) > 0;
    return this.#code.pure(opcode, [address], immediates, isGuarded);
  }

  #write(opcode: Opcode, access: Access, lane: number, shift: number, value: Node, part: Bytes = []): void {
    const [address, immediates] = this.#locate(access, lane, shift);
    this.#code.effect(opcode, [address, value], [...immediates, ...part]);
    this.#version++;
  }

  /** The lanes of two vectors in turn, from the first half of each or from the second. */
  #interleaved(a: Node, b: Node, half: number): Node {
    const { width } = this.#vectors;
    const lanes = range(width).map((lane) => (lane % 2) * width + (half * width) / 2 + (lane >> 1));
    return this.#vectors.shuffle(a, b, lanes);
  }

  /** One column of a square matrix. The four of them share their first shuffles. */
  #column(rows: Node[], column: number): Node {
    if (rows.length === 2) return this.#interleaved(rows[0], rows[1], column);
    const [upper, lower] = [0, 2].map((row) => this.#interleaved(rows[row], rows[row + 1], column >> 1));
    return this.#vectors.shuffle(upper, lower, [column % 2, 2 + (column % 2)]);
  }

  /** One load serves the lanes whose numbers lie within a vector's bytes. */
  #loadNarrow(access: Access, format: NarrowFormat): Node {
    const { step, start } = access;
    const vectors = this.#vectors;
    const { width } = vectors;
    const bytes = narrowBytes(format);
    const atTops = (from: Node, byteOf: (lane: number) => number): Node => {
      const sources = range(VECTOR_BYTES).map((byte) => byteOf(Math.floor(byte / WORD_BYTES) % width) + (byte % bytes));
      return vectors.shuffle(from, from, sources);
    };
    if (step !== undefined && (Math.abs(step) * (width - 1) + 1) * bytes <= VECTOR_BYTES) {
      const lowest = Math.min(0, step * (width - 1));
      const numbers = this.#read("v128.load", access, 0, start + lowest);
      return widen(
        vectors,
        format,
        atTops(numbers, (lane) => (lane * step - lowest) * bytes),
      );
    }
    const { scalars } = this.#integers;
    const lanes = range(width).map((lane) => scalars.opaque(this.#read("i32.load", access, lane, start)));
    return widen(
      vectors,
      format,
      atTops(this.#integers.toVector({ lanes }), (lane) => lane * WORD_BYTES),
    );
  }

  #storeNarrow(access: Access, format: NarrowFormat, value: Node): void {
    const { step, start } = access;
    const vectors = this.#vectors;
    const bytes = narrowBytes(format);
    const words = narrow(vectors, format, value);
    const storeOf = (count: number) => `v128.store${8 * bytes * count}_lane` as Opcode;
    if (step === 1) {
      const sources = range(VECTOR_BYTES).map(
        (byte) => (Math.floor(byte / bytes) * WORD_BYTES + (byte % bytes)) % VECTOR_BYTES,
      );
      this.#write(storeOf(vectors.width), access, 0, start, vectors.shuffle(words, words, sources), [0]);
      return;
    }
    const lanes = step === 0 ? this.#integers.active.slice(0, 1) : range(vectors.width);
    for (const lane of lanes) this.#write(storeOf(1), access, lane, start, words, [(lane * WORD_BYTES) / bytes]);
  }

  #loadVector(access: Access): Node {
    const { array, step, start } = access;
    if (array.narrow) return this.#loadNarrow(access, array.narrow);
    const { width, double } = this.#vectors;
    if (step === 0) return this.#read(double ? "v128.load64_splat" : "v128.load32_splat", access, 0, start);
    if (step === 1) return this.#read("v128.load", access, 0, start);
    if (step !== undefined && Math.abs(step) <= 2) {
      const lowest = start - modulo(start, Math.abs(step)) + Math.min(0, step * (width - 1));
      const [first, second = first] = range(Math.abs(step)).map((vector) =>
        this.#read("v128.load", access, 0, lowest + vector * width),
      );
      const lanes = range(width).map((lane) => start + lane * step - lowest);
      return this.#vectors.shuffle(first, second, lanes);
    }
    const column = modulo(start, width);
    const rows = range(width).map((lane) => this.#read("v128.load", access, lane, start - column));
    return this.#column(rows, column);
  }

  #loadInteger(access: Access): Integer {
    const { scalars } = this.#integers;
    return { lanes: access.rows.map((_, lane) => scalars.opaque(this.#read("i32.load", access, lane, access.start))) };
  }

  /** Each of an element's numbers. */
  load(array: ArrayDeclaration, address: Integer): (Node | Integer)[] {
    if (this.#written.has(array)) this.finishStores();
    return this.#accesses(array, address).map((access) =>
      isIntegerArray(array) ? this.#loadInteger(access) : this.#loadVector(access),
    );
  }

  /** One lane after the other. */
  storeIntegers(array: ArrayDeclaration, address: Integer, parts: Integer[]): void {
    const integers = this.#integers;
    const { scalars } = integers;
    for (const [part, access] of this.#accesses(array, address).entries()) {
      const values = integers.each(parts[part]);
      for (const lane of range(Math.max(values.length, access.rows.length))) {
        const value = scalars.node(values[lane] ?? values[0]);
        this.#write("i32.store", access, lane, access.start, value);
      }
    }
  }

  storeVectors(array: ArrayDeclaration, address: Integer, parts: Node[]): void {
    const accesses = this.#accesses(array, address);
    const [access] = accesses;
    if (array.narrow) {
      this.#storeNarrow(access, array.narrow, parts[0]);
      return;
    }
    const key = `${array.name} ${access.step} ${access.rows.map((row) => row.key)}`;
    const group = this.#waiting.get(key) ?? { access, values: new Map() };
    for (const [part, { start }] of accesses.entries()) group.values.set(start, parts[part]);
    this.#waiting.set(key, group);
  }

  /** Stores the first few of some values that are neighbours in each lane, and tells how many. */
  #storeRun(access: Access, start: number, run: Node[]): number {
    const vectors = this.#vectors;
    const { width, double } = vectors;
    const { step } = access;
    const storeLane = double ? "v128.store64_lane" : "v128.store32_lane";
    if (step === 0) {
      this.#write(storeLane, access, 0, start, run[0], [this.#integers.active[0]]);
      return 1;
    }
    if (step !== undefined && Math.abs(step) <= Math.min(2, run.length)) {
      const count = Math.abs(step);
      const lowest = start + Math.min(0, step * (width - 1));
      const [first, second] = run
        .slice(0, count)
        .map((value) => (step > 0 ? value : vectors.shuffle(value, value, range(width).reverse())));
      const values = second ? [0, 1].map((half) => this.#interleaved(first, second, half)) : [first];
      for (const [place, value] of values.entries())
        this.#write("v128.store", access, 0, lowest + place * width, value);
      return count;
    }
    const count = run.length >= width ? width : Math.min(run.length, 2);
    for (const lane of range(width))
      if (count === width) this.#write("v128.store", access, lane, start, this.#column(run.slice(0, width), lane));
      else if (count === 1) this.#write(storeLane, access, lane, start, run[0], [lane]);
      else
        this.#write("v128.store64_lane", access, lane, start, this.#interleaved(run[0], run[1], lane >> 1), [lane % 2]);
    return count;
  }

  /** Writes the stores that are waiting. */
  finishStores(): void {
    for (const { access, values } of this.#waiting.values())
      for (const start of [...values.keys()].sort((a, b) => a - b)) {
        const run: Node[] = [];
        while (run.length < this.#vectors.width && values.has(start + run.length))
          run.push(values.get(start + run.length) as Node);
        if (run.length > 0) for (const place of range(this.#storeRun(access, start, run))) values.delete(start + place);
      }
    this.#waiting.clear();
  }
}
