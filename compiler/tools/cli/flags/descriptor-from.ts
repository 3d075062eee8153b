/** Reads the descriptor that a command's flags spell. */

import { dirname } from "node:path";
import { DescriptorError } from "../../../../runtime/errors.ts";
import { LIMITS } from "../../../descriptor/limits.ts";
import { isRecord } from "../../../descriptor/options.ts";
import { productOf } from "../../../math/number-theory.ts";
import { openArray } from "../../files/arrays/open-array.ts";
import { readRows } from "../../files/arrays/stored-array.ts";
import { withHookFiles } from "../../files/hook-files.ts";
import { readText } from "../../files/input-file.ts";
import { parseJson } from "../../files/json.ts";
import { DESCRIPTOR_FIELDS } from "./descriptor-flags.ts";
import { type Field, flagValue } from "./schema-flags.ts";

type Fields = Record<string, unknown>;

export const describesTransform = (args: Fields): boolean =>
  args.descriptor !== undefined || DESCRIPTOR_FIELDS.some(({ name }) => args[name] !== undefined);

function weightsIn(path: string): number[] | number[][] {
  using array = openArray(path);
  const { shape } = array;
  if (
    array.complex ||
    ![1, 2].includes(shape.length) ||
    Math.max(productOf(shape), ...shape) > LIMITS.filterbankWeights
  ) {
    throw array.file.error(`must hold a real vector or matrix of at most ${LIMITS.filterbankWeights} weights.`);
  }
  const values = new Float64Array(productOf(shape));
  readRows(array, 0, 0, values);
  if (shape.length === 1) return [...values];
  return Array.from({ length: shape[0] }, (_, row) => [...values.subarray(row * shape[1], (row + 1) * shape[1])]);
}

function fieldValue(field: Field, given: unknown): unknown {
  if (typeof given !== "string" || field.schema.type === "string") return given;
  if (/\.npy$/i.test(given)) return weightsIn(given);
  if (/\.jsonc?$/i.test(given)) return parseJson(readText(given), given);
  return /^\s*\[\s*["[]/.test(given) ? parseJson(given, `--${field.name}`) : flagValue(field, given);
}

function wholeDescriptor(given: string): Fields {
  const inline = /^\s*[{[]/.test(given);
  const parsed = inline
    ? parseJson(given, "--descriptor")
    : withHookFiles(parseJson(readText(given), given), dirname(given));
  if (isRecord(parsed)) return parsed;
  throw new DescriptorError('--descriptor must be an object, such as {"op": "fft", "shape": [1024]}.');
}

function withField(descriptor: unknown, [key, ...rest]: string[], value: unknown): Fields {
  // A malformed `input` or `output` stays as it is, for the schema to refuse.
  if (descriptor !== undefined && !isRecord(descriptor)) return descriptor as Fields;
  const fields = { ...descriptor };
  return { ...fields, [key]: rest.length > 0 ? withField(fields[key], rest, value) : value };
}

/** The result is not yet validated. */
export function descriptorFrom(args: Fields): Fields {
  let descriptor = typeof args.descriptor === "string" ? wholeDescriptor(args.descriptor) : {};
  for (const field of DESCRIPTOR_FIELDS) {
    if (args[field.name] !== undefined)
      descriptor = withField(descriptor, field.path, fieldValue(field, args[field.name]));
  }
  return withHookFiles(descriptor, ".") as Fields;
}
