/** Loads and stores of one element, in every layout and number format. */
import { COMPLEX_ZERO, type Complex, fromReal, join, split } from "../ir/complex.ts";
import { constant, type Real, real } from "../ir/graph.ts";
import { divide, type Index, product, sum } from "../ir/integer.ts";
import type { Memory } from "../recipe/steps.ts";
import { coordinate, type KernelBuilder, type Position } from "./builder.ts";
import { fromInteger, toInteger } from "./expressions/integers.ts";
import type { BufferType, Storage } from "./storage.ts";

/** In place, the runtime knows the one buffer as the input. */
export const bufferOf = ({ settings }: KernelBuilder, { buffer }: Memory): string =>
  settings.inPlace && buffer === "output" ? "input" : buffer;

/** Whether one of `others` lies in the same buffer. */
export const sharesBuffer = (builder: KernelBuilder, memory: Memory, others: readonly Memory[]): boolean =>
  others.some((other) => bufferOf(builder, other) === bufferOf(builder, memory));

const HALF_BITS = 16;
const HALF_MASK = 0xffff;

function addressOf(builder: KernelBuilder, memory: Memory, at: Position): Index {
  const terms = memory.dims
    .filter(({ size }) => size !== 1)
    .map(({ name, stride }) => product(at[name], builder.size(stride)));
  // Seeing that it stores where it loaded, a driver would keep every address in a register in between.
  const overwrites = builder.sinks.includes(memory) && sharesBuffer(builder, memory, builder.sources);
  const { offset, mostOffset } = memory;
  return sum(overwrites ? builder.opaqueSize(offset, mostOffset) : builder.size(offset, mostOffset), ...terms);
}

/** Whether an element is one access. A buffer that the pass also uses for reals has to be an array of reals. */
function isVector(builder: KernelBuilder, memory: Memory): boolean {
  const views = [memory, ...builder.sources, ...builder.sinks].filter(
    (other) => bufferOf(builder, other) === bufferOf(builder, memory),
  );
  return views.every(({ complex, planar }) => complex && !planar);
}

/** Declares the buffer of each of an element's numbers, and gives its address there. */
function placesOf(builder: KernelBuilder, memory: Memory, at: Position): [storage: Storage, address: Index][] {
  const buffer = bufferOf(builder, memory);
  const address = addressOf(builder, memory, at);
  const vector = isVector(builder, memory);
  let places: [string, Index][] = [[buffer, address]];
  if (memory.planar) places.push([`${buffer}Im`, address]);
  else if (memory.complex && !vector) places = [0, 1].map((part) => [buffer, sum(product(address, 2), part)]);

  const writable = sharesBuffer(builder, memory, builder.sinks);
  const type: BufferType =
    memory.format === "f16"
      ? // Two halves share a word, and the other half may be another workgroup's, or outside the array.
        { space: "buffer", writable, element: "u32", atomic: writable && !vector }
      : { space: "buffer", writable, element: memory.format === "i32" ? "i32" : vector ? "complex" : "real" };
  return places.map(([name, place]) => [builder.resources.buffer(name, type), place]);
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

export function load(builder: KernelBuilder, memory: Memory, at: Position): Complex {
  const { graph, resources } = builder;
  if (memory.absent) return COMPLEX_ZERO;
  if (memory.texture) {
    const color = graph.loadTexel(resources.texture(memory.buffer), texelOf(builder, memory.texture, at));
    return fromParts([...memory.texture.channels].map((channel) => real(graph.part(color, CHANNELS.indexOf(channel)))));
  }
  const places = placesOf(builder, memory, at);
  if (memory.format === "i32") return fromInteger(graph, places[0][0].read(graph, places[0][1]));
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
  storage.write(code, word, graph.binary("and", differing, mask));
}

export function store(builder: KernelBuilder, memory: Memory, at: Position, value: Complex): void {
  const { graph, resources, code } = builder;
  const parts = (memory.complex ? [value.re, value.im] : [value.re]).map((part) =>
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
    storage.write(code, address, memory.format === "f16" ? graph.call("fft_pack_half", element) : element);
    return;
  }
  for (const [part, [storage, address]] of places.entries()) {
    if (memory.format === "i32") storage.write(code, address, toInteger(graph, value));
    else if (memory.format === "f16") storeHalf(builder, storage, address, parts[part]);
    else storage.write(code, address, graph.node(parts[part]));
  }
}
