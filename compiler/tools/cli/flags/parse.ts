/** Reads a command's words. Each word ends up in a checked value or in an error: none is dropped or overridden. */
import { parseArgs } from "node:util";
import * as v from "valibot";
import { clip, parseWith } from "../../../descriptor/options.ts";
import { nearestChoice } from "../../../descriptor/refuse.ts";
import { type Arguments, type Syntax, UsageError } from "../command.ts";
import { type Flag, type Flags, flagName, isBooleanWord, JOINERS } from "./flag.ts";

type Token = NonNullable<ReturnType<typeof parseArgs>["tokens"]>[number];
type FlagToken = Extract<Token, { kind: "option" }>;

/** A flag may also be spelt as the descriptor's field: `--input.window`, `--kernelShape`. */
const canonical = (word: string): string => word.replace(/^--[a-z][\w.-]*/, flagName);

/** Not in strict mode, which would refuse a value such as the `-1` of `--axes -1`. */
function tokensOf(words: string[], flags: Flags): Token[] {
  const takeValues = Object.keys(flags).filter((name) => flags[name].kind !== "switch");
  const options = Object.fromEntries(takeValues.map((name) => [name, { type: "string" as const }]));
  return parseArgs({ args: words.map(canonical), options, strict: false, tokens: true }).tokens;
}

/** The flag that a token sets and its text, and whether the word after it was that text. */
function readFlag(
  token: FlagToken,
  next: Token | undefined,
  flags: Flags,
): { name: string; text: string; tookNext?: true } {
  const { name, rawName, value, inlineValue } = token;
  if (!Object.hasOwn(flags, name)) {
    const negated = name.replace(/^no-/, "");
    if (flags[negated]?.kind === "switch") {
      if (value !== undefined) throw new UsageError(`${rawName} takes no value.`);
      return { name: negated, text: "false" };
    }
    const guess = nearestChoice(name, Object.keys(flags));
    throw new UsageError(`There is no flag ${clip(rawName)}.${guess ? ` Did you mean --${guess}?` : ""}`);
  }
  if (flags[name].kind !== "switch") {
    const tookAnotherFlag = !inlineValue && value?.startsWith("--");
    if (value === undefined || tookAnotherFlag) throw new UsageError(`${rawName} needs a value.`);
    return { name, text: value };
  }
  if (value === undefined && next?.kind === "positional" && isBooleanWord(next.value))
    return { name, text: next.value, tookNext: true };
  return { name, text: value ?? "true" };
}

function textsOf(words: string[], { positionals = {}, flags }: Syntax): Map<string, string> {
  const texts = new Map<string, string>();
  const openPositions = Object.keys(positionals);
  const tokens = tokensOf(words, flags);
  const add = (name: string, { kind }: Flag, text: string): void => {
    const earlier = texts.get(name);
    const joiner = kind === "list" || kind === "several" ? JOINERS[kind] : undefined;
    if (earlier !== undefined && earlier !== text && joiner === undefined)
      throw new UsageError(`--${name} is given twice, as ${clip(earlier)} and as ${clip(text)}. Keep one.`);
    texts.set(name, earlier !== undefined && joiner !== undefined ? earlier + joiner + text : text);
  };
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (token.kind === "positional") {
      const [name] = openPositions;
      if (name === undefined) throw new UsageError(`"${clip(token.value)}" is one argument too many.`);
      if (positionals[name].kind !== "several") openPositions.shift();
      add(name, positionals[name], token.value);
    } else if (token.kind === "option") {
      const { name, text, tookNext } = readFlag(token, tokens[at + 1], flags);
      if (tookNext) at++;
      add(name, flags[name], text);
    }
  }
  return texts;
}

export function parseWords<Given extends Syntax>(words: string[], syntax: Given): Arguments<Given> {
  const texts = textsOf(words, syntax);
  const all = Object.entries({ ...syntax.positionals, ...syntax.flags });
  const values = all.map(([name, { schema }]) => {
    // As the user would type it, for the schema's messages.
    const shown = name in syntax.flags ? `--${name}` : `<${name}>`;
    const wording = { name: shown, member: "a flag" };
    return [name, parseWith(v.strictObject({ [shown]: schema }), { [shown]: texts.get(name) }, wording)[shown]];
  });
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}
