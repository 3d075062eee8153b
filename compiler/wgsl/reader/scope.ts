/** The module-scope names of a WGSL text. They may be used before they are declared, so each is read on demand. */
import type { Declaration } from "./declarations.ts";
import { parseDeclaration, type Syntax } from "./syntax.ts";
import { WgslMistake } from "./tokens.ts";

export type Definition = Declaration & Syntax;

export class Scope {
  readonly #declarations: Map<string, Declaration>;
  readonly #definitions = new Map<string, Definition>();

  constructor(declarations: Declaration[]) {
    this.#declarations = new Map(declarations.map((each) => [each.name, each]));
  }

  find(name: string): Definition | undefined {
    const declaration = this.#declarations.get(name);
    if (!declaration) return undefined;
    const definition = this.#definitions.get(name) ?? { ...declaration, ...parseDeclaration(declaration) };
    this.#definitions.set(name, definition);
    return definition;
  }
}

/** Remembers what `derive` gives for each definition, and refuses a definition that depends on itself. */
export function perDefinition<Result>(derive: (definition: Definition) => Result): (definition: Definition) => Result {
  const results = new Map<Definition, Result>();
  const started = new Set<Definition>();
  return (definition) => {
    if (results.has(definition)) return results.get(definition) as Result;
    if (started.has(definition))
      throw new WgslMistake(definition.line, `\`${definition.name}\` is defined in terms of itself.`);
    started.add(definition);
    const result = derive(definition);
    results.set(definition, result);
    return result;
  };
}
