/**
 * Stores for the invocations in one vector. Those of reals wait until their block ends. Numbers that are then neighbours
 * in each lane, as the parts of a value or the bins of a first stage are, are interleaved or transposed into whole vectors.
 */
import type { ArrayDeclaration, NarrowFormat } from "../../../ir/kernel.ts";
import { range } from "../../../math/number-theory.ts";
import type { Node } from "../../code/function.ts";
import { type Opcode, VECTOR_BYTES, WORD_BYTES } from "../../code/opcodes.ts";
import type { Integer } from "../integers.ts";
import type { Access, Memory } from "./memory.ts";
import { narrow, narrowBytes } from "./narrow.ts";

/** Stores that differ only in their `start`. */
interface StoreGroup {
  access: Access;
  values: Map<number, Node>;
}

function storeNarrow(memory: Memory, access: Access, format: NarrowFormat, value: Node): void {
  const { step, start } = access;
  const { vectors } = memory;
  const bytes = narrowBytes(format);
  const words = narrow(vectors, format, value);
  const storeOf = (count: number) => `v128.store${8 * bytes * count}_lane` as Opcode;
  if (step === 1) {
    const sources = range(VECTOR_BYTES).map(
      (byte) => (Math.floor(byte / bytes) * WORD_BYTES + (byte % bytes)) % VECTOR_BYTES,
    );
    memory.write(storeOf(vectors.width), access, 0, start, vectors.shuffle(words, words, sources), [0]);
    return;
  }
  const lanes = step === 0 ? memory.integers.active.slice(0, 1) : range(vectors.width);
  for (const lane of lanes) memory.write(storeOf(1), access, lane, start, words, [(lane * WORD_BYTES) / bytes]);
}

/** Stores the first few of some values that are neighbours in each lane, and tells how many. */
function storeRun(memory: Memory, access: Access, start: number, run: Node[]): number {
  const { vectors } = memory;
  const { width, double } = vectors;
  const { step } = access;
  const storeLane = double ? "v128.store64_lane" : "v128.store32_lane";
  if (step === 0) {
    memory.write(storeLane, access, 0, start, run[0], [memory.integers.active[0]]);
    return 1;
  }
  if (step !== undefined && Math.abs(step) <= Math.min(2, run.length)) {
    const count = Math.abs(step);
    const lowest = start + Math.min(0, step * (width - 1));
    const [first, second] = run
      .slice(0, count)
      .map((value) => (step > 0 ? value : vectors.shuffle(value, value, range(width).reverse())));
    const values = second ? [0, 1].map((half) => vectors.interleaved(first, second, half)) : [first];
    for (const [place, value] of values.entries()) memory.write("v128.store", access, 0, lowest + place * width, value);
    return count;
  }
  const count = run.length >= width ? width : Math.min(run.length, 2);
  const rows = run.slice(0, count);
  for (const lane of range(width))
    if (count === width) memory.write("v128.store", access, lane, start, vectors.column(rows, lane));
    else if (count === 1) memory.write(storeLane, access, lane, start, rows[0], [lane]);
    else {
      const pairs = vectors.interleaved(rows[0], rows[1], lane >> 1);
      memory.write("v128.store64_lane", access, lane, start, pairs, [lane % 2]);
    }
  return count;
}

export class Stores {
  readonly #memory: Memory;
  readonly #waiting = new Map<string, StoreGroup>();

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  /** One lane after the other. */
  integers(array: ArrayDeclaration, address: Integer, parts: Integer[]): void {
    const { integers } = this.#memory;
    const { scalars } = integers;
    for (const [part, access] of this.#memory.accesses(array, address).entries()) {
      const values = integers.each(parts[part]);
      for (const lane of range(Math.max(values.length, access.rows.length))) {
        const value = scalars.node(values[lane] ?? values[0]);
        this.#memory.write("i32.store", access, lane, access.start, value);
      }
    }
  }

  vectors(array: ArrayDeclaration, address: Integer, parts: Node[]): void {
    const accesses = this.#memory.accesses(array, address);
    const [access] = accesses;
    if (array.narrow) {
      storeNarrow(this.#memory, access, array.narrow, parts[0]);
      return;
    }
    const key = `${array.name} ${access.step} ${access.rows.map((row) => row.key)}`;
    const group = this.#waiting.get(key) ?? { access, values: new Map() };
    for (const [part, { start }] of accesses.entries()) group.values.set(start, parts[part]);
    this.#waiting.set(key, group);
  }

  /** Writes the stores that are waiting. */
  finish(): void {
    for (const { access, values } of this.#waiting.values())
      for (const start of [...values.keys()].sort((a, b) => a - b)) {
        const run: Node[] = [];
        while (run.length < this.#memory.vectors.width && values.has(start + run.length))
          run.push(values.get(start + run.length) as Node);
        if (run.length > 0)
          for (const place of range(storeRun(this.#memory, access, start, run))) values.delete(start + place);
      }
    this.#waiting.clear();
  }
}
