/** The names of a generated WGSL function. */
import { refuse } from "../../descriptor/refuse.ts";
import { declarationsOf, tokensOf } from "../tokens.ts";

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

/**
 * Calls the function `entry` by `name`, and puts that before every other name which `code` declares. `beside` is WGSL
 * that will stand in the same shader.
 */
export function prefixed(code: string, entry: string, name: string, beside: string): string {
  const newNames = new Map(declarationsOf(code).map((each) => [each.name, `${name}_${each.name}`])).set(entry, name);
  const inUse = tokensOf(code + beside).some(({ text, scoped }) => scoped && text === name);
  if (inUse && (!newNames.has(name) || declarationsOf(beside).some((each) => each.name === name)))
    refuse("name", `is "${name}", which the function's own code needs for something else. Choose another.`);
  return code.replace(/\/\/.*|(?<![.\w])\w+/g, (word) => newNames.get(word) ?? word);
}
