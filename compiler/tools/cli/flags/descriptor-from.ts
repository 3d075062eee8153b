/** Reads the descriptor that a command's flags spell. */

import { dirname, isAbsolute, join } from "node:path";
import { DescriptorError } from "../../../../runtime/errors.ts";
import { LIMITS } from "../../../descriptor/limits.ts";
import { isRecord } from "../../../descriptor/options.ts";
import { productOf } from "../../../math/number-theory.ts";
import { readRows } from "../../files/arrays/stored-array.ts";
import { openNpy } from "../../files/formats/npy.ts";
import { OpenFiles } from "../../files/open-files.ts";
import { isSourcePath, withHookFiles } from "../../files/text/hook-files.ts";
import { parseJson } from "../../files/text/json.ts";
import { readText } from "../../files/text/read-text.ts";
import { DESCRIPTOR_FIELDS, PIPELINE_FLAGS } from "./descriptor-flags.ts";
import { pipelineFieldsFrom } from "./pipeline-flags.ts";
import { type Field, flagValue } from "./schema-flags.ts";

type Fields = Record<string, unknown>;

export const describesTransform = (args: Fields): boolean =>
  ["descriptor", ...Object.keys(PIPELINE_FLAGS), ...DESCRIPTOR_FIELDS.map(({ name }) => name)].some(
    (name) => args[name] !== undefined,
  );

function weightsIn(path: string): number[] | number[][] {
  using files = new OpenFiles();
  const array = openNpy(files.open(path));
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

/** A descriptor that is not yet validated, with the text of the files that it names. */
export interface GivenDescriptor {
  fields: Fields;
  /** The file that a pipeline's source came from, for messages. */
  sourcePath?: string;
}

function withFiles(fields: Fields, folder: string): GivenDescriptor {
  const { source } = fields;
  const sourcePath = isSourcePath(source) ? (isAbsolute(source) ? source : join(folder, source)) : undefined;
  return { fields: withHookFiles(fields, folder) as Fields, sourcePath };
}

function wholeDescriptor(given: string): GivenDescriptor {
  const inline = /^\s*[{[]/.test(given);
  const parsed = inline ? parseJson(given, "--descriptor") : parseJson(readText(given), given);
  if (isRecord(parsed)) return withFiles(parsed, inline ? "." : dirname(given));
  throw new DescriptorError('--descriptor must be an object, such as {"op": "fft", "shape": [1024]}.');
}

function withField(descriptor: unknown, [key, ...rest]: string[], value: unknown): Fields {
  // A malformed `input` or `output` stays as it is, for the schema to refuse.
  if (descriptor !== undefined && !isRecord(descriptor)) return descriptor as Fields;
  const fields = { ...descriptor };
  return { ...fields, [key]: rest.length > 0 ? withField(fields[key], rest, value) : value };
}

/** The flags override the fields of `--descriptor`, or of `base`. */
export function descriptorFrom(args: Fields, base: Fields = {}): GivenDescriptor {
  const whole = typeof args.descriptor === "string" ? wholeDescriptor(args.descriptor) : { fields: base };
  let fields = { ...whole.fields, ...pipelineFieldsFrom(args) };
  for (const field of DESCRIPTOR_FIELDS) {
    if (args[field.name] !== undefined) fields = withField(fields, field.path, fieldValue(field, args[field.name]));
  }
  const given = withFiles(fields, ".");
  return args.source === undefined ? { ...given, sourcePath: whole.sourcePath } : given;
}
