/** What the parts of the generator share while they build one kernel. */
import type { Size } from "../../runtime/program.ts";
import type { Complex } from "../ir/complex.ts";
import { type Condition, conditionKey, equal } from "../ir/condition.ts";
import { type Fold, Graph, type Node } from "../ir/graph.ts";
import { type Comparison, type Index, index, least, sum, variable } from "../ir/integer.ts";
import { type FunctionDefinition, type Kernel, THREAD } from "../ir/kernel.ts";
import { Scheduler } from "../ir/scheduler.ts";
import { usesOf } from "../ir/walk.ts";
import { memoriesOf } from "../recipe/chains.ts";
import { hasFewRegisters, isFrugal } from "../recipe/device-model.ts";
import type { Pass } from "../recipe/pass.ts";
import type { Accumulation, Dim, Memory } from "../recipe/steps.ts";
import type { Assumptions } from "./assumptions.ts";
import { Resources } from "./resources.ts";
import type { KernelSettings } from "./settings.ts";

/** No size or offset is larger, so the sum of two fits a u32. */
const LARGEST_SIZE = 2 ** 31;

/** A position in each dimension, by name. */
export type Position = Readonly<Record<string, Index>>;

/** A dimension of size 1 need not have a position. */
export const coordinate = (at: Position, name: string): Index => at[name] ?? index(0);

/** A position in `after`, without the names that only `before` has. A later dimension of size 1 may take one of those. */
export function forgetting(at: Position, before: readonly Dim[], after: readonly Dim[]): Position {
  const gone = before.filter(({ name }) => !after.some((dim) => dim.name === name));
  return gone.length === 0
    ? at
    : Object.fromEntries(Object.entries(at).filter(([key]) => !gone.some(({ name }) => name === key)));
}

/** An array that is computed on demand. */
export type View = (at: Position) => Complex;

export interface Placed {
  at: Position;
  value: Complex;
}

/** A value in this invocation's registers. It is written only where `valid` holds: elsewhere it is junk, or another's copy. */
export interface Held extends Placed {
  valid: Comparison[];
  /** The part of `valid` without which it is junk, and not the value at its position. */
  junkUnless?: Comparison[];
  /** Whether its line exists: the last tile may have more lines than are left. Only the store tests this. */
  inJob: Condition;
}

export class KernelBuilder {
  readonly pass: Pass;
  readonly settings: KernelSettings;
  /** The arrays that it loads from, and those that it stores to. */
  readonly sources: readonly Memory[];
  readonly sinks: readonly Memory[];
  readonly graph = new Graph();
  readonly code = new Scheduler();
  readonly resources: Resources;
  readonly threads: number;
  readonly thread: Index;
  /** How often the exchange array has been filled. Once it has, an invocation may still be reading it. */
  exchangeVersion = 0;
  /** Whether an invocation may still be loading from a buffer what another is about to overwrite. */
  loadsPending = false;
  /** Added to every position in a table. An opaque zero makes the driver load entries again, rather than keep them. */
  tableOffset = index(0);
  /** The position along the dimension that the workgroup loops over, if any, and the totals that it carries along. */
  turn: Position = {};
  readonly carried: Fold["accumulators"][number][] = [];
  /** Loads to issue before the next exchange. */
  readonly prefetched: Complex[] = [];
  /** The values that are being built are of use only where all these hold. */
  neededWhere: readonly Comparison[] = [];
  /** Set while the values of a fast path are built. */
  assumptions?: Assumptions;
  /** How often addresses were forgotten. */
  #phases = 0;

  constructor(pass: Pass, settings: KernelSettings) {
    this.pass = pass;
    this.settings = settings;
    ({ read: this.sources, written: this.sinks } = memoriesOf(pass.chains));
    this.resources = new Resources(settings);
    this.threads = pass.linesPerTile * pass.threadsPerLine;
    this.thread = variable(THREAD, this.threads - 1);
  }

  /** A constant where the size is known, and otherwise a uniform that is at most `most`. */
  size(size: Size, most = LARGEST_SIZE): Index {
    return typeof size === "number" ? index(size) : this.resources.uniform(size, { most });
  }

  /** The same size in a uniform of its own, so that the driver cannot tell that the two are equal. */
  opaqueSize(size: Size, most?: number): Index {
    return this.size(["+", size, 0], most);
  }

  /** The driver cannot see that this uniform is zero, so it cannot simplify what depends on it. */
  opaqueZero(most?: number): Index {
    return this.resources.uniform(0, { name: "zero", most });
  }

  /** Where registers are short, makes the driver compute its addresses again from here on, rather than hold them. */
  forgetAddresses(): void {
    const { device, fullAccuracy, tables } = this.settings;
    // A kernel without buffers has no uniform to hide behind.
    if (!(isFrugal(device) || fullAccuracy) || tables) return;
    const { code } = this;
    if (this.#phases === 0) code.comment("`zero` keeps the driver from holding addresses in registers.");
    // A branch that is never taken ends the block within which the driver moves later loads forward.
    code.branch(equal(this.opaqueZero(), ++this.#phases) as Comparison[], () => code.return());
    // The clamp lets the browser prove that workgroup memory needs no bounds checks.
    code.rederive(THREAD, least(sum(this.thread, this.opaqueZero(1)), this.threads - 1));
  }

  /** A barrier on workgroup memory. The invocations meet here anyway, so pending loads are finished too. */
  barrier(): void {
    this.finishLoads();
    this.code.barrier("workgroup");
  }

  /** After this, an invocation may overwrite what the others have loaded. */
  finishLoads(): void {
    if (this.loadsPending) this.code.barrier("buffer");
    this.loadsPending = false;
  }

  /** Issues a load an exchange early, if it is `worthwhile`: after the exchange, every invocation would wait for it. */
  prefetch(value: Complex, worthwhile = true): Complex {
    if (hasFewRegisters(this.settings.device)) return value;
    if (worthwhile || this.pass.tactics.preloadTables) this.prefetched.push(value);
    return value;
  }

  /** Builds a value that will be ignored unless the condition holds. */
  neededOnly(condition: readonly Comparison[], build: () => Complex): Complex {
    const outer = this.neededWhere;
    this.neededWhere = [...outer, ...condition];
    const value = build();
    this.neededWhere = outer;
    return value;
  }

  /** Builds values that are right only where the condition of `assumptions` holds. */
  assuming<Result>(assumptions: Assumptions, build: () => Result): Result {
    this.assumptions = assumptions;
    const result = build();
    this.assumptions = undefined;
    return result;
  }

  /** Computes the values here, so that no later branch has to, and they are known after it. */
  compute(values: readonly Complex[]): void {
    for (const { re, im } of values) for (const part of [re, im]) this.code.compute(this.graph.node(part));
  }

  /** Writes one branch for all the items that share a condition. */
  inBranches<Item>(items: [when: Condition, item: Item][], write: (items: Item[]) => void): void {
    const groups = new Map<string, { when: Comparison[]; members: Item[] }>();
    for (const [when, item] of items) {
      if (!when) continue;
      const key = conditionKey(when);
      const group = groups.get(key) ?? { when, members: [] };
      group.members.push(item);
      groups.set(key, group);
    }
    for (const { when, members } of groups.values()) this.code.branch(when, () => write(members));
  }

  /** Runs each task under its condition. */
  whenever(tasks: [when: Condition, task: () => void][]): void {
    this.inBranches(tasks, (together) => {
      for (const task of together) task();
    });
  }

  /** The values after `count` turns of a loop, each of which makes the `next` ones from those so far. */
  fold(count: Index, initial: readonly Node[], next: (counter: Index, soFar: Node[]) => Node[]): Node[] {
    const counter = this.code.freshName("k");
    const variables = initial.map(({ type }) => this.graph.variable(this.code.freshName("total"), type));
    const outside = this.prefetched.length;
    const results = next(variable(counter, count.max - 1), variables);
    // Loads that depend on the counter cannot be issued early.
    this.prefetched.length = outside;
    const accumulators = variables.map((each, place) => ({
      variable: each,
      initial: initial[place],
      next: results[place],
    }));
    return this.graph.fold({ counter, count, accumulators });
  }

  /** Writes the code of `body` once, in a loop over a dimension. */
  takeTurns({ name, size }: Accumulation["turns"], body: () => void): void {
    const counter = this.code.freshName("turn");
    this.turn = { [name]: variable(counter, size - 1) };
    // The turn before may still be reading the exchange array.
    this.exchangeVersion++;
    this.code.loop(counter, index(size), this.carried, body);
  }

  /** The kernel with this `main`, which holds the statements of `code`. */
  finish(main: FunctionDefinition): Kernel {
    const { resources, settings } = this;
    const { uniforms, functions, hooks } = usesOf(main.body);
    for (const { declaration, binding } of resources.bindings)
      if (binding.buffer === "table") Object.assign(declaration, { length: resources.table.length });
    return {
      double: settings.double,
      invocations: this.threads,
      uniforms: resources.uniformNames.filter((name) => uniforms.has(name)),
      bindings: resources.bindings.map(({ declaration }) => declaration),
      arrays: [...(settings.tables?.arrays ?? []), ...resources.workgroupArrays],
      functions: [...functions],
      hooks: [...hooks],
      main,
    };
  }
}
