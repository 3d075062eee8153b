/** The addresses of the invocations in one vector, and the single instructions that reach them. */
import { fromTerms, type Index } from "../../../ir/integer.ts";
import type { ArrayDeclaration } from "../../../ir/kernel.ts";
import { range } from "../../../math/number-theory.ts";
import { type Bytes, unsigned } from "../../code/binary.ts";
import type { FunctionBuilder, Node } from "../../code/function.ts";
import { type Opcode, UNALIGNED, WORD_BYTES } from "../../code/opcodes.ts";
import type { Frame } from "../../frame.ts";
import { type Integer, type Integers, inLane, stepOf } from "../integers.ts";
import type { Vectors } from "../vectors.ts";
import { narrowBytes } from "./narrow.ts";

/** The addresses of an access, in numbers. Lane k is at `rows[k]` + `start`, or with a `step` at `rows[0]` + `start` + k `step`. */
export interface Access {
  array: ArrayDeclaration;
  rows: Index[];
  step?: number;
  start: number;
}

export const isIntegerArray = ({ element }: ArrayDeclaration): boolean => element !== "real" && element !== "complex";

export class Memory {
  readonly #code: FunctionBuilder;
  readonly vectors: Vectors;
  readonly integers: Integers;
  readonly #frame: Frame;
  /** The arrays that the phase stores to. */
  readonly written: ReadonlySet<ArrayDeclaration>;
  /** Counts the stores, as no load may be shared across one. */
  #version = 0;

  constructor(vectors: Vectors, integers: Integers, frame: Frame, written: ReadonlySet<ArrayDeclaration>) {
    this.#code = vectors.code;
    this.vectors = vectors;
    this.integers = integers;
    this.#frame = frame;
    this.written = written;
  }

  /** For each of an element's numbers. */
  accesses(array: ArrayDeclaration, address: Integer): Access[] {
    const parts = array.element === "complex" || array.element === "vec2i" ? 2 : 1;
    const [factor, apart] = array.space === "table" && parts === 2 ? [1, array.length as number] : [parts, 1];
    const integers = this.integers;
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
        : this.vectors.realBytes;
    const { pointer, offset } = this.#frame.startOf(array);
    const constant = offset + bytes * (row.constant + lane * step + shift);
    // The immediate is added without wrapping, so the operand alone must not be negative.
    const immediate = Math.max(0, constant + bytes * (row.min - row.constant));
    const address = this.integers.scalars.sum([pointer, this.#code.i32(constant - immediate)], row.terms, bytes);
    return [address, [UNALIGNED, ...unsigned(immediate)]];
  }

  read(opcode: Opcode, access: Access, lane: number, shift: number): Node {
    const [address, immediates] = this.#locate(access, lane, shift);
    if (this.written.has(access.array)) return this.#code.pinnedLoad(opcode, address, immediates, this.#version);
    // Once something is assumed, an address may be valid only behind the guard.
    const isGuarded = (this.integers.guard?.conditions.size ?? 0) > 0;
    return this.#code.pure(opcode, [address], immediates, isGuarded);
  }

  write(opcode: Opcode, access: Access, lane: number, shift: number, value: Node, part: Bytes = []): void {
    const [address, immediates] = this.#locate(access, lane, shift);
    this.#code.effect(opcode, [address, value], [...immediates, ...part]);
    this.#version++;
  }
}
