/** Reads the descriptor that a command's flags spell. */

import { dirname } from "node:path";
import { DescriptorError } from "../../../../runtime/errors.ts";
import { LIMITS } from "../../../descriptor/limits.ts";
import { productOf } from "../../../math/number-theory.ts";
import { openArray } from "../../files/arrays/open-array.ts";
import { readRows } from "../../files/arrays/stored-array.ts";
import { withHookFiles } from "../../files/hook-files.ts";
import { readText } from "../../files/input-file.ts";
import { parseJson } from "../../files/json.ts";
import { DESCRIPTOR_FLAGS } from "./descriptor-flags.ts";
import { type Arguments, type Flag, flagValue } from "./schema-flags.ts";

/** Not yet validated. */
export type Draft = Record<string, unknown>;

export const describesTransform = (args: Arguments): boolean =>
  args.descriptor !== undefined || DESCRIPTOR_FLAGS.some(({ name }) => args[name] !== undefined);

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

function fieldValue(flag: Flag, given: unknown): unknown {
  if (typeof given !== "string" || flag.schema.type === "string") return given;
  if (given.endsWith(".npy")) return weightsIn(given);
  if (given.endsWith(".json")) return parseJson(readText(given), given);
  return /^\s*\[\s*["[]/.test(given) ? parseJson(given, `--${flag.name}`) : flagValue(flag, given);
}

function wholeDescriptor(given: string): Draft {
  const inline = /^\s*[{[]/.test(given);
  const parsed = inline
    ? parseJson(given, "--descriptor")
    : withHookFiles(parseJson(readText(given), given), dirname(given));
  if (typeof parsed === "object" && parsed !== null && !Array.isArray(parsed)) return parsed as Draft;
  throw new DescriptorError('--descriptor must be an object, such as {"op": "fft", "shape": [1024]}.');
}

function withField(draft: unknown, [key, ...rest]: string[], value: unknown): Draft {
  const fields = { ...(draft as Draft) };
  return { ...fields, [key]: rest.length > 0 ? withField(fields[key], rest, value) : value };
}

export function descriptorFrom(args: Arguments): Draft {
  let draft = typeof args.descriptor === "string" ? wholeDescriptor(args.descriptor) : {};
  for (const flag of DESCRIPTOR_FLAGS) {
    if (args[flag.name] !== undefined) draft = withField(draft, flag.path, fieldValue(flag, args[flag.name]));
  }
  return withHookFiles(draft, ".") as Draft;
}
