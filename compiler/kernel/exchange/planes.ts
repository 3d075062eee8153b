/**
 * A CPU's exchange. The real parts lie in one plane and the imaginary parts in another, so that neighbouring invocations
 * fill whole vectors. There is room for all of it, and there are no banks. A value that waits across a barrier goes
 * through memory there, so both parts move at once, and exchanges take two arrays in turn, which spares the barrier
 * before the writes.
 */
import type { Condition } from "../../ir/condition.ts";
import { type Index, product, sum } from "../../ir/integer.ts";
import { planeOrder } from "../../recipe/planes.ts";
import { LINE } from "../../recipe/steps.ts";
import type { KernelBuilder, Position } from "../builder.ts";
import type { TileSizes } from "../steps/stage.ts";
import { type HeldTile, type Move, packedAddresses, type Route } from "./route.ts";

/** Rows that lie a multiple of so many cache lines apart would crowd into a few of the cache's sets. */
const CROWDING_LINES = 8;

function planesFor(
  { settings }: KernelBuilder,
  sizes: TileSizes,
  order: string[],
): { addressOf: (at: Position) => Index; planeLength: number } {
  const lineReals = settings.device.memory.cacheLineBytes / (settings.double ? 8 : 4);
  const names = Object.keys(sizes).sort((a, b) => order.indexOf(a) - order.indexOf(b));
  const padded = (length: number): number =>
    length % (CROWDING_LINES * lineReals) === 0 ? length + lineReals : length;
  const strides = [1];
  for (const [place, name] of names.entries()) strides.push(padded(strides[place] * sizes[name]));
  return {
    addressOf: (at) => sum(...names.map((name, place) => product(at[name], strides[place]))),
    planeLength: Math.ceil(strides[names.length] / lineReals) * lineReals,
  };
}

function write(
  builder: KernelBuilder,
  { held, parts }: Pick<HeldTile, "held" | "parts">,
  length: number,
  placeOf: (at: Position, plane: number) => Index,
): void {
  const exchange = builder.resources.swapExchange(length);
  const writes = held.flatMap((each) =>
    parts.map((partOf, plane): [Condition, () => void] => [
      each.valid,
      () => builder.code.store(exchange, placeOf(each.at, plane), partOf(each)),
    ]),
  );
  builder.whenever(writes);
  builder.barrier();
  builder.exchangeVersion++;
}

function move(builder: KernelBuilder, { sizes, writer, reader, moving, parts, requests }: Move): void {
  const { code, graph, resources } = builder;
  const { addressOf, planeLength } = planesFor(builder, sizes, planeOrder(writer, reader));
  const placeOf = (at: Position, plane: number): Index => sum(addressOf(at), plane * planeLength);
  write(builder, { held: moving, parts }, parts.length * planeLength, placeOf);
  for (const { at, variables } of requests)
    for (const [plane, { op }] of variables.entries())
      code.define(op.name, graph.load(resources.exchange, placeOf(at, plane), builder.exchangeVersion));
}

function park(builder: KernelBuilder, { sizes, writer, held, parts }: HeldTile): (at: Position) => Index {
  // Lanes that run across lines read whole vectors if the lines are neighbours.
  const { addressOf, length } = packedAddresses(sizes, writer.lanes[0] === LINE);
  write(builder, { held, parts: parts.slice(0, 1) }, length, addressOf);
  return addressOf;
}

export const IN_PLANES: Route = { move, park };
