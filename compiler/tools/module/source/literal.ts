/** Prints a program as JavaScript, with its WGSL and source in template literals that a person can read. */
import type { Program } from "../../../../runtime/program.ts";
import { packWeights } from "./pack-weights.ts";

export interface ProgramSource {
  /** Each distinct piece of WGSL and each large table, once. */
  constants: { name: string; initializer: string }[];
  expression: string;
  /** Where the program serves the CPU: the same without its shaders, which a bundler can then drop. */
  cpuExpression?: string;
  /** What the constants call from the runtime. */
  imports: string[];
}

const LINE_WIDTH = 110;
const CONSTANT_NAMES: Record<string, string> = {
  code: "shader",
  prelude: "prelude",
  selfTest: "selfTest",
  source: "source",
};

export function propertyKey(key: string): string {
  // Even in quotes, this key would set the prototype.
  if (key === "__proto__") return `["${key}"]`;
  return /^[a-z]\w*$/i.test(key) ? key : JSON.stringify(key);
}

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

/** `qualifier` goes before the names of the runtime's exports. */
export function programSource(program: Program, qualifier = ""): ProgramSource {
  const namesByInitializer = new Map<string, string>();
  const counts: Record<string, number> = {};
  function constant(initializer: string, stem: string): string {
    if (!namesByInitializer.has(initializer)) {
      counts[stem] = (counts[stem] ?? 0) + 1;
      namesByInitializer.set(initializer, `${stem}${counts[stem]}`);
    }
    return namesByInitializer.get(initializer) as string;
  }
  const packed = packWeights(program);
  if (packed) {
    const { bytes, bytesPerNumber } = packed;
    const stored = program.cpu ? `${qualifier}bytesOfHex("${bytes.toString("hex")}")` : `"${bytes.toString("base64")}"`;
    namesByInitializer.set(`${qualifier}unpackNumbers(${stored}, ${bytesPerNumber})`, "weights");
  }

  function print(value: unknown, key: string, indent: string): string {
    if (typeof value === "string" && value.includes("\n")) {
      const language = key === "source" ? "python" : "wgsl";
      return constant(`/* ${language} */ ${templateLiteral(value)}`, CONSTANT_NAMES[key] ?? "hook");
    }
    if (key === "module" && value === program.cpu?.module) return constant(`"${value}"`, "webAssembly");
    const slices = packed?.slices.get(value);
    // Variants repeat a table, but the descriptor has each list once.
    if (slices && key === "values") return constant(`weights(${print(slices, "", "")})`, "table");
    if (slices) return `weights(${print(slices, "", indent)})`;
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
  const cpuExpression = program.cpu && print({ ...program, variants: [], doubles: undefined }, "", "");
  const constants = [...namesByInitializer].map(([initializer, name]) => ({ name, initializer }));
  return {
    constants,
    expression,
    cpuExpression,
    imports: packed ? ["unpackNumbers", ...(program.cpu ? ["bytesOfHex"] : [])] : [],
  };
}
