/** Prints a program as JavaScript, with its WGSL in template literals that a person can read. */
import type { Program } from "../../../../runtime/program.ts";

export interface ProgramSource {
  /** Each distinct piece of WGSL, once. */
  constants: { name: string; initializer: string }[];
  expression: string;
}

const LINE_WIDTH = 110;
const CONSTANT_NAMES: Record<string, string> = { code: "shader", prelude: "prelude", selfTest: "selfTest" };

export const propertyKey = (key: string): string => (/^[a-z]\w*$/i.test(key) ? key : JSON.stringify(key));

/** A parser would turn a raw carriage return into a newline, and a file cannot hold a lone surrogate. */
function templateLiteral(text: string): string {
  const escaped = text
    .replace(/[\\`]|\$(?=\{)/g, "\\$&")
    .replace(/(?![\n\t])[\p{C}\p{Zl}\p{Zp}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
  return `\`${escaped}\``;
}

function bracketed(open: string, items: string[], close: string, indent: string, perLine: number): string {
  const flat = open + items.join(", ") + close;
  if (indent.length + flat.length <= LINE_WIDTH && !flat.includes("\n")) return flat;
  let lines = "";
  for (let at = 0; at < items.length; at += perLine)
    lines += `${indent}  ${items.slice(at, at + perLine).join(", ")},\n`;
  return `${open.trim()}\n${lines}${indent}${close.trim()}`;
}

export function programSource(program: Program): ProgramSource {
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
  const constants = [...names].map(([text, name]) => ({ name, initializer: `/* wgsl */ ${templateLiteral(text)}` }));
  return { constants, expression };
}
