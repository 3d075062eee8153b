/** Writes renamed hooks as the WGSL that goes in front of a kernel. */
import { COMPLEX_CONSTRUCTOR, OPAQUE_PREFIX, PUBLIC_NAMES, unwrapper, wrapper } from "../../../templates/f64/opaque.ts";
import { type Token, textOf } from "../reader/tokens.ts";
import type { Renamed } from "./names.ts";
import { functionHeader, type HookSource } from "./source.ts";

export interface HookCode {
  code: string;
  /** The names that it needs from the library. */
  needs: Set<string>;
}

/** The kernel's own names. In a hook they are renamed too, so the device reports an unknown name at the hook's line. */
const PRIVATE_NAME = /^(main$|fft_|opaque_|user\d*_)/;

/** In f64 a hook works on opaque types, so the kernel calls it through this function. */
function adapterOf({ name, signature }: HookSource): string {
  const { values, type } = signature;
  const operands = values.map((value) => `${wrapper(type)}(${value})`).join(", ");
  return `${functionHeader(`user_${name}`, signature)} {
  return ${unwrapper(type)}(${OPAQUE_PREFIX}${name}(${operands}, at));
}
`;
}

/** `Complex` and the hook's aliases of it. */
function namesOfComplex({ declarations }: HookSource): Set<string> {
  const names = new Set(declarations.some(({ name }) => name === "Complex") ? [] : ["Complex"]);
  const aliases = declarations.filter(({ keyword }) => keyword === "alias");
  for (const known of names) for (const { name, tokens } of aliases) if (tokens.at(-2)?.text === known) names.add(name);
  return names;
}

/** Turns each `Complex(re, im)` into a call of the function that builds the opaque type. */
function withConstructorCalls(tokens: Token[], complexNames: Set<string>): Token[] {
  return tokens.map((token, place) => {
    const hasOperands = tokens[place + 1]?.text === "(" && tokens[place + 2].text !== ")";
    const constructs = token.scoped && hasOperands && complexNames.has(token.text);
    return constructs ? { ...token, text: COMPLEX_CONSTRUCTOR, scoped: false } : token;
  });
}

/** Each hook keeps its line numbers, between markers that the runtime finds when the device reports a mistake. */
export function splice(hooks: Renamed[], opaque: boolean): HookCode {
  const written = new Set<string>();
  const needs = new Set<string>();
  const undeclared = (name: string): string | undefined => {
    if (!PUBLIC_NAMES.includes(name)) return PRIVATE_NAME.test(name) ? `user0_${name}` : undefined;
    const libraryName = opaque ? OPAQUE_PREFIX + name : name;
    needs.add(libraryName);
    return libraryName;
  };
  const write = ({ hook, newNames }: Renamed): string => {
    const complexNames = opaque ? namesOfComplex(hook) : new Set<string>();
    const parts = hook.declarations.map(({ name, tokens }) => {
      const text = textOf(withConstructorCalls(tokens, complexNames), (word) => newNames.get(word) ?? undeclared(word));
      const newName = newNames.get(name);
      const isRepeat = newName !== undefined && written.has(newName);
      if (newName) written.add(newName);
      return isRepeat ? text.replace(/[^\n]/g, "") : text;
    });
    if (opaque) needs.add(COMPLEX_CONSTRUCTOR).add(wrapper(hook.signature.type)).add(unwrapper(hook.signature.type));
    return `// ${hook.name} hook\n${parts.join("")}\n// end of hook\n${opaque ? adapterOf(hook) : ""}`;
  };
  return { code: hooks.map(write).join(""), needs };
}
