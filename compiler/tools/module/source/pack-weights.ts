/**
 * Stores a program's windows and filterbanks once, in binary. The same weights occur in the descriptor and, trimmed and
 * padded, in a table of each variant. So each list becomes slices of one shared pool, which `unpackNumbers` joins again.
 */
import { bytesOf } from "../../../../runtime/device/gpu.ts";
import type { Program } from "../../../../runtime/program.ts";
import { ZEROS } from "../../../../runtime/tables/packed-numbers.ts";
import { checksum } from "../header.ts";

export interface PackedWeights {
  bytes: Buffer;
  bytesPerNumber: 4 | 8;
  /** For each list in the program, by identity: the start and the length of each of its slices in turn. */
  slices: Map<unknown, number[]>;
}

/** A program with no more weights than this keeps them as decimal text, which a person can read. */
const MOST_PLAIN_WEIGHTS = 4096;
/** A shorter repeat, or run of zeros, takes less room in the pool than a slice does in the text. */
const LEAST_REPEAT = 8;

/** Every list of numbers in a window or a filterbank, however they are nested. */
function listsIn(value: unknown): number[][] {
  if (!Array.isArray(value)) return [];
  return typeof value[0] === "number" ? [value] : value.flatMap(listsIn);
}

function weightLists({ descriptor, variants, cpu }: Program): number[][] {
  const { window, input, output } = descriptor as Record<string, Record<string, unknown> | undefined>;
  const tables = [...variants, ...(cpu ? [cpu] : [])]
    .flatMap(({ buffers }) => buffers)
    .flatMap((buffer) => (buffer.kind === "table" || buffer.kind === "literals" ? buffer.formulas : []))
    .map((formula) => (formula.kind === "limbs" ? formula.of : formula))
    .map((formula) => formula.kind === "values" && formula.values);
  return listsIn([window, input?.window, output?.filterbank, tables]);
}

/** Numbers, with an index of where each sequence of `LEAST_REPEAT` of them was added. */
class Pool {
  readonly numbers: number[] = [];
  readonly #startByHash = new Map<number, number>();
  readonly #float = new Float32Array(1);
  readonly #floatBits = new Int32Array(this.#float.buffer);

  /** FNV-1a with a shift, so that a float's high bits reach the low ones. */
  #hash(list: number[], start: number): number {
    let hash = 0x811c9dc5;
    for (let at = start; at < start + LEAST_REPEAT; at++) {
      this.#float[0] = list[at];
      hash = Math.imul(hash ^ this.#floatBits[0], 0x01000193);
      hash ^= hash >>> 15;
    }
    return hash;
  }

  /** The slice that stands for `list` from `from` on. If the pool has no long one, it gains the next number. */
  #nextSlice(list: number[], from: number): [start: number, length: number] {
    const { numbers } = this;
    let zeros = 0;
    while (list[from + zeros] === 0) zeros++;
    if (zeros >= LEAST_REPEAT) return [ZEROS, zeros];
    const start = this.#startByHash.get(this.#hash(list, from)) ?? numbers.length;
    let length = 0;
    while (from + length < list.length && list[from + length] === numbers[start + length]) length++;
    if (length >= LEAST_REPEAT) return [start, length];
    numbers.push(list[from]);
    const newest = numbers.length - LEAST_REPEAT;
    if (newest >= 0) this.#startByHash.set(this.#hash(numbers, newest), newest);
    return [numbers.length - 1, 1];
  }

  add(list: number[]): number[] {
    const slices: number[] = [];
    let previousEnd: number | undefined;
    for (let at = 0; at < list.length; ) {
      const [start, length] = this.#nextSlice(list, at);
      if (start === previousEnd) slices[slices.length - 1] += length;
      else slices.push(start, length);
      previousEnd = start === ZEROS ? undefined : start + length;
      at += length;
    }
    return slices;
  }
}

/** Below f64 the weights are rounded to f32, as the runtime would round them for the GPU. */
export function packWeights(program: Program): PackedWeights | undefined {
  const lists = weightLists(program);
  if (lists.reduce((count, list) => count + list.length, 0) <= MOST_PLAIN_WEIGHTS) return undefined;
  const pool = new Pool();
  const slices = new Map<unknown, number[]>();
  // Equal lists, such as one table in each variant, must get equal slices for the module to share them.
  const slicesByContent = new Map<string, number[]>();
  for (const list of lists) {
    const stored = program.precision === "f64" ? list : list.map(Math.fround);
    const content = checksum(bytesOf(new Float64Array(stored)));
    const found = slicesByContent.get(content) ?? pool.add(stored);
    slicesByContent.set(content, found);
    slices.set(list, found);
  }
  const fitsSingle = pool.numbers.every((number) => Math.fround(number) === number);
  const { buffer } = fitsSingle ? new Float32Array(pool.numbers) : new Float64Array(pool.numbers);
  return { bytes: Buffer.from(buffer), bytesPerNumber: fitsSingle ? 4 : 8, slices };
}
