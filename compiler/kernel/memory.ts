/** Loads and stores of elements, in every layout and number format. */
import type { SampleType } from "../../runtime/program.ts";
import { COMPLEX_ZERO, type Complex, fromReal, join, split } from "../ir/complex.ts";
import { constant, type Node, type Real, real } from "../ir/graph.ts";
import { divide, type Index, product, sum } from "../ir/integer.ts";
import type { NarrowFormat } from "../ir/kernel.ts";
import type { LibraryName } from "../ir/library.ts";
import { isSampleType } from "../math/samples.ts";
import { stepsIn } from "../recipe/pass.ts";
import type { Memory } from "../recipe/steps.ts";
import { packedTypeOf, sharesWords } from "../recipe/strides.ts";
import { Assumptions } from "./assumptions.ts";
import { coordinate, type KernelBuilder, type Placed, type Position } from "./builder.ts";
import { fromInteger, toInteger } from "./expressions/integers.ts";
import { positionInRing } from "./ring.ts";
import { type BitField, bitFieldsOf, readSample, type Word, wordsOf, writeWords } from "./samples.ts";
import type { BufferType, Storage } from "./storage.ts";

/** In place, the runtime knows the one buffer as the input. */
const bufferOf = ({ settings }: KernelBuilder, { buffer }: Memory): string =>
  settings.inPlace && buffer === "output" ? "input" : buffer;

/** Whether one of `others` lies in the same buffer. */
export const sharesBuffer = (builder: KernelBuilder, memory: Memory, others: readonly Memory[]): boolean =>
  others.some((other) => bufferOf(builder, other) === bufferOf(builder, memory));

const HALF_BITS = 16;
const HALF_MASK = 0xffff;

function addressOf(builder: KernelBuilder, memory: Memory, at: Position): Index {
  const stored = positionInRing(builder, memory, at);
  const dims = memory.dims.filter(({ size }, axis) => size !== 1 || axis === memory.ring?.axis);
  const terms = dims.map(({ name, stride }) => product(stored[name], builder.size(stride)));
  // Seeing that it stores where it loaded, a driver would keep every address in a register in between.
  const overwrites = builder.sinks.includes(memory) && sharesBuffer(builder, memory, builder.sources);
  const { offset, mostOffset } = memory;
  const start = overwrites ? builder.opaqueSize(offset, mostOffset) : builder.size(offset, mostOffset);
  const { assumptions } = builder;
  if (assumptions?.grouped?.buffer !== memory.buffer) return sum(start, ...terms);
  const [known, fromBind] = [true, false].map((isKnown) =>
    terms.filter((_, axis) => (typeof dims[axis].stride === "number") === isKnown),
  );
  return sum(assumptions.multiple(sum(start, ...fromBind), assumptions.grouped.count), ...known);
}

/** A CPU addresses each number of 8 or 16 bits, where a GPU finds it in a word. */
const narrowFormatOf = ({ settings }: KernelBuilder, memory: Memory): NarrowFormat | undefined =>
  settings.device.processor && (memory.format === "f16" ? "f16" : (packedTypeOf(memory) as NarrowFormat));

/** Whether an element is one access. A buffer that the pass also uses for reals has to be an array of reals. */
function isVector(builder: KernelBuilder, memory: Memory): boolean {
  const views = [memory, ...builder.sources, ...builder.sinks].filter(
    (other) => bufferOf(builder, other) === bufferOf(builder, memory),
  );
  return !narrowFormatOf(builder, memory) && views.every(({ complex, planar }) => complex && !planar);
}

function bufferTypeOf(builder: KernelBuilder, memory: Memory): BufferType {
  const written = builder.sinks.filter((sink) => sharesBuffer(builder, memory, [sink]));
  const type = { space: "buffer", writable: written.length > 0 } as const;
  const narrow = narrowFormatOf(builder, memory);
  if (narrow) return { ...type, element: "real", narrow };
  const vector = isVector(builder, memory);
  // The rest of a word that an element shares may be another workgroup's, or outside the array.
  if (memory.format === "f16") return { ...type, element: "u32", atomic: type.writable && !vector };
  if (packedTypeOf(memory)) return { ...type, element: "u32", atomic: written.some(sharesWords) };
  if (memory.format === "i32") return { ...type, element: vector ? "vec2i" : "i32" };
  return { ...type, element: vector ? "complex" : "real" };
}

/** Declares the buffer, or the two of planar data. */
function planesOf(builder: KernelBuilder, memory: Memory): Storage[] {
  const buffer = bufferOf(builder, memory);
  const names = memory.planar ? [buffer, `${buffer}Im`] : [buffer];
  return names.map((name) => builder.resources.buffer(name, bufferTypeOf(builder, memory)));
}

/** The buffer and the address of each of an element's numbers, or of the whole element if it is one access. */
function placesOf(builder: KernelBuilder, memory: Memory, at: Position): [storage: Storage, address: Index][] {
  const address = addressOf(builder, memory, at);
  const planes = planesOf(builder, memory);
  const isTwoReals = memory.complex && !memory.planar && !isVector(builder, memory);
  if (isTwoReals) return [0, 1].map((part) => [planes[0], sum(product(address, 2), part)]);
  return planes.map((storage) => [storage, address]);
}

function packedPlacesOf(builder: KernelBuilder, memory: Memory, type: SampleType, at: Position): BitField[] {
  const address = addressOf(builder, memory, at);
  const parts = memory.complex && !memory.planar ? 2 : 1;
  return planesOf(builder, memory).flatMap((storage) => bitFieldsOf(storage, type, address, parts));
}

/** The texel's x, y and layer. The last two axes are the picture, and the others number the layers. */
function texelOf(builder: KernelBuilder, { axes }: NonNullable<Memory["texture"]>, at: Position): Index[] {
  const [x, y] = [1, 2].map((fromEnd) =>
    axes.length >= fromEnd ? coordinate(at, axes[axes.length - fromEnd].name) : sum(),
  );
  const layer = axes
    .slice(0, -2)
    .reduce((above, { name, size }) => sum(product(above, builder.size(size)), coordinate(at, name)), sum());
  return [x, y, layer];
}

const CHANNELS = "rgba";

const fromParts = ([re, im]: Real[]): Complex => (im ? { re, im } : fromReal(re));

/** An i32 for each of an element's numbers. */
function loadIntegers(builder: KernelBuilder, memory: Memory, at: Position): Node[] {
  const { graph } = builder;
  const packed = packedTypeOf(memory);
  if (packed) return packedPlacesOf(builder, memory, packed, at).map((field) => readSample(graph, packed, field));
  const loaded = placesOf(builder, memory, at).map(([storage, address]) => storage.read(graph, address));
  return isVector(builder, memory) ? [0, 1].map((part) => graph.part(loaded[0], part)) : loaded;
}

export function load(builder: KernelBuilder, memory: Memory, at: Position): Complex {
  const { graph, resources } = builder;
  if (memory.absent) return COMPLEX_ZERO;
  if (memory.texture) {
    const color = graph.loadTexel(resources.texture(memory.buffer), texelOf(builder, memory.texture, at));
    return fromParts([...memory.texture.channels].map((channel) => real(graph.part(color, CHANNELS.indexOf(channel)))));
  }
  if (narrowFormatOf(builder, memory)) {
    const numbers = placesOf(builder, memory, at).map(([storage, address]) => storage.read(graph, address));
    return memory.integer
      ? fromInteger(graph, graph.call("fft_nearest_i32", numbers[0]))
      : fromParts(numbers.map(real));
  }
  if (isSampleType(memory.format)) {
    const integers = loadIntegers(builder, memory, at);
    if (memory.integer) return fromInteger(graph, integers[0]);
    return fromParts(integers.map((integer) => real(graph.call("real_from_i32", integer))));
  }
  const places = placesOf(builder, memory, at);
  let parts: Real[];
  if (isVector(builder, memory)) {
    const [[storage, address]] = places;
    const element = storage.read(graph, address);
    const { re, im } = split(graph, memory.format === "f16" ? graph.call("fft_unpack_half", element) : element);
    parts = [re, im];
  } else
    parts = places.map(([storage, address]) => {
      if (memory.format !== "f16") return real(storage.read(graph, address));
      const [word, half] = divide(address, 2);
      const bits = graph.binary("shiftRight", storage.read(graph, word), product(half, HALF_BITS));
      return split(graph, graph.call("fft_unpack_half", bits)).re;
    });
  const fromPair = (part: Real): Real => real(graph.call("fft_from_pair", graph.node(part)));
  return fromParts(memory.format === "pairs" ? parts.map(fromPair) : parts);
}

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
  const collected = stepsIn(builder.pass).flatMap((step) => (step.kind === "stage" ? step.operations : []));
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
    const element = join(graph, fromParts(parts));
    storage.write(code, address, element);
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
