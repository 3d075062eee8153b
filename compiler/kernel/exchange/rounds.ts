/**
 * A GPU's exchange, through one array of reals in workgroup memory: the real parts, then the imaginary ones, each in as
 * many rounds as the array's size demands.
 */
import { all, type Condition, within } from "../../ir/condition.ts";
import { type Index, least, product, sum } from "../../ir/integer.ts";
import { range } from "../../math/number-theory.ts";
import { hasFewRegisters } from "../../recipe/device-model.ts";
import { type Butterfly, butterfliesIn, transforms } from "../../recipe/steps.ts";
import type { Held, KernelBuilder, Position } from "../builder.ts";
import { chooseLayout, type ExchangeLayout, type LayoutRequest } from "./layout.ts";
import { type HeldTile, type Move, packedAddresses, type Route } from "./route.ts";

interface Place {
  /** Whether it belongs to this round. */
  when: Condition;
  address: Index;
}

/**
 * Where padding may cure bank conflicts. A butterfly stage writes runs of consecutive bins (or reads them, if it is
 * transposed), so neighbouring invocations jump at the end of a run, and at multiples of that.
 */
function cutsFor(butterflies: Butterfly[], dims: LayoutRequest["dims"], banks: number): LayoutRequest["cuts"] {
  const cuts = butterflies.flatMap((operation) => {
    const run = operation.span * operation.radix;
    const multiples = [1, 2, 4, 8, 16].filter((factor) => factor === 1 || (run * factor) % (2 * banks) !== 0);
    return multiples
      .map((factor) => ({ name: operation.dim, at: run * factor }))
      .filter(({ at }) => operation.size % at === 0 && at < operation.size);
  });
  const [fastest] = dims;
  return cuts.length > 0 || !fastest || fastest.size % banks > 1 || fastest.size < 2 * banks
    ? cuts
    : [{ name: fastest.name, at: banks }];
}

/** So few addresses cost less to keep than to compute twice. */
const FEW_ADDRESSES = 16;

/** Whether the imaginary parts should compute their addresses again. That is cheap where most differ only by constants. */
function isWorthForgetting({ settings }: KernelBuilder, places: Place[]): boolean {
  if (places.length <= FEW_ADDRESSES) return false;
  const bases = new Set(places.map(({ address }) => sum(address, -address.constant).key));
  return 2 * bases.size <= places.length || hasFewRegisters(settings.device);
}

function layoutFor(builder: KernelBuilder, { sizes, writer, reader, held, requests }: Move): ExchangeLayout {
  // A stage without butterflies computes an address for each value. In its own order, they differ only by constants.
  const order = (transforms(writer) ? reader : writer).lanes;
  const inner = Object.keys(sizes).sort((a, b) => order.indexOf(a) - order.indexOf(b));
  const dims = inner.map((name) => ({ name, size: sizes[name] }));
  const sorted = [
    ...butterfliesIn(writer).filter(({ transposed }) => !transposed),
    ...butterfliesIn(reader).filter(({ transposed }) => transposed),
  ].filter(({ dim, size }) => sizes[dim] - size === 0 || sizes[dim] - size === 1);
  const sides = [held, requests].map((side) => side.map(({ at }) => at));
  const { banks } = builder.settings.device.workgroupMemory;
  return chooseLayout(builder, { dims, cuts: cutsFor(sorted, dims, banks), sides });
}

function placeInRound({ locate, rows, rowsPerRound, rowStride }: ExchangeLayout, round: number, at: Position): Place {
  const { row, column } = locate(at);
  if (rowsPerRound === rows) return { when: [], address: sum(product(row, rowStride), column) };
  const local = sum(row, -round * rowsPerRound);
  return {
    when: within(local, rowsPerRound),
    address: sum(product(least(local, rowsPerRound - 1), rowStride), column),
  };
}

function write(builder: KernelBuilder, held: Held[], partOf: HeldTile["parts"][number], places: Place[]): void {
  const { code, resources } = builder;
  if (builder.exchangeVersion > 0) builder.barrier();
  // FXC crashes on neighbouring stores that come out of order.
  const order = [...held.keys()].sort((a, b) => places[a].address.constant - places[b].address.constant);
  builder.whenever(
    order.map((place) => [
      all(held[place].valid, places[place].when),
      () => code.store(resources.exchange, places[place].address, partOf(held[place])),
    ]),
  );
  builder.barrier();
  builder.exchangeVersion++;
}

function move(builder: KernelBuilder, given: Move): void {
  const { code, graph } = builder;
  const { exchange } = builder.resources;
  const { moving, requests, parts } = given;
  const layout = layoutFor(builder, given);
  const rounds = Math.ceil(layout.rows / layout.rowsPerRound);
  exchange.length = Math.max(exchange.length, layout.length);
  const places = range(rounds).map((round) => {
    const placeOf = ({ at }: { at: Position }): Place => placeInRound(layout, round, at);
    return { writes: moving.map(placeOf), reads: requests.map(placeOf) };
  });
  code.comment(`Exchange through workgroup memory${rounds > 1 ? `, in ${rounds} rounds for each part` : ""}.`);
  // A read whose round is known at compile time defines its variable. The others assign to theirs, in branches.
  const certain = requests.map((_, request) =>
    places.some(({ reads }) => reads[request].when && reads[request].when.length === 0),
  );
  const forgetsBetweenParts = isWorthForgetting(
    builder,
    places.flatMap(({ writes, reads }) => [...writes, ...reads]),
  );
  for (const [part, partOf] of parts.entries()) {
    if (part > 0 ? forgetsBetweenParts : builder.exchangeVersion > 0) builder.forgetAddresses();
    const variables = requests.map((request) => request.variables[part]);
    for (const [request, variable] of variables.entries()) if (!certain[request]) code.declare(variable);
    for (const { writes, reads } of places) {
      write(builder, moving, partOf, writes);
      builder.whenever(
        reads.map(({ when, address }, request) => [
          when,
          () => {
            const value = graph.load(exchange, address, builder.exchangeVersion);
            if (certain[request]) code.define(variables[request].op.name, value);
            else code.assign(variables[request], value);
          },
        ]),
      );
    }
  }
}

function park(builder: KernelBuilder, { sizes, held, parts }: HeldTile): (at: Position) => Index {
  const { exchange } = builder.resources;
  const { addressOf, length } = packedAddresses(sizes, false);
  exchange.length = Math.max(exchange.length, length);
  const places = held.map(({ at }) => ({ when: [], address: addressOf(at) }));
  write(builder, held, parts[0], places);
  return addressOf;
}

export const IN_ROUNDS: Route = { move, park };
