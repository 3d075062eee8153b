/** Where an element lies: in which buffer and at what address, or in which texel. */
import type { SampleType } from "../../../runtime/program.ts";
import { type Index, product, sum } from "../../ir/integer.ts";
import type { NarrowFormat } from "../../ir/kernel.ts";
import type { Memory } from "../../recipe/steps.ts";
import { packedTypeOf, sharesWords } from "../../recipe/strides.ts";
import { coordinate, type KernelBuilder, type Position } from "../builder.ts";
import { positionInRing } from "./ring.ts";
import { type BitField, bitFieldsOf } from "./samples.ts";
import type { BufferType, Storage } from "./storage.ts";

/** In place, the runtime knows the one buffer as the input. */
const bufferOf = ({ settings }: KernelBuilder, { buffer }: Memory): string =>
  settings.inPlace && buffer === "output" ? "input" : buffer;

/** Whether one of `others` lies in the same buffer. */
export const sharesBuffer = (builder: KernelBuilder, memory: Memory, others: readonly Memory[]): boolean =>
  others.some((other) => bufferOf(builder, other) === bufferOf(builder, memory));

export const HALF_BITS = 16;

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
export const narrowFormatOf = ({ settings }: KernelBuilder, memory: Memory): NarrowFormat | undefined =>
  settings.device.processor && (memory.format === "f16" ? "f16" : (packedTypeOf(memory) as NarrowFormat));

/** Whether an element is one access. A buffer that the pass also uses for reals has to be an array of reals. */
export function isVector(builder: KernelBuilder, memory: Memory): boolean {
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
  if (memory.format === "f16" || memory.format === "compact")
    return { ...type, element: "u32", atomic: type.writable && !vector };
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
export function placesOf(builder: KernelBuilder, memory: Memory, at: Position): [storage: Storage, address: Index][] {
  const address = addressOf(builder, memory, at);
  const planes = planesOf(builder, memory);
  const isTwoReals = memory.complex && !memory.planar && !isVector(builder, memory);
  if (isTwoReals) return [0, 1].map((part) => [planes[0], sum(product(address, 2), part)]);
  return planes.map((storage) => [storage, address]);
}

export function packedPlacesOf(builder: KernelBuilder, memory: Memory, type: SampleType, at: Position): BitField[] {
  const address = addressOf(builder, memory, at);
  const parts = memory.complex && !memory.planar ? 2 : 1;
  return planesOf(builder, memory).flatMap((storage) => bitFieldsOf(storage, type, address, parts));
}

/** The texel's x, y and layer. The last two axes are the picture, and the others number the layers. */
export function texelOf(builder: KernelBuilder, { axes }: NonNullable<Memory["texture"]>, at: Position): Index[] {
  const [x, y] = [1, 2].map((fromEnd) =>
    axes.length >= fromEnd ? coordinate(at, axes[axes.length - fromEnd].name) : sum(),
  );
  const layer = axes
    .slice(0, -2)
    .reduce((above, { name, size }) => sum(product(above, builder.size(size)), coordinate(at, name)), sum());
  return [x, y, layer];
}

export const CHANNELS = "rgba";
