/** Loads and stores of one element, in every layout and number format. */
import { COMPLEX_ZERO, type Complex, fromReal } from "../ir/complex.ts";
import { constant, type Node, type Real, real } from "../ir/graph.ts";
import { divide, type Index, product, sum } from "../ir/integer.ts";
import type { Memory } from "../recipe/steps.ts";
import type { Kernel, Position } from "./context.ts";
import type { Storage } from "./storage.ts";

/** In place, the runtime knows the one buffer as the input. */
export const bufferOf = ({ settings }: Kernel, { buffer }: Memory): string =>
  settings.inPlace && buffer === "output" ? "input" : buffer;

function addressOf(kernel: Kernel, memory: Memory, at: Position): Index {
  const terms = memory.dims
    .filter(({ size }) => size !== 1)
    .map(({ name, stride }) => product(at[name], kernel.size(stride)));
  // Seeing that it stores where it loaded, a driver would keep every address in a register in between.
  const overwrites = memory === kernel.pass.sink && bufferOf(kernel, memory) === bufferOf(kernel, kernel.pass.source);
  const { offset, mostOffset } = memory;
  return sum(overwrites ? kernel.hidden(offset, mostOffset) : kernel.size(offset, mostOffset), ...terms);
}

/** Whether an element is one access. A buffer that the pass also uses for reals has to be an array of reals. */
function isVector(kernel: Kernel, memory: Memory): boolean {
  const views = [memory, kernel.pass.source, kernel.pass.sink].filter(
    (other) => bufferOf(kernel, other) === bufferOf(kernel, memory),
  );
  return views.every(({ complex, planar }) => complex && !planar);
}

/** Declares the buffer of each of an element's numbers, and gives its address there. */
function placesOf(kernel: Kernel, memory: Memory, at: Position): [storage: Storage, address: Index][] {
  const buffer = bufferOf(kernel, memory);
  const address = addressOf(kernel, memory, at);
  const vector = isVector(kernel, memory);
  let places: [string, Index][] = [[buffer, address]];
  if (memory.planar) places.push([`${buffer}Im`, address]);
  else if (memory.complex && !vector) places = [0, 1].map((part) => [buffer, sum(product(address, 2), part)]);

  const writable = buffer === bufferOf(kernel, kernel.pass.sink);
  const bytes = (kernel.settings.double ? 8 : 4) * (vector ? 2 : 1);
  const element =
    memory.format === "f16"
      ? // Two halves share a word, and the other may be another workgroup's or not ours at all.
        { type: writable && !vector ? "atomic<u32>" : "u32", bytes: 4 }
      : { type: vector ? "Complex" : "Real", bytes };
  return places.map(([name, place]) => [kernel.resources.declare(name, { writable, ...element }), place]);
}

function texelOf(kernel: Kernel, { axes }: NonNullable<Memory["texture"]>, at: Position): [texel: Node, layer: Index] {
  const [x, y] = [1, 2].map((fromEnd) => (axes.length >= fromEnd ? at[axes[axes.length - fromEnd].name] : sum()));
  const layer = axes
    .slice(0, -2)
    .reduce((above, { name, size }) => sum(product(above, kernel.size(size)), at[name]), sum());
  return [kernel.graph.wgsl`vec2u(${x}, ${y})`, layer];
}

const fromParts = ([re, im]: Real[]): Complex => (im ? { re, im } : fromReal(re));

export function load(kernel: Kernel, memory: Memory, at: Position): Complex {
  const { graph, resources } = kernel;
  if (memory.absent) return COMPLEX_ZERO;
  if (memory.texture) {
    const name = resources.declare(memory.buffer, { writable: false, type: "texture_2d_array<f32>" }).name();
    const [texel, layer] = texelOf(kernel, memory.texture, at);
    const color = graph.wgsl`textureLoad(${name}, ${texel}, ${layer}, 0)`;
    return fromParts([...memory.texture.channels].map((channel) => real(graph.wgsl`${color}.${channel}`)));
  }
  const places = placesOf(kernel, memory, at);
  let parts: Real[];
  if (isVector(kernel, memory)) {
    const element = kernel.read(...places[0]);
    const { re, im } = kernel.split(memory.format === "f16" ? graph.wgsl`fft_unpack_half(${element})` : element);
    parts = [re, im];
  } else
    parts = places.map(([storage, address]) => {
      if (memory.format !== "f16") return real(kernel.read(storage, address));
      const [word, half] = divide(address, 2);
      return real(graph.wgsl`fft_unpack_half(${kernel.read(storage, word)} >> (${product(half, 16)})).x`);
    });
  return fromParts(memory.format === "pairs" ? parts.map((part) => real(graph.wgsl`fft_from_pair(${part})`)) : parts);
}

export function store(kernel: Kernel, memory: Memory, at: Position, value: Complex): void {
  const { graph, resources, printer } = kernel;
  const parts = (memory.complex ? [value.re, value.im] : [value.re]).map((part) =>
    memory.format === "pairs" ? real(graph.wgsl`fft_to_pair(${part})`) : part,
  );
  if (memory.texture) {
    const { format, channels } = memory.texture;
    const type = `texture_storage_2d_array<${format}, write>`;
    const name = resources.declare(memory.buffer, { writable: true, type }).name();
    const [r, g, b, a] = [..."rgba"].map(
      (channel) => parts[channels.indexOf(channel)] ?? constant(channel === "a" ? 1 : 0),
    );
    const operands = [...texelOf(kernel, memory.texture, at), graph.wgsl`vec4f(${r}, ${g}, ${b}, ${a})`];
    printer.line(`textureStore(${name}, ${operands.map((operand) => printer.text(operand)).join(", ")});`);
    return;
  }
  const write = (storage: Storage, address: Index, stored: Node): void => {
    const [around, place] = storage.write(address, printer.text(stored));
    printer.line(`${around.join(printer.text(place))};`);
  };
  const places = placesOf(kernel, memory, at);
  if (isVector(kernel, memory)) {
    const element = kernel.join(fromParts(parts));
    write(...places[0], memory.format === "f16" ? graph.wgsl`fft_pack_half(${element})` : element);
    return;
  }
  for (const [part, [storage, address]] of places.entries()) {
    if (memory.format !== "f16") {
      write(storage, address, graph.node(parts[part]));
      continue;
    }
    const [word, half] = divide(address, 2);
    const bits = graph.wgsl`fft_pack_half(vec2f(${parts[part]}))`;
    write(storage, word, graph.wgsl`(${bits} ^ ${kernel.read(storage, word)}) & (0xffffu << (${product(half, 16)}))`);
  }
}
