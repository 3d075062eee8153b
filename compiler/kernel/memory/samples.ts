/**
 * Integer samples in the user's buffers. WGSL has no type narrower than 32 bits, so those of 8 and 16 bits are bit fields
 * of u32 words, the first sample in the lowest bits.
 */
import type { SampleType } from "../../../runtime/program.ts";
import type { Graph, Node } from "../../ir/graph.ts";
import { difference, divide, type Index, index, isConstant, product, sum } from "../../ir/integer.ts";
import type { Scheduler } from "../../ir/scheduler.ts";
import { SAMPLE_RANGES } from "../../math/samples.ts";
import type { Storage } from "./storage.ts";

const WORD_BITS = 32;

/** Where a sample lies: in which word, and from which of its bits. */
export interface BitField {
  storage: Storage;
  word: Index;
  firstBit: Index;
}

/** The bit fields of the element at `address`, which has `parts` samples side by side. */
export function bitFieldsOf(storage: Storage, type: SampleType, address: Index, parts: number): BitField[] {
  const { bits } = SAMPLE_RANGES[type];
  const [word, place] = divide(address, WORD_BITS / (parts * bits));
  return Array.from({ length: parts }, (_, part) => ({
    storage,
    word,
    firstBit: sum(product(place, parts * bits), part * bits),
  }));
}

const shifted = (graph: Graph, kind: "shiftLeft" | "shiftRight", value: Node, by: Index): Node =>
  isConstant(by) && by.constant === 0 ? value : graph.binary(kind, value, by);

const lowBits = (graph: Graph, value: Node, bits: number): Node => graph.binary("and", value, index(2 ** bits - 1));

/** As an i32. Samples of one word share its load, wherever the index arithmetic shows that they do. */
export function readSample(graph: Graph, type: SampleType, { storage, word, firstBit }: BitField): Node {
  const { bits, least } = SAMPLE_RANGES[type];
  const whole = storage.read(graph, word);
  if (least === 0)
    return graph.cast("bitcast", "i32", lowBits(graph, shifted(graph, "shiftRight", whole, firstBit), bits));
  // From the top of the word, an arithmetic shift extends the sign.
  const atTop = shifted(graph, "shiftLeft", whole, difference(WORD_BITS - bits, firstBit));
  return graph.binary("shiftRight", graph.cast("bitcast", "i32", atTop), index(WORD_BITS - bits));
}

/** The i32 `value`, clamped to the type's range and moved to its place in a word. */
function placed(graph: Graph, type: SampleType, value: Node, firstBit: Index): Node {
  const { bits, least, most } = SAMPLE_RANGES[type];
  const atLeast = graph.binary("max", value, graph.constant("i32", least));
  const clamped = graph.cast("bitcast", "u32", graph.binary("min", atLeast, graph.constant("i32", most)));
  return shifted(graph, "shiftLeft", least < 0 ? lowBits(graph, clamped, bits) : clamped, firstBit);
}

/** The i32 values that an invocation stores in one word. */
export interface Word {
  storage: Storage;
  word: Index;
  samples: { firstBit: Index; value: Node }[];
}

/** Groups values by the words that their fields are known to share. */
export function wordsOf(fields: BitField[], values: Node[]): Word[] {
  const words = new Map<string, Word>();
  for (const [place, { storage, word, firstBit }] of fields.entries()) {
    const key = `${storage.parts[0].name} ${word.key}`;
    const entry = words.get(key) ?? { storage, word, samples: [] };
    entry.samples.push({ firstBit, value: values[place] });
    words.set(key, entry);
  }
  return [...words.values()];
}

/**
 * A word that its samples fill is stored whole. The rest of any other may be another workgroup's, or outside the array,
 * so atomics clear and then set only the samples' bits. Neither result is used, so the invocation waits for neither.
 */
export function writeWords(graph: Graph, code: Scheduler, type: SampleType, words: Word[]): void {
  const { bits } = SAMPLE_RANGES[type];
  const union = (nodes: Node[]): Node => nodes.reduce((a, b) => graph.binary("or", a, b));
  const ones = graph.constant("u32", 2 ** bits - 1);
  for (const { storage, word, samples } of words) {
    const contents = union(samples.map(({ firstBit, value }) => placed(graph, type, value, firstBit)));
    if (samples.length * bits === WORD_BITS) storage.write(code, word, contents);
    else {
      const mask = union(samples.map(({ firstBit }) => shifted(graph, "shiftLeft", ones, firstBit)));
      storage.write(code, word, graph.unary("not", mask), "and");
      storage.write(code, word, contents, "or");
    }
  }
}
