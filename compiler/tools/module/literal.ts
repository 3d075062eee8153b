/** Prints a program as JavaScript, with its WGSL in template literals that a person can read. */
import type { Program } from "../../../runtime/program.ts";
import { Shorthand } from "./shorthand.ts";

export interface ProgramSource {
  /** Each distinct piece of WGSL, once. */
  constants: { name: string; initializer: string }[];
  expression: string;
  /** What the constants need from the runtime. */
  helpers: string[];
}

const LINE_WIDTH = 110;
const CONSTANT_NAMES: Record<string, string> = { code: "shader", prelude: "prelude", selfTest: "selfTest" };

export const propertyKey = (key: string): string => (/^[a-z]\w*$/i.test(key) ? key : JSON.stringify(key));

function bracketed(open: string, items: string[], close: string, indent: string, perLine: number): string {
  const flat = open + items.join(", ") + close;
  if (indent.length + flat.length <= LINE_WIDTH && !flat.includes("\n")) return flat;
  let lines = "";
  for (let at = 0; at < items.length; at += perLine)
    lines += `${indent}  ${items.slice(at, at + perLine).join(", ")},\n`;
  return `${open.trim()}\n${lines}${indent}${close.trim()}`;
}

/** `qualifier` goes before the names of the runtime's exports. */
export function programSource(program: Program, qualifier = ""): ProgramSource {
  const names = new Map<string, string>();
  const counts: Record<string, number> = {};
  function constant(text: string, stem: string): string {
    if (!names.has(text)) {
      counts[stem] = (counts[stem] ?? 0) + 1;
      names.set(text, `${stem}${counts[stem]}`);
    }
    return names.get(text) as string;
  }
  function print(value: unknown, key: string, indent: string): string {
    if (typeof value === "string" && value.includes("\n")) return constant(value, CONSTANT_NAMES[key] ?? "hook");
    if (typeof value !== "object" || value === null) return JSON.stringify(value);
    if (Array.isArray(value)) {
      const items = value.map((item) => print(item, key, `${indent}  `));
      return bracketed("[", items, "]", indent, value.every((item) => typeof item === "number") ? 16 : 1);
    }
    const fields = Object.entries(value).filter(([, item]) => item !== undefined);
    const items = fields.map(([name, item]) => `${propertyKey(name)}: ${print(item, name, `${indent}  `)}`);
    return items.length > 0 ? bracketed("{ ", items, " }", indent, 1) : "{}";
  }
  const expression = print(program, "", "");
  const shorthand = new Shorthand(qualifier);
  const constants = [...names].map(([text, name]) => ({ name, initializer: `/* wgsl */ ${shorthand.literal(text)}` }));
  return { constants, expression, helpers: [...shorthand.used].sort() };
}
