/**
 * Plays a chain's steps over one tile.
 *
 * The data is either a *view*, which computes any position on demand, or *held* in registers at known positions. A
 * gather wraps the view, a scatter relabels what is held, and a stage turns a view into held values.
 */

import { COMPLEX_ZERO, type Complex } from "../ir/complex.ts";
import { all, type Condition } from "../ir/condition.ts";
import { describeStep } from "../recipe/describe.ts";
import { type Shape, shapeAfter } from "../recipe/shape.ts";
import {
  type Accumulation,
  isField,
  isReduction,
  isReturning,
  type LineFold,
  type Operand,
  type Pointwise,
  type Reduction,
  type Reshape,
  type Stage,
  type Step,
  type ViewStep,
} from "../recipe/steps.ts";
import { elementsOf } from "../recipe/strides.ts";
import type { Reductions } from "./all-reductions.ts";
import { forgetting, type Held, type KernelBuilder, type Placed, type Position, type View } from "./builder.ts";
import { Exchange } from "./exchange/exchange.ts";
import { expressionOf } from "./expressions/expression.ts";
import { Fields, type HeldValues } from "./fields.ts";
import { load } from "./memory/load.ts";
import { gather, reshaped, scatter } from "./steps/maps.ts";
import { NEAR_ELEMENTS, pointwise } from "./steps/pointwise.ts";
import type { Scaling } from "./steps/scaling.ts";
import { runStage, type StagePlace, type TileSizes, tileSizes } from "./steps/stage.ts";

type Change = (at: Position, value: Complex) => Complex;
type PlainPointwise = Exclude<Pointwise, { kind: "normalizeExponent" | "restoreExponent" }>;

/** What only some tiles need, and `plan()` loads on demand. */
export interface TileParts {
  reductions?: Reductions;
  /** For f64 on a GPU, and for nothing else. */
  Scaling?: typeof Scaling;
}

export class Tile {
  readonly #builder: KernelBuilder;
  readonly #fields: Fields;
  readonly #scaling?: Scaling;
  readonly #givenReductions?: Reductions;
  #shape: Shape;
  #data: View | HeldValues;
  /** Whether the data is in the working form of full accuracy, which may be wider than a double. */
  #hasTails = false;
  /** The exchanges that the data reads from. Each must be settled once it knows all the positions that are asked of it. */
  readonly #open: Exchange[] = [];
  /** Comments on the steps whose code is not written yet. */
  readonly #comments: string[] = [];
  /** Code that is held back until the next stage has said which table loads to issue before it. */
  readonly #pending: (() => void)[] = [];
  /** The store hook, which must run only for valid values. */
  #atStore: Change = (_, value) => value;
  /** May replace what the first stage reads by a faster way to the same values. */
  #firstView = (view: View): View => view;

  constructor(
    builder: KernelBuilder,
    shape: Shape,
    source: View | HeldValues,
    fields = new Fields(builder),
    { reductions, Scaling }: TileParts = {},
  ) {
    this.#givenReductions = reductions;
    this.#builder = builder;
    this.#fields = fields;
    this.#scaling = Scaling && new Scaling(builder);
    this.#shape = shape;
    this.#data = source;
  }

  get #reductions(): Reductions {
    if (this.#givenReductions) return this.#givenReductions;
    throw new Error("fftgen has a bug: the generator was not given the reductions");
  }

  get #sizes(): TileSizes {
    return tileSizes(this.#builder.pass, this.#shape);
  }

  #exchange({ held, by }: HeldValues): Exchange {
    return new Exchange(this.#builder, held, this.#sizes, by, this.#hasTails);
  }

  #asView(): View {
    if (typeof this.#data === "function") return this.#data;
    const exchange = this.#exchange(this.#data);
    this.#open.push(exchange);
    return exchange.read;
  }

  #asHeld(): HeldValues {
    if (typeof this.#data !== "function") return this.#data;
    throw new Error("fftgen has a bug: a stage must come before a scatter or a store");
  }

  #settleLater(reader: Stage): void {
    for (const exchange of this.#open.splice(0)) this.#pending.push(() => exchange.settle(reader));
  }

  #map(change: Change): void {
    const data = this.#data;
    if (typeof data === "function") this.#data = (at) => change(at, data(at));
    else {
      const changed = (held: Held): Complex =>
        this.#builder.neededOnly(held.junkUnless ?? [], () => change(held.at, held.value));
      this.#data = { ...data, held: data.held.map((held) => ({ ...held, value: changed(held) })) };
      this.#settleLater(data.by);
    }
  }

  /** Queues what must come before the code of the steps so far. */
  #queue(): void {
    const comments = this.#comments.splice(0);
    if (this.#scaling) this.#pending.push(this.#scaling.takeSearch());
    this.#pending.push(() => {
      for (const text of comments) this.#builder.code.comment(text);
    });
  }

  /** Issues the prefetched loads, and then the code that was held back for them. */
  #write(): void {
    this.#builder.compute(this.#builder.prefetched.splice(0));
    for (const write of this.#pending.splice(0)) write();
  }

  #sourceView({ source }: Operand): View {
    const builder = this.#builder;
    if (!isField(source)) {
      if (source.absent) return () => COMPLEX_ZERO;
      const isWorthwhile = builder.pass.tactics.prefetchOperands && elementsOf(source) > NEAR_ELEMENTS;
      return (at) => builder.prefetch(load(builder, source, at), isWorthwhile);
    }
    const { view, exchange } = this.#fields.view(source);
    this.#open.push(exchange);
    return view;
  }

  #viewAfter(view: View, step: ViewStep): View {
    if (step.kind === "gather") return gather(this.#builder, step.map, view);
    if (step.kind === "reshape") return (at) => view(reshaped(this.#builder, step.to, step.from, at));
    const change = this.#changeBy(step);
    return (at) => change(at, view(at));
  }

  #changeBy(step: PlainPointwise): Change {
    if (step.kind !== "expression") return (at, value) => pointwise(this.#builder, step, at, value);
    const open = (operand: Operand): View =>
      operand.steps.reduce((view, each) => this.#viewAfter(view, each), this.#sourceView(operand));
    return expressionOf(this.#builder, step.terms, open);
  }

  #stage(step: Stage, place: StagePlace): void {
    const builder = this.#builder;
    const { reloadTwiddles, preloadTables } = builder.pass.tactics;
    if (reloadTwiddles && step.operations.some(isReturning)) builder.tableOffset = builder.opaqueSize(0);
    this.#queue();
    if (!preloadTables) this.#write();
    this.#data = {
      held: runStage(builder, step, place, this.#sizes, place.first ? this.#firstView(this.#asView()) : this.#asView()),
      by: step,
    };
    this.#settleLater(step);
  }

  #reshape(step: Reshape): void {
    const data = this.#data;
    if (typeof data === "function") this.#data = this.#viewAfter(data, step);
    else
      this.#data = {
        ...data,
        held: data.held.map((held) => ({ ...held, at: reshaped(this.#builder, step.from, step.to, held.at) })),
      };
  }

  /** A loop cannot read registers, so what is held is first left in workgroup memory. */
  #reduce(step: Reduction): void {
    const data = this.#data;
    this.#queue();
    this.#write();
    const view =
      typeof data === "function" || this.#reductions.isUnrolled(step) ? this.#asView() : this.#exchange(data).park();
    this.#data = this.#reductions.reduce(this.#builder, step, view);
  }

  #foldLine(step: LineFold): void {
    const values = this.results();
    this.#data = { held: [this.#reductions.foldLine(this.#builder, step, values)], by: values.by };
  }

  #accumulate(step: Accumulation): void {
    const { held, by } = this.#asHeld();
    const viewOf = (values: Held[]): View => {
      this.#data = { held: values, by };
      return this.#asView();
    };
    this.#data = { held: this.#reductions.accumulate(this.#builder, step, held, viewOf), by };
    this.#settleLater(by);
  }

  /** The first of these steps' stages is taken to read from buffers, and the last to write to them. */
  play(steps: readonly Step[], firstView = this.#firstView): void {
    this.#firstView = firstView;
    const stages = steps.filter(({ kind }) => kind === "stage");
    for (const step of steps) this.#apply(step, { first: step === stages[0], last: step === stages.at(-1) });
  }

  #apply(step: Step, place: StagePlace): void {
    const builder = this.#builder;
    if (step.kind === "stage") this.#stage(step, place);
    else if (step.kind === "gather") this.#data = this.#viewAfter(this.#asView(), step);
    else if (step.kind === "scatter") {
      const { held, by } = this.#asHeld();
      this.#data = { held: held.flatMap((each) => scatter(builder, step.map, each)), by };
    } else if (step.kind === "reshape") this.#reshape(step);
    else if (step.kind === "accumulate") this.#accumulate(step);
    else if (step.kind === "foldLine") this.#foldLine(step);
    else if (isReduction(step)) this.#reduce(step);
    else if (step.kind === "normalizeExponent" || step.kind === "restoreExponent") {
      if (!this.#scaling) return;
      this.#pending.push(this.#scaling.takeSearch());
      this.#write();
      this.#map(this.#scaling[step.kind]());
      this.#hasTails = step.kind === "normalizeExponent" && builder.settings.fullAccuracy !== undefined;
    } else if (step.kind === "hook" && step.name === "store") this.#atStore = this.#changeBy(step);
    else this.#map(this.#changeBy(step));
    this.#comments.push(describeStep(step));
    this.#takeShape(shapeAfter(this.#shape, step));
  }

  #takeShape(shape: Shape): void {
    const [data, before] = [this.#data, this.#shape];
    if (typeof data !== "function" && shape !== before)
      this.#data = { ...data, held: data.held.map((each) => ({ ...each, at: forgetting(each.at, before, shape) })) };
    this.#shape = shape;
  }

  /** Writes all the code that is still owed, and gives what this invocation then holds. */
  results(): HeldValues {
    const values = this.#asHeld();
    this.#queue();
    this.#write();
    this.#builder.compute(values.held.map(({ value }) => value));
    return values;
  }

  /** Hands each valid value to `store`, exactly once. Those of one call are valid together. */
  finish(store: (values: Placed[]) => void): void {
    const builder = this.#builder;
    const { held } = this.results();
    builder.finishLoads();
    builder.code.comment("Store.");
    const placed = held.map(({ at, value, valid, inJob }): [Condition, Placed] => [
      all(inJob, valid),
      { at, value: this.#atStore(at, value) },
    ]);
    builder.inBranches(placed, store);
  }
}
