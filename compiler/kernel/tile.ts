/**
 * Plays a pass's steps over one tile.
 *
 * The data is either a *view*, which computes any position on demand, or *held* in registers at known positions. A
 * gather wraps the view, a scatter relabels what is held, and a stage turns a view into held values.
 */
import type { Complex } from "../ir/complex.ts";
import { all, type Condition } from "../ir/condition.ts";
import { describeStep } from "../recipe/describe.ts";
import { type Shape, shapeAfter } from "../recipe/shape.ts";
import { isReduction, isReturning, LINE, type Stage, type Step } from "../recipe/steps.ts";
import type { Held, KernelBuilder, Position, View } from "./builder.ts";
import { Exchange, whenever } from "./exchange/exchange.ts";
import { gather, scatter } from "./steps/maps.ts";
import { pointwise } from "./steps/pointwise.ts";
import { reduce } from "./steps/reductions.ts";
import { Scaling } from "./steps/scaling.ts";
import { runStage, type StagePlace, type TileSizes } from "./steps/stage.ts";

export class Tile {
  readonly #builder: KernelBuilder;
  readonly #scaling: Scaling;
  #shape: Shape;
  #data: { view: View; exchange?: Exchange } | { held: Held[]; by: Stage };
  /** Comments on the steps whose code is not written yet. */
  #comments: string[] = [];
  /** Code that is held back until the next stage has said which table loads to issue before it. */
  readonly #pending: (() => void)[] = [];
  /** The store hook, which must run only for valid values. */
  #atStore: (at: Position, value: Complex) => Complex = (_, value) => value;

  constructor(builder: KernelBuilder, shape: Shape, source: View) {
    this.#builder = builder;
    this.#scaling = new Scaling(builder);
    this.#shape = shape;
    this.#data = { view: source };
  }

  get #sizes(): TileSizes {
    const { lineDims, linesPerTile } = this.#builder.pass;
    const whole = this.#shape.filter(({ name }) => !lineDims.some((dim) => dim.name === name));
    return Object.fromEntries([...whole.map(({ name, size }) => [name, size]), [LINE, linesPerTile]]);
  }

  #asView(): { view: View; exchange?: Exchange } {
    if ("view" in this.#data) return this.#data;
    const exchange = new Exchange(this.#builder, this.#data.held, this.#sizes, this.#data.by);
    return { view: exchange.read, exchange };
  }

  #asHeld(): { held: Held[]; by: Stage } {
    if ("held" in this.#data) return this.#data;
    throw new Error("fftgen has a bug: a stage must come before a scatter or a store");
  }

  #map(change: (at: Position, value: Complex) => Complex): void {
    const data = this.#data;
    if ("view" in data) this.#data = { ...data, view: (at) => change(at, data.view(at)) };
    else this.#data = { ...data, held: data.held.map((held) => ({ ...held, value: change(held.at, held.value) })) };
  }

  /** Queues what must come before the code of the steps so far. */
  #queue(): void {
    const comments = this.#comments.splice(0);
    this.#pending.push(() => {
      this.#scaling.settle();
      for (const text of comments) this.#builder.code.comment(text);
    });
  }

  /** Issues the prefetched loads, and then the code that was held back for them. */
  #write(): void {
    this.#builder.compute(this.#builder.prefetched.splice(0));
    for (const write of this.#pending.splice(0)) write();
  }

  /** The first of these steps' stages is taken to read from buffers, and the last to write to them. */
  play(steps: readonly Step[]): void {
    const stages = steps.filter(({ kind }) => kind === "stage");
    for (const step of steps) this.#apply(step, { first: step === stages[0], last: step === stages.at(-1) });
  }

  #apply(step: Step, place: StagePlace): void {
    const builder = this.#builder;
    if (step.kind === "stage") {
      if (builder.pass.tactics.reloadTwiddles && step.operations.some(isReturning))
        builder.tableOffset = builder.opaqueSize(0);
      this.#queue();
      if (!builder.pass.tactics.preloadTables) this.#write();
      const { view, exchange } = this.#asView();
      this.#data = { held: runStage(builder, step, place, this.#sizes, view), by: step };
      this.#pending.push(() => exchange?.settle(step));
    } else if (step.kind === "gather") {
      const { view, exchange } = this.#asView();
      this.#data = { view: gather(builder, step.map, view), exchange };
    } else if (step.kind === "scatter") {
      const { held, by } = this.#asHeld();
      this.#data = { held: held.flatMap((each) => scatter(builder, step.map, each)), by };
    } else if (isReduction(step)) {
      this.#queue();
      this.#write();
      const { view, exchange } = this.#asView();
      this.#data = { view: reduce(builder, step, exchange?.park() ?? view) };
    } else if (step.kind === "normalizeExponent" || step.kind === "restoreExponent") {
      if (!builder.settings.double) return;
      this.#write();
      this.#scaling.settle();
      this.#map(this.#scaling[step.kind]());
    } else {
      const change = (at: Position, value: Complex): Complex => pointwise(builder, step, at, value);
      if (step.kind === "hook" && step.name === "store") this.#atStore = change;
      else this.#map(change);
    }
    this.#comments.push(describeStep(step));
    this.#shape = shapeAfter(this.#shape, step);
  }

  /** Writes all the code that is still owed, and gives what this invocation then holds. */
  results(): Held[] {
    const { held } = this.#asHeld();
    this.#queue();
    this.#write();
    this.#builder.compute(held.map(({ value }) => value));
    return held;
  }

  /** Hands each valid value to `store`, exactly once. */
  finish(store: (at: Position, value: Complex) => void): void {
    const builder = this.#builder;
    const held = this.results();
    builder.finishLoads();
    builder.code.comment("Store.");
    const tasks = held.map(({ at, value, valid, inJob }): [Condition, () => void] => [
      all(inJob, valid),
      () => store(at, this.#atStore(at, value)),
    ]);
    whenever(builder, tasks);
  }
}
