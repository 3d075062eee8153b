/**
 * Moves values between invocations. A value that is already in the right invocation stays in its register, and one that
 * no invocation reads is not written.
 *
 * Limbs have a third word, which the exchange array has no room for. The *tails* of both parts move together, as one
 * more part.
 */

import { type Complex, fromReal, join, split } from "../../ir/complex.ts";
import { isZero, type Node, real, ZERO } from "../../ir/graph.ts";
import type { Comparison } from "../../ir/integer.ts";
import type { Stage } from "../../recipe/steps.ts";
import type { Held, KernelBuilder, Position, View } from "../builder.ts";
import type { TileSizes } from "../steps/stage.ts";
import { IN_PLANES } from "./planes.ts";
import { IN_ROUNDS } from "./rounds.ts";
import type { HeldTile, Move, Route } from "./route.ts";

/** Whether the two positions can be equal in any two invocations, as far as their ranges tell. */
const mayCoincide = (a: Position, b: Position, dims: string[]): boolean =>
  dims.every((name) => a[name].min <= b[name].max && b[name].min <= a[name].max);

type Part = keyof Complex | "tails";

export class Exchange {
  readonly #builder: KernelBuilder;
  readonly #held: Held[];
  readonly #sizes: TileSizes;
  readonly #writer: Stage;
  readonly #parts: Part[];
  readonly #known = new Map<string, Pick<Held, "value" | "junkUnless">>();
  readonly #requests: Move["requests"] = [];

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

  get #route(): Route {
    return this.#builder.settings.device.processor ? IN_PLANES : IN_ROUNDS;
  }

  /** Computes what is held, so that no branch around a write has to. */
  #computedTile(): HeldTile {
    this.#builder.compute(this.#held.map(({ value }) => value));
    const parts = this.#parts.map((part) => (held: Held) => this.#partOf(held.value, part));
    return { sizes: this.#sizes, writer: this.#writer, held: this.#held, parts };
  }

  /** Writes the code that defines the variables which `read` has promised to `reader`. */
  settle(reader: Stage): void {
    const requests = this.#requests;
    if (requests.length === 0) return;
    const dims = Object.keys(this.#sizes);
    const moving = this.#held.filter(({ at }) => requests.some((request) => mayCoincide(at, request.at, dims)));
    this.#route.move(this.#builder, { ...this.#computedTile(), moving, reader, requests });
  }

  /**
   * Leaves a tile of reals in the exchange array, for a loop to read at any position until the next exchange. The planner
   * makes sure that it fits.
   */
  park(): View {
    const addressOf = this.#route.park(this.#builder, this.#computedTile());
    const { graph, resources, exchangeVersion } = this.#builder;
    const { exchange } = resources;
    return (at) => fromReal(real(graph.load(exchange, addressOf(at), exchangeVersion)));
  }
}
