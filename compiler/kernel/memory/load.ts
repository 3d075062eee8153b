import { COMPLEX_ZERO, type Complex, fromReal, split } from "../../ir/complex.ts";
import { type Node, type Real, real } from "../../ir/graph.ts";
import { divide, product } from "../../ir/integer.ts";
import type { LibraryName } from "../../ir/library.ts";
import { isSampleType } from "../../math/samples.ts";
import type { Memory } from "../../recipe/steps.ts";
import { packedTypeOf } from "../../recipe/strides.ts";
import type { KernelBuilder, Position } from "../builder.ts";
import { fromInteger } from "../expressions/integers.ts";
import { CHANNELS, HALF_BITS, isVector, narrowFormatOf, packedPlacesOf, placesOf, texelOf } from "./places.ts";
import { readSample } from "./samples.ts";

const UNPACKING: Partial<Record<Memory["format"], LibraryName>> = {
  f16: "fft_unpack_half",
  compact: "fft_unpack_compact",
};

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
    const unpack = UNPACKING[memory.format];
    const { re, im } = split(graph, unpack ? graph.call(unpack, element) : element);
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
