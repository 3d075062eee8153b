/** Turns the fields of a schema into flags, and their text back into values. */
import type { JsonSchema } from "@valibot/to-json-schema";
import type { Options } from "yargs";

export interface Flag {
  /** `input.window` is `input-window`, and `kernelShape` is `kernel-shape`. */
  name: string;
  path: string[];
  schema: JsonSchema;
}

export type Arguments = Record<string, unknown>;

export const flagName = (field: string): string =>
  field.replaceAll(".", "-").replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

export function flagsOf(schema: JsonSchema, path: string[] = []): Flag[] {
  if (!schema.properties) return [{ name: flagName(path.join(".")), path, schema }];
  return Object.entries(schema.properties).flatMap(([key, child]) => flagsOf(child as JsonSchema, [...path, key]));
}

export function optionsOf(flags: readonly Flag[], group: (flag: Flag) => string): Record<string, Options> {
  const option = (flag: Flag): Options => {
    const { type, description, enum: choices } = flag.schema;
    const describe = [description, choices && `(${choices.join(", ")})`].filter(Boolean).join(" ");
    return { describe, group: group(flag), ...(type === "boolean" ? { type } : { type: "string", nargs: 1 }) };
  };
  return Object.fromEntries(flags.map((flag) => [flag.name, option(flag)]));
}

/** What is no number stays text, for the schema to accept or to name in its complaint. */
function scalar(text: string): unknown {
  const word = text.trim();
  if (/^(null|None)$/.test(word)) return null;
  return /^[-+]?\.?\d/.test(word) && !Number.isNaN(Number(word)) ? Number(word) : word;
}

/** A list is `8,8`, `8x8`, `[8, 8]` or Python's `(8, 8)`. */
export function flagValue({ schema }: Flag, text: string): unknown {
  if (schema.type === "string") return text;
  if (schema.type !== "array" && !schema.anyOf) return scalar(text);
  const items = text
    .replace(/^\s*[[(]|,?\s*[\])]\s*$/g, "")
    .split(/,|(?<=\d|null)x(?=\d)/)
    .map(scalar);
  return schema.anyOf && items.length === 1 && typeof items[0] === "string" ? items[0] : items;
}
