/** Turns the fields of a schema into flags, and their text back into values. */
import type { JsonSchema } from "@valibot/to-json-schema";
import { type Flag, flagName, switchFlag, textFlag } from "./flag.ts";

export interface Field {
  /** The name of its flag. */
  name: string;
  path: string[];
  schema: JsonSchema;
}

/** Lists whose flag may be repeated. A second `--shape` is more likely meant to replace the first than to extend it. */
const REPEATABLE = ["axes", "s", "target", "gpu"];

export function fieldsOf(schema: JsonSchema, path: string[] = []): Field[] {
  if (!schema.properties) return [{ name: flagName(path.join(".")), path, schema }];
  return Object.entries(schema.properties).flatMap(([key, child]) => fieldsOf(child as JsonSchema, [...path, key]));
}

/** A field's flag gives a boolean or text. The field's own schema checks the value later. */
export function flagOf({ name, schema }: Field): Flag {
  const { type, description, enum: choices } = schema;
  const describe = [description, choices && `(${choices.join(", ")})`].filter(Boolean).join(" ");
  if (type === "boolean") return switchFlag(describe);
  return { ...textFlag(describe), kind: REPEATABLE.includes(name) ? "list" : undefined };
}

/** A word that is not a number stays text, for the schema to accept or to quote in its error. */
function scalar(text: string): unknown {
  const word = text.trim();
  if (/^(null|None)$/.test(word)) return null;
  return /^[-+]?\.?\d/.test(word) && !Number.isNaN(Number(word)) ? Number(word) : word;
}

/** A list is `8,8`, `8x8`, `[8, 8]` or Python's `(8, 8)`. */
export const listValue = (text: string): unknown[] =>
  text
    .replace(/^\s*[[(]|,?\s*[\])]\s*$/g, "")
    .split(/,|(?<=\d|null)x(?=\d)/)
    .map(scalar);

export function flagValue({ schema }: Field, text: string): unknown {
  if (schema.type === "string") return text;
  if (schema.type !== "array" && !schema.anyOf) return scalar(text);
  const items = listValue(text);
  return schema.anyOf && items.length === 1 && typeof items[0] === "string" ? items[0] : items;
}
