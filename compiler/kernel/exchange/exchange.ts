/**
 * Moves values between invocations through one array of reals in workgroup memory: the real parts, then the imaginary
 * ones, each in as many rounds as the array's size demands. A value that is already in the right invocation stays put.
 */

import { type Complex, fromReal } from "../../ir/complex.ts";
import { all, type Condition, conditionKey, within } from "../../ir/condition.ts";
import { isZero, real, ZERO } from "../../ir/graph.ts";
import { type Index, least, product, sum } from "../../ir/integer.ts";
import { range } from "../../math/number-theory.ts";
import { LINE, type Operation, type Stage } from "../../recipe/steps.ts";
import type { Held, Kernel, Position, View } from "../context.ts";
import type { TileSizes } from "../steps/stage.ts";
import { chooseLayout, type ExchangeLayout, type LayoutRequest } from "./layout.ts";

/** Runs each task under its condition, with one `if` for all that share one. */
export function whenever(kernel: Kernel, tasks: [when: Condition, task: () => void][]): void {
  const groups = new Map<string, typeof tasks>();
  for (const entry of tasks) {
    if (!entry[0]) continue;
    const key = conditionKey(entry[0]);
    if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
  }
  for (const group of groups.values())
    kernel.printer.when(group[0][0] || [], () => {
      for (const [, task] of group) task();
    });
}

/** After a forward butterfly's run of bins, or before a transposed one's, and at multiples of that. */
function cutsFor(operations: Operation[], dims: LayoutRequest["dims"], banks: number): LayoutRequest["cuts"] {
  const cuts = operations.flatMap((operation) => {
    if (operation.kind !== "butterfly") return [];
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

export class Exchange {
  readonly #kernel: Kernel;
  readonly #held: Held[];
  readonly #sizes: TileSizes;
  readonly #writer: Stage;
  readonly #parts: (keyof Complex)[];
  readonly #known = new Map<string, Complex>();
  readonly #requests: { at: Position; name: string }[] = [];

  constructor(kernel: Kernel, held: Held[], sizes: TileSizes, writer: Stage) {
    this.#kernel = kernel;
    this.#held = held;
    this.#sizes = sizes;
    this.#writer = writer;
    this.#parts = held.every(({ value }) => isZero(value.im)) ? ["re"] : ["re", "im"];
    // Of two values at one position, only one counts; which, only workgroup memory can tell.
    const doubled: string[] = [];
    for (const { at, value } of held) {
      const key = this.#key(at);
      if (this.#known.has(key)) doubled.push(key);
      this.#known.set(key, value);
    }
    for (const key of doubled) this.#known.delete(key);
  }

  #key(at: Position): string {
    let key = "";
    for (const name in this.#sizes) key += `${at[name].key};`;
    return key;
  }

  readonly read: View = (at) => {
    const key = this.#key(at);
    let value = this.#known.get(key);
    if (!value) {
      const name = this.#kernel.printer.freshName("x");
      const [re, im = ZERO] = this.#parts.map((part) => real(this.#kernel.graph.inline`${name + part}`));
      value = { re, im };
      this.#known.set(key, value);
      this.#requests.push({ at, name });
    }
    return value;
  };

  #layout(reader: Stage, readers: Position[]): ExchangeLayout {
    // A stage without butterflies has an index for each value, and those are simplest in its own order.
    const order = (this.#writer.operations.length === 0 ? this.#writer : reader).lanes;
    const inner = Object.keys(this.#sizes).sort((a, b) => order.indexOf(a) - order.indexOf(b));
    const dims = inner.map((name) => ({ name, size: this.#sizes[name] })).filter(({ size }) => size > 1);
    const sorted = [
      ...this.#writer.operations.filter((operation) => operation.kind === "butterfly" && !operation.transposed),
      ...reader.operations.filter((operation) => operation.kind === "butterfly" && operation.transposed),
    ].filter(({ dim, size }) => this.#sizes[dim] - size === 0 || this.#sizes[dim] - size === 1);
    const sides = [this.#held.map(({ at }) => at), readers];
    const { banks } = this.#kernel.settings.device.workgroupMemory;
    return chooseLayout(this.#kernel, { dims, cuts: cutsFor(sorted, dims, banks), sides });
  }

  #round(layout: ExchangeLayout, first: number, rows: number): (at: Position) => { when: Condition; address: Index } {
    return (at) => {
      const { row, column } = layout.locate(at);
      const local = sum(row, -first);
      if (rows === layout.rows) return { when: [], address: sum(product(row, layout.rowStride), column) };
      return { when: within(local, rows), address: sum(product(least(local, rows - 1), layout.rowStride), column) };
    };
  }

  #write(part: keyof Complex, places: { when: Condition; address: Index }[]): void {
    const kernel = this.#kernel;
    const { printer, graph } = kernel;
    if (kernel.exchangeInUse) kernel.barrier();
    const tasks = this.#held.map(({ value, valid }, place): [Condition, () => void] => [
      all(valid, places[place].when),
      () =>
        printer.line(
          `fft_exchange[${printer.text(places[place].address)}] = ${printer.text(graph.node(value[part]))};`,
        ),
    ]);
    whenever(kernel, tasks);
    kernel.barrier();
    kernel.exchangeInUse = true;
  }

  /** Brings the values that `read` has promised to `reader`. */
  settle(reader: Stage): void {
    if (this.#requests.length === 0) return;
    const kernel = this.#kernel;
    const { printer } = kernel;
    kernel.compute(this.#held.map(({ value }) => value));
    const layout = this.#layout(
      reader,
      this.#requests.map(({ at }) => at),
    );
    const rows = layout.rowsPerRound;
    const rounds = Math.ceil(layout.rows / rows);
    kernel.exchangeSize = Math.max(kernel.exchangeSize, layout.length);
    const places = range(rounds).map((round) => {
      const locate = this.#round(layout, round * rows, rows);
      return { writes: this.#held.map(({ at }) => locate(at)), reads: this.#requests.map(({ at }) => locate(at)) };
    });
    kernel.comment(`Exchange through workgroup memory${rounds > 1 ? `, in ${rounds} rounds for each part` : ""}.`);
    for (const part of this.#parts) {
      const names = this.#requests.map(({ name }) => name + part);
      const certain = names.map((_, request) =>
        places.some(({ reads }) => reads[request].when && reads[request].when.length === 0),
      );
      for (const [request, name] of names.entries()) if (!certain[request]) printer.line(`var ${name}: Real;`);
      for (const { writes, reads } of places) {
        this.#write(part, writes);
        const tasks = reads.map(({ when, address }, request): [Condition, () => void] => [
          when,
          () =>
            printer.line(
              `${certain[request] ? "let " : ""}${names[request]} = fft_exchange[${printer.text(address)}];`,
            ),
        ]);
        whenever(kernel, tasks);
      }
    }
  }

  /** Leaves a tile of reals in workgroup memory, for a loop to read at any position. The planner sees that it fits. */
  park(): View {
    const kernel = this.#kernel;
    const names = Object.keys(this.#sizes).sort((a, b) => Number(a === LINE) - Number(b === LINE));
    const address = (at: Position): Index =>
      names.reduceRight((above, name) => sum(product(above, this.#sizes[name]), at[name]), sum());
    kernel.exchangeSize = Math.max(
      kernel.exchangeSize,
      names.reduce((size, name) => size * this.#sizes[name], 1),
    );
    kernel.compute(this.#held.map(({ value }) => value));
    this.#write(
      "re",
      this.#held.map(({ at }) => ({ when: [], address: address(at) })),
    );
    const epoch = kernel.printer.freshName("parked");
    return (at) => fromReal(real(kernel.graph.wgsl`fft_exchange[${address(at)}] /* ${epoch} */`));
  }
}
