/** Stores elements, in every layout and number format. */
import type { SampleType } from "../../../runtime/program.ts";
import { type Complex, join } from "../../ir/complex.ts";
import { constant, type Node, type Real, real } from "../../ir/graph.ts";
import { divide, type Index, product } from "../../ir/integer.ts";
import type { LibraryName } from "../../ir/library.ts";
import { isSampleType } from "../../math/samples.ts";
import { stagesIn } from "../../recipe/pass.ts";
import type { Memory } from "../../recipe/steps.ts";
import { packedTypeOf } from "../../recipe/strides.ts";
import { Assumptions } from "../assumptions.ts";
import type { KernelBuilder, Placed } from "../builder.ts";
import { toInteger } from "../expressions/integers.ts";
import { CHANNELS, HALF_BITS, isVector, narrowFormatOf, packedPlacesOf, placesOf, texelOf } from "./places.ts";
import { type Word, wordsOf, writeWords } from "./samples.ts";
import type { Storage } from "./storage.ts";

const HALF_MASK = 0xffff;

/** Flips the bits that differ in one half of a word, which leaves the other half to whoever writes it meanwhile. */
function storeHalf({ graph, code }: KernelBuilder, storage: Storage, address: Index, value: Real): void {
  const [word, half] = divide(address, 2);
  const inBothHalves = graph.call("fft_pack_half", join(graph, { re: value, im: value }));
  const differing = graph.binary("xor", inBothHalves, storage.read(graph, word));
  const mask = graph.binary("shiftLeft", graph.constant("u32", HALF_MASK), product(half, HALF_BITS));
  storage.write(code, word, graph.binary("and", differing, mask), "xor");
}

const partsOf = ({ complex }: Memory, { re, im }: Complex): Real[] => (complex ? [re, im] : [re]);

/** Where an aligned start would bring some of the samples into one word, a branch for that case stores them together. */
function storePacked(
  builder: KernelBuilder,
  memory: Memory,
  type: SampleType,
  values: readonly Placed[],
  integers: Node[],
): void {
  const { graph, code } = builder;
  const wordsNow = (): Word[] =>
    wordsOf(
      values.flatMap(({ at }) => packedPlacesOf(builder, memory, type, at)),
      integers,
    );
  const write = (words: Word[]) => (): void => writeWords(graph, code, type, words);
  const collected = stagesIn(builder.pass).flatMap(({ operations }) => operations);
  const count = collected.find((operation) => operation.kind === "collect")?.size ?? 2;
  const assumptions = new Assumptions([], { buffer: memory.buffer, count });
  const [general, paired] = [wordsNow(), builder.assuming(assumptions, wordsNow)];
  const { condition } = assumptions;
  if (!condition || paired.length === general.length) write(general)();
  else {
    for (const integer of integers) code.compute(integer);
    code.branch(condition, write(paired), write(general));
  }
}

function storeIntegers(builder: KernelBuilder, memory: Memory, values: readonly Placed[]): void {
  const { graph, code } = builder;
  const integersOf = (value: Complex): Node[] =>
    memory.integer
      ? [toInteger(graph, value)]
      : partsOf(memory, value).map((part) => graph.call("fft_nearest_i32", graph.node(part)));
  const packed = packedTypeOf(memory);
  if (packed) {
    const integers = values.flatMap(({ value }) => integersOf(value));
    storePacked(builder, memory, packed, values, integers);
    return;
  }
  for (const { at, value } of values) {
    const elements = isVector(builder, memory) ? [graph.construct("vec2i", integersOf(value))] : integersOf(value);
    for (const [part, [storage, address]] of placesOf(builder, memory, at).entries())
      storage.write(code, address, elements[part]);
  }
}

/** One branch chooses how to round them all, since one for each store takes 3% of a transform's time. */
function storeHalfPairs(builder: KernelBuilder, memory: Memory, values: readonly Placed[]): void {
  const { graph, code } = builder;
  const elements = values.map(({ value }) => join(graph, value));
  const storeAll = (pack: LibraryName) => (): void => {
    for (const [place, { at }] of values.entries()) {
      const [[storage, address]] = placesOf(builder, memory, at);
      storage.write(code, address, graph.call(pack, elements[place]));
    }
  };
  for (const element of elements) code.compute(element);
  code.branch(graph.call("fft_has_native_pack"), storeAll("fft_native_pack"), storeAll("fft_round_half"));
}

function storeFloats(builder: KernelBuilder, memory: Memory, { at, value }: Placed): void {
  const { graph, resources, code } = builder;
  const parts = partsOf(memory, value).map((part) =>
    memory.format === "pairs" ? real(graph.call("fft_to_pair", graph.node(part))) : part,
  );
  if (memory.texture) {
    const { format, channels } = memory.texture;
    const color = [...CHANNELS].map((channel) =>
      graph.node(parts[channels.indexOf(channel)] ?? constant(channel === "a" ? 1 : 0)),
    );
    const texture = resources.texture(memory.buffer, format);
    code.storeTexel(texture, texelOf(builder, memory.texture, at), graph.construct("color", color));
    return;
  }
  const places = placesOf(builder, memory, at);
  if (isVector(builder, memory)) {
    const [[storage, address]] = places;
    const element = join(graph, { re: parts[0], im: parts[1] });
    storage.write(code, address, memory.format === "compact" ? graph.call("fft_pack_compact", element) : element);
    return;
  }
  for (const [part, [storage, address]] of places.entries()) {
    if (memory.format === "f16") storeHalf(builder, storage, address, parts[part]);
    else storage.write(code, address, graph.node(parts[part]));
  }
}

function storeNarrow(builder: KernelBuilder, memory: Memory, { at, value }: Placed): void {
  const { graph, code } = builder;
  const numbers = memory.integer
    ? [graph.call("real_from_i32", toInteger(graph, value))]
    : partsOf(memory, value).map((part) => graph.node(part));
  for (const [part, [storage, address]] of placesOf(builder, memory, at).entries())
    storage.write(code, address, numbers[part]);
}

/** It takes all the values that an invocation stores under one condition, as some may share a word. */
export function store(builder: KernelBuilder, memory: Memory, values: readonly Placed[]): void {
  if (narrowFormatOf(builder, memory)) for (const placed of values) storeNarrow(builder, memory, placed);
  else if (isSampleType(memory.format)) storeIntegers(builder, memory, values);
  else if (memory.format === "f16" && !memory.texture && isVector(builder, memory))
    storeHalfPairs(builder, memory, values);
  else for (const placed of values) storeFloats(builder, memory, placed);
}
