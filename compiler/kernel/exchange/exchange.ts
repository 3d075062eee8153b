/**
 * Moves values between invocations through one array of reals in workgroup memory: the real parts, then the imaginary
 * ones, each in as many rounds as the array's size demands. A value that is already in the right invocation stays
 * in its register, and one that no invocation reads is not written.
 *
 * Limbs have a third word, which the array has no room for. The *tails* of both parts move together, as one more part.
 *
 * On a CPU, a value that waits across a barrier goes through memory. So there both parts move at once, and exchanges
 * take two arrays in turn, which spares the barrier before the writes.
 */

import { type Complex, fromReal, join, split } from "../../ir/complex.ts";
import { all, type Condition, conditionKey, within } from "../../ir/condition.ts";
import { isZero, type Node, real, type Variable, ZERO } from "../../ir/graph.ts";
import { type Comparison, type Index, least, product, sum } from "../../ir/integer.ts";
import { range } from "../../math/number-theory.ts";
import { hasFewRegisters } from "../../recipe/device-model.ts";
import { planeOrder } from "../../recipe/planes.ts";
import { type Butterfly, butterfliesIn, LINE, type Stage, transforms } from "../../recipe/steps.ts";
import type { Held, KernelBuilder, Position, View } from "../builder.ts";
import type { TileSizes } from "../steps/stage.ts";
import { chooseLayout, type ExchangeLayout, type LayoutRequest } from "./layout.ts";
import { planesFor } from "./planes.ts";

/** Writes one branch for all the items that share a condition. */
export function inBranches<Item>(
  builder: KernelBuilder,
  items: [when: Condition, item: Item][],
  write: (items: Item[]) => void,
): void {
  const groups = new Map<string, { when: Comparison[]; members: Item[] }>();
  for (const [when, item] of items) {
    if (!when) continue;
    const key = conditionKey(when);
    const group = groups.get(key) ?? { when, members: [] };
    group.members.push(item);
    groups.set(key, group);
  }
  for (const { when, members } of groups.values()) builder.code.branch(when, () => write(members));
}

/** Runs each task under its condition. */
function whenever(builder: KernelBuilder, tasks: [when: Condition, task: () => void][]): void {
  inBranches(builder, tasks, (together) => {
    for (const task of together) task();
  });
}

/** Whether the two positions can be equal in any two invocations, as far as their ranges tell. */
const mayCoincide = (a: Position, b: Position, dims: string[]): boolean =>
  dims.every((name) => a[name].min <= b[name].max && b[name].min <= a[name].max);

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
function isWorthForgetting({ settings }: KernelBuilder, places: { address: Index }[]): boolean {
  if (places.length <= FEW_ADDRESSES) return false;
  const bases = new Set(places.map(({ address }) => sum(address, -address.constant).key));
  return 2 * bases.size <= places.length || hasFewRegisters(settings.device);
}

type Part = keyof Complex | "tails";

export class Exchange {
  readonly #builder: KernelBuilder;
  readonly #held: Held[];
  readonly #sizes: TileSizes;
  readonly #writer: Stage;
  readonly #parts: Part[];
  readonly #known = new Map<string, Pick<Held, "value" | "junkUnless">>();
  /** The reads that must go through workgroup memory, and the variable that each part is promised in. */
  readonly #requests: { at: Position; variables: Variable[] }[] = [];

  constructor(builder: KernelBuilder, held: Held[], sizes: TileSizes, writer: Stage, hasTails = false) {
    this.#builder = builder;
    this.#held = held;
    this.#sizes = Object.fromEntries(Object.entries(sizes).filter(([, size]) => size > 1));
    this.#writer = writer;
    this.#parts = held.every(({ value }) => isZero(value.im)) ? ["re"] : ["re", "im"];
    if (hasTails) this.#parts.push("tails");
    // Of two values at one position only one is valid, and which is known only at run time. So both are exchanged.
    const doubled: string[] = [];
    for (const each of held) {
      const key = this.#key(each.at);
      if (this.#known.has(key)) doubled.push(key);
      this.#known.set(key, each);
    }
    for (const key of doubled) this.#known.delete(key);
  }

  #key(at: Position): string {
    let key = "";
    for (const name in this.#sizes) key += `${at[name].key};`;
    return key;
  }

  /** A value from this invocation's registers if it is there, and otherwise variables that `settle` will define. */
  readonly read: View = (at) => {
    const key = this.#key(at);
    const { code, graph, neededWhere } = this.#builder;
    const known = this.#known.get(key);
    const isGiven = (comparison: Comparison): boolean => neededWhere.some((need) => need.key === comparison.key);
    if (known && (known.junkUnless ?? []).every(isGiven)) return known.value;
    const name = code.freshName("x");
    const variables = this.#parts.map((part) => graph.variable(name + part, "real"));
    const value = this.#valueOf(variables);
    this.#known.set(key, { value });
    this.#requests.push({ at, variables });
    return value;
  };

  #partOf(value: Complex, part: Part): Node {
    const { graph } = this.#builder;
    return part === "tails" ? graph.call("fft_tails", join(graph, value)) : graph.node(value[part]);
  }

  #valueOf(parts: Node[]): Complex {
    const { graph } = this.#builder;
    const [isComplex, tails] = [this.#parts.includes("im"), parts[this.#parts.indexOf("tails")]];
    const heads = { re: real(parts[0]), im: isComplex ? real(parts[1]) : ZERO };
    if (!tails) return heads;
    const whole = split(graph, graph.call("fft_with_tails", join(graph, heads), tails));
    return isComplex ? whole : fromReal(whole.re);
  }

  #layout(reader: Stage, reads: Position[]): ExchangeLayout {
    // A stage without butterflies computes an address for each value. In its own order, they differ only by constants.
    const order = (transforms(this.#writer) ? reader : this.#writer).lanes;
    const inner = Object.keys(this.#sizes).sort((a, b) => order.indexOf(a) - order.indexOf(b));
    const dims = inner.map((name) => ({ name, size: this.#sizes[name] }));
    const sorted = [
      ...butterfliesIn(this.#writer).filter(({ transposed }) => !transposed),
      ...butterfliesIn(reader).filter(({ transposed }) => transposed),
    ].filter(({ dim, size }) => this.#sizes[dim] - size === 0 || this.#sizes[dim] - size === 1);
    const sides = [this.#held.map(({ at }) => at), reads];
    const { banks } = this.#builder.settings.device.workgroupMemory;
    return chooseLayout(this.#builder, { dims, cuts: cutsFor(sorted, dims, banks), sides });
  }

  #round(layout: ExchangeLayout, first: number, rows: number): (at: Position) => { when: Condition; address: Index } {
    return (at) => {
      const { row, column } = layout.locate(at);
      const local = sum(row, -first);
      if (rows === layout.rows) return { when: [], address: sum(product(row, layout.rowStride), column) };
      return { when: within(local, rows), address: sum(product(least(local, rows - 1), layout.rowStride), column) };
    };
  }

  #write(held: Held[], part: Part, places: { when: Condition; address: Index }[]): void {
    const builder = this.#builder;
    const { code, resources } = builder;
    if (builder.exchangeVersion > 0 && !builder.settings.device.processor) builder.barrier();
    const order = [...held.keys()];
    // FXC, which one of the hosts that zero serially uses, crashes on neighbouring stores that come out of order.
    if (builder.pass.tactics.mostWorkgroups)
      order.sort((a, b) => places[a].address.constant - places[b].address.constant);
    const tasks = order.map((place): [Condition, () => void] => [
      all(held[place].valid, places[place].when),
      () => code.store(resources.exchange, places[place].address, this.#partOf(held[place].value, part)),
    ]);
    whenever(builder, tasks);
    builder.barrier();
    builder.exchangeVersion++;
  }

  #throughPlanes(moving: Held[], reader: Stage): void {
    const builder = this.#builder;
    const { code, graph } = builder;
    const { addressOf, planeLength } = planesFor(builder, this.#sizes, planeOrder(this.#writer, reader));
    const exchange = builder.resources.swapExchange(this.#parts.length * planeLength);
    const placeOf = (at: Position, plane: number): Index => sum(addressOf(at), plane * planeLength);
    const writes = moving.flatMap(({ at, value, valid }) =>
      this.#parts.map((part, plane): [Condition, () => void] => [
        valid,
        () => code.store(exchange, placeOf(at, plane), this.#partOf(value, part)),
      ]),
    );
    whenever(builder, writes);
    builder.barrier();
    const version = ++builder.exchangeVersion;
    for (const { at, variables } of this.#requests)
      for (const [plane, { op }] of variables.entries())
        code.define(op.name, graph.load(exchange, placeOf(at, plane), version));
  }

  /** Writes the code that defines the variables which `read` has promised to `reader`. */
  settle(reader: Stage): void {
    if (this.#requests.length === 0) return;
    const builder = this.#builder;
    const { code, graph } = builder;
    const { exchange } = builder.resources;
    builder.compute(this.#held.map(({ value }) => value));
    const dims = Object.keys(this.#sizes);
    const wanted = this.#requests.map(({ at }) => at);
    const moving = this.#held.filter(({ at }) => wanted.some((other) => mayCoincide(at, other, dims)));
    if (builder.settings.device.processor) {
      this.#throughPlanes(moving, reader);
      return;
    }
    const layout = this.#layout(reader, wanted);
    const rows = layout.rowsPerRound;
    const rounds = Math.ceil(layout.rows / rows);
    exchange.length = Math.max(exchange.length, layout.length);
    const places = range(rounds).map((round) => {
      const locate = this.#round(layout, round * rows, rows);
      return { writes: moving.map(({ at }) => locate(at)), reads: wanted.map(locate) };
    });
    code.comment(`Exchange through workgroup memory${rounds > 1 ? `, in ${rounds} rounds for each part` : ""}.`);
    // A read whose round is known at compile time defines its variable. The others assign to theirs, in branches.
    const certain = this.#requests.map((_, request) =>
      places.some(({ reads }) => reads[request].when && reads[request].when.length === 0),
    );
    const forgetsBetweenParts = isWorthForgetting(
      builder,
      places.flatMap(({ writes, reads }) => [...writes, ...reads]),
    );
    for (const [place, part] of this.#parts.entries()) {
      if (place > 0 ? forgetsBetweenParts : builder.exchangeVersion > 0) builder.forgetAddresses();
      const variables = this.#requests.map((request) => request.variables[place]);
      for (const [request, variable] of variables.entries()) if (!certain[request]) code.declare(variable);
      for (const { writes, reads } of places) {
        this.#write(moving, part, writes);
        const tasks = reads.map(({ when, address }, request): [Condition, () => void] => [
          when,
          () => {
            const value = graph.load(exchange, address, builder.exchangeVersion);
            if (certain[request]) code.define(variables[request].op.name, value);
            else code.assign(variables[request], value);
          },
        ]);
        whenever(builder, tasks);
      }
    }
  }

  /**
   * Leaves a tile of reals in the exchange array, for a loop to read at any position until the next exchange. The planner
   * makes sure that it fits.
   */
  park(): View {
    const builder = this.#builder;
    const { processor } = builder.settings.device;
    // A CPU's lanes that run across lines read whole vectors if the lines are neighbours.
    const placeOfLine = processor && this.#writer.lanes[0] === LINE ? -1 : 1;
    const names = Object.keys(this.#sizes).sort((a, b) => placeOfLine * (Number(a === LINE) - Number(b === LINE)));
    const address = (at: Position): Index =>
      names.reduceRight((above, name) => sum(product(above, this.#sizes[name]), at[name]), sum());
    if (processor) builder.resources.swapExchange(0);
    const { exchange } = builder.resources;
    exchange.length = Math.max(
      exchange.length,
      names.reduce((size, name) => size * this.#sizes[name], 1),
    );
    builder.compute(this.#held.map(({ value }) => value));
    this.#write(
      this.#held,
      "re",
      this.#held.map(({ at }) => ({ when: [], address: address(at) })),
    );
    const version = builder.exchangeVersion;
    return (at) => fromReal(real(builder.graph.load(exchange, address(at), version)));
  }
}
