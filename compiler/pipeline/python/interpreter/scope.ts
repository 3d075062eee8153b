/** The variables of the source, of a call, or of a comprehension. Maps hold them, so no name is special. */
import { clip } from "../../../descriptor/options.ts";
import { suggestion } from "../names/advice.ts";
import { refuse } from "../refusal.ts";
import type { Value } from "../values/values.ts";

export class Scope {
  readonly variables: Map<string, Value>;
  readonly #outer: Scope | ReadonlyMap<string, Value>;
  readonly #locals?: ReadonlySet<string>;

  /** `locals` are never looked for in `outer`, even before they have a value. */
  constructor(
    outer: Scope | ReadonlyMap<string, Value>,
    variables: [string, Value][] = [],
    locals?: ReadonlySet<string>,
  ) {
    this.variables = new Map(variables);
    this.#outer = outer;
    this.#locals = locals;
  }

  #find(name: string): Value | undefined {
    const value = this.variables.get(name);
    if (value !== undefined) return value;
    if (this.#locals?.has(name)) {
      refuse(`\`${clip(name)}\` is read before this function assigns it. Pass it in as an argument, or rename it.`);
    }
    return this.#outer instanceof Scope ? this.#outer.#find(name) : this.#outer.get(name);
  }

  #names(): string[] {
    return [...this.variables.keys(), ...(this.#outer instanceof Scope ? this.#outer.#names() : this.#outer.keys())];
  }

  read(name: string): Value {
    const value = this.#find(name);
    if (value !== undefined) return value;
    const fix = suggestion(name, this.#names(), "Declare it as an input, or assign it first.");
    return refuse(`\`${clip(name)}\` is not an input, a variable or a supported function. ${fix}`);
  }
}
