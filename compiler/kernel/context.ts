/** What the parts of the kernel generator share while they write one shader. */
import type { Size } from "../../runtime/program.ts";
import type { Complex } from "../ir/complex.ts";
import type { Condition } from "../ir/condition.ts";
import { Graph, type Node, real } from "../ir/graph.ts";
import type { Comparison } from "../ir/integer.ts";
import { type Index, index, variable } from "../ir/integer.ts";
import type { DeviceModel } from "../recipe/device-model.ts";
import type { Pass } from "../recipe/steps.ts";
import { Printer } from "../wgsl/printer.ts";
import { Resources } from "./resources.ts";
import type { Storage } from "./storage.ts";
import type { Tables } from "./tables.ts";

/** A position in each dimension, by name. */
export type Position = Readonly<Record<string, Index>>;

/** An array that is computed on demand. */
export type View = (at: Position) => Complex;

/** A value in this invocation's registers. It counts only where `valid` holds. */
export interface Held {
  at: Position;
  value: Complex;
  valid: Comparison[];
  /** Whether its line is part of the job, which only the store needs to know. */
  inJob: Condition;
}

export interface KernelSettings {
  device: DeviceModel;
  double: boolean;
  /** Numbers of type `Real` that fit in the workgroup's exchange array. */
  exchangeCapacity: number;
  /** The user's axes that the entry dimension stands for, slowest first. */
  entryAxes: { name: string; size: Size }[];
  /** The bindings over which a buffer is spread, and the bytes in each. */
  partsOf: (buffer: string) => number;
  partBytes: number;
  /** The buffer called `output` is the one called `input`. */
  inPlace: boolean;
  tables?: Tables;
}

export class Kernel {
  readonly pass: Pass;
  readonly settings: KernelSettings;
  readonly graph = new Graph();
  readonly printer: Printer;
  readonly resources: Resources;
  readonly threads: number;
  readonly thread: Index;
  /** The numbers of type `Real` that the exchanges need. */
  exchangeSize = 0;
  /** Whether an invocation may still be reading the exchange array. */
  exchangeInUse = false;
  /** Whether an invocation may still be loading what another is about to overwrite. */
  loadsPending = false;
  /** Added to every position in a table. A hidden zero makes the driver load entries again, rather than keep them. */
  tableOffset = index(0);
  /** Loads to issue before the next exchange. */
  readonly prefetched: Complex[] = [];
  /** By the real part: the value that was split. */
  readonly #wholes = new Map<Node, { im: Node; whole: Node }>();

  constructor(pass: Pass, settings: KernelSettings) {
    this.pass = pass;
    this.settings = settings;
    this.printer = new Printer(settings.double ? "double" : "single");
    this.resources = new Resources(settings);
    this.threads = pass.linesPerTile * pass.threadsPerLine;
    this.thread = variable("thread", this.threads - 1);
  }

  size(size: Size, most = 2 ** 31): Index {
    return typeof size === "number" ? index(size) : variable(this.resources.uniform(size), most);
  }

  /** The same size, as a value that the driver cannot tell is the same. */
  hidden(size: Size, most?: number): Index {
    return this.size(["+", size, 0], most);
  }

  read(storage: Storage, address: Index): Node {
    return this.graph.wgsl(...storage.read(address));
  }

  comment(text: string): void {
    this.printer.line(`// ${text}`);
  }

  barrier(): void {
    this.settleLoads();
    this.printer.line("workgroupBarrier();");
  }

  settleLoads(): void {
    if (this.loadsPending) this.printer.line("storageBarrier();");
    this.loadsPending = false;
  }

  /** The parts of a WGSL value of type `Complex`. */
  split(node: Node): Complex {
    const { graph } = this;
    const [re, im] = this.settings.double
      ? [graph.inline`complex_re(${node})`, graph.inline`complex_im(${node})`]
      : [graph.inline`${node}.x`, graph.inline`${node}.y`];
    this.#wholes.set(re, { im, whole: node });
    return { re: real(re), im: real(im) };
  }

  join(value: Complex): Node {
    const [re, im] = [this.graph.node(value.re), this.graph.node(value.im)];
    const known = this.#wholes.get(re);
    return known?.im === im ? known.whole : this.graph.inline`Complex(${re}, ${im})`;
  }

  /** Issues a load an exchange early, if it is `worthwhile`: after the exchange, every invocation would wait for it. */
  prefetch(value: Complex, worthwhile = true): Complex {
    if (worthwhile || this.pass.tactics.preloadTables) this.prefetched.push(value);
    return value;
  }

  /** Computes the values here, outside any branch, so that their names outlive it. */
  compute(values: readonly Complex[]): void {
    for (const { re, im } of values) for (const part of [re, im]) this.printer.text(this.graph.node(part));
  }
}
