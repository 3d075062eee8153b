/**
 * Gives every module-scope name in the hooks a prefix, so that none can be one of ours or hide a builtin.
 *
 * Two hooks' declarations share a new name if they, and all that they depend on, are spelled alike. A local is renamed
 * along with any declaration that it shadows, which keeps every use bound as it was.
 */
import type { Declaration } from "../reader/declarations.ts";
import { namesIn } from "../reader/tokens.ts";
import type { HookSource } from "./source.ts";

export interface Renamed {
  hook: HookSource;
  newNames: Map<string, string>;
}

/** The spelling of a declaration and of all that it mentions, however indirectly. */
function identityOf(root: Declaration, byName: Map<string, Declaration>): string {
  const reached = new Set([root]);
  for (const { tokens } of reached) for (const name of namesIn(tokens)) reached.add(byName.get(name) ?? root);
  return [...reached].map(({ tokens }) => tokens.map(({ text }) => text).join(" ")).join("\n");
}

/** The hook functions themselves get `hookPrefix`. */
export function rename(hooks: HookSource[], hookPrefix: string): Renamed[] {
  const meanings = new Map<string, string[]>(hooks.map(({ name }) => [name, ["the hook itself"]]));
  const scopes = hooks.map(({ declarations }) => new Map(declarations.map((each) => [each.name, each])));
  return hooks.map((hook, place) => {
    const newName = (declaration: Declaration): string => {
      const { name } = declaration;
      if (name === hook.name) return hookPrefix + name;
      if (scopes.filter((scope) => scope.has(name)).length === 1) return `user_${name}`;
      const identity = identityOf(declaration, scopes[place]);
      const known = [...new Set(meanings.get(name)).add(identity)];
      meanings.set(name, known);
      const number = known.indexOf(identity) + 1;
      return `user${number > 1 ? number : ""}_${name}`;
    };
    const named = hook.declarations.filter(({ name }) => name);
    return { hook, newNames: new Map(named.map((declaration) => [declaration.name, newName(declaration)])) };
  });
}
