/**
 * Gives every module-scope name in the hooks a prefix, so that none can be one of ours or hide a builtin.
 *
 * Declarations get the same new name if they are spelled alike, as are all that they rest on. Locals are renamed along
 * with any declaration that they shadow, which keeps every use bound as it was.
 */
import type { HookName } from "../../descriptor/problem.ts";
import { type Declaration, type Token, textOf } from "../tokens.ts";
import type { HookSource } from "./source.ts";

/** What a hook may not reach. Renamed too, a use of it is an unknown name at the hook's own line. */
const OURS = /^(main$|fft_|user\d*_)/;

export interface Renamed {
  hook: HookSource;
  newNames: Map<string, string>;
}

/** The spelling of a declaration and of all that it mentions, however indirectly. */
function identityOf(root: Declaration, byName: Map<string, Declaration>): string {
  const reached = new Set([root]);
  for (const { tokens } of reached)
    for (const { text, scoped } of tokens) if (scoped && byName.has(text)) reached.add(byName.get(text) ?? root);
  return [...reached].map(({ tokens }) => tokens.map(({ text }) => text).join(" ")).join("\n");
}

export function rename(hooks: HookSource[]): Renamed[] {
  const meanings = new Map<string, string[]>(hooks.map(({ name }) => [name, ["the hook itself"]]));
  const scopes = hooks.map(({ declarations }) => new Map(declarations.map((each) => [each.name, each])));
  return hooks.map((hook, place) => {
    const newName = (declaration: Declaration): string => {
      const { name } = declaration;
      if (name === hook.name || scopes.filter((scope) => scope.has(name)).length === 1) return `user_${name}`;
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

/** Each hook keeps its lines, between markers that the runtime finds when the device reports a mistake. */
export function splice(hooks: Renamed[]): string {
  const written = new Set<string>();
  const write = ({ hook, newNames }: Renamed): string => {
    const spell = ({ text, scoped }: Token): string =>
      (scoped && (newNames.get(text) ?? (OURS.test(text) && `user0_${text}`))) || text;
    const parts = hook.declarations.map(({ name, tokens }) => {
      const newName = newNames.get(name);
      if (newName && written.has(newName)) return textOf(tokens, () => "").replace(/[^\n]/g, "");
      if (newName) written.add(newName);
      return textOf(tokens, spell);
    });
    return `// ${hook.name} hook\n${parts.join("")}\n// end of hook\n`;
  };
  return hooks.map(write).join("");
}

export const isCalled = (hook: HookName, shader: string): boolean => shader.includes(`user_${hook}(`);
