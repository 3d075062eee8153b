/** The names of a generated WGSL function. */
import { refuse } from "../../descriptor/refuse.ts";
import type { Declaration } from "../reader/declarations.ts";
import { namesIn, textOf } from "../reader/tokens.ts";

/** WGSL's keywords and reserved words. */
const RESERVED =
  `alias break case const const_assert continue continuing default diagnostic discard else enable false fn
for if let loop override requires return struct switch true var while NULL Self abstract active alignas alignof as asm
asm_fragment async attribute auto await become cast catch class co_await co_return co_yield coherent column_major common
compile compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete demote
demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough filter final finally friend
from fxgroup get goto groupshared highp impl implements import inline instanceof interface layout lowp macro macro_rules
match mediump meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent
noncoherent noperspective null nullptr of operator package packoffset partition pass patch pixelfragment precise
precision premerge priv protected pub public readonly ref regardless register reinterpret_cast require resource restrict
self set shared sizeof smooth snorm static static_assert static_cast std subroutine super target template this
thread_local throw trait try type typedef typeid typename typeof union unless unorm unsafe unsized use using varying
virtual volatile wgsl where with writeonly yield`.split(/\s/);

export function checkName(name: unknown): asserts name is string {
  const shown = typeof name === "string" ? JSON.stringify(name.slice(0, 80)) : typeof name;
  if (typeof name !== "string" || !/^[A-Za-z]\w{0,63}$/.test(name))
    refuse("name", `is ${shown}, which cannot name a WGSL function. Use a letter, then up to 63 letters, digits or _.`);
  if (RESERVED.includes(name)) refuse("name", `is ${shown}, a word that WGSL reserves. Choose another.`);
}

/** Its own name, and those that it looks up outside itself. Its locals and members would only hide another's. */
function globalNamesOf({ name, tokens }: Declaration): string[] {
  const isLocal = (at: number): boolean =>
    ["let", "var"].includes(tokens[at - 1]?.text) || tokens[at + 1]?.text === ":";
  const locals = namesIn(tokens.filter((_, at) => isLocal(at)));
  return [name, ...[...namesIn(tokens)].filter((word) => !locals.has(word))];
}

/**
 * Writes the declarations with `entry` called `name`, and with `name` as a prefix of all the others.
 *
 * @param outside The spelling of names that the code uses and does not declare.
 * @param beside The declarations that will stand in the same shader.
 */
export function prefixed(
  declarations: Declaration[],
  entry: string,
  name: string,
  outside: ReadonlyMap<string, string>,
  beside: Declaration[],
): string {
  const newNames = new Map(declarations.map((each) => [each.name, `${name}_${each.name}`])).set(entry, name);
  const tokens = declarations.flatMap((each) => each.tokens);
  const kept = [...namesIn(tokens)].filter((word) => !newNames.has(word)).map((word) => outside.get(word) ?? word);
  const taken = new Set([...kept, ...beside.flatMap(globalNamesOf)]);
  if ([...newNames.values()].some((newName) => taken.has(newName)))
    refuse("name", `is "${name}", which the function's own code needs for something else. Choose another.`);
  return `${textOf(tokens, (word) => newNames.get(word) ?? outside.get(word))}\n`;
}
