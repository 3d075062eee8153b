/** Checks a plain op's descriptor against the schema. */
import * as v from "valibot";
import { LIMITS } from "./limits.ts";
import { clip, isRecord, parseWith, type Wording } from "./options.ts";
import { refuse, refuseSize } from "./refuse.ts";
import { descriptorSchema, OPS, type ValidDescriptor } from "./schema.ts";

const ALL_OPS = [...OPS, "pipeline"] as const;

/** Lists every op in the message about an unknown one. */
const anyOpSchema = v.strictObject({ ...descriptorSchema.entries, op: v.picklist(ALL_OPS) });

const WORDING: Wording = {
  name: "descriptor",
  member: "a field of a descriptor",
  required: {
    op: `one of ${ALL_OPS.join(", ")}`,
    shape: "the input's shape, such as [1024] or [null, 256, 256]",
    source: 'the text, such as "y = abs(rfft(x))"',
    inputs: "each input by name, such as { x: { shape: [1024] } }",
    outputs: "each output by name, such as { y: {} }",
    format: 'a texture format, such as "rgba32float"',
  },
  typedArrayAdvice: "only a window or a filterbank's row may be a typed array. Use Array.from().",
};

const isTypedArray = (value: unknown): value is ArrayBufferView & ArrayLike<unknown> =>
  ArrayBuffer.isView(value) && "length" in value;

/** Refuses a huge list quickly. The validator would copy all of it before checking its length. */
export function refuseBulk(descriptor: unknown): void {
  let budget = 2 * LIMITS.filterbankWeights;
  const visit = (value: unknown, keys: string[]): void => {
    if (typeof value !== "object" || value === null || keys.length > 4) return;
    if (!Array.isArray(value) && !isTypedArray(value)) {
      for (const [key, child] of Object.entries(value)) visit(child, [...keys, key]);
      return;
    }
    budget -= value.length;
    if (budget < 0) {
      const limits = `${LIMITS.window} for a window and ${LIMITS.filterbankWeights} for a filterbank`;
      refuseSize(
        clip(keys.filter(Boolean).join(".")) || "descriptor",
        `holds too many values. The limit is ${limits}.`,
      );
    }
    if (isTypedArray(value)) return;
    for (const child of value) if (typeof child === "object") visit(child, [...keys, ""]);
  };
  visit(descriptor, []);
}

const plainList = (value: unknown): unknown => (isTypedArray(value) ? Array.from(value) : value);

/** A copy of `holder` whose field `key` has plain lists in place of typed arrays, one level deep. */
function withPlainLists(holder: unknown, key: string): unknown {
  if (!isRecord(holder) || holder[key] === undefined) return holder;
  const value = holder[key];
  return { ...holder, [key]: Array.isArray(value) ? value.map(plainList) : plainList(value) };
}

function withPlainWeights(descriptor: unknown): unknown {
  if (!isRecord(descriptor)) return descriptor;
  const input = withPlainLists(descriptor.input, "window");
  const output = withPlainLists(descriptor.output, "filterbank");
  return withPlainLists({ ...descriptor, input, output }, "window");
}

/** A copy, with its fields in the schema's order and none `undefined`. */
export function validCopy<Valid>(schema: v.GenericSchema, descriptor: unknown): Valid {
  const copy = JSON.parse(JSON.stringify(parseWith(schema, descriptor, WORDING)));
  if (copy.accuracy && copy.precision !== "f64") refuse("accuracy", 'needs `precision` "f64". Set that, or remove it.');
  return copy;
}

export const givenFields = (holder: unknown): [string, unknown][] =>
  isRecord(holder) ? Object.entries(holder).filter(([, value]) => value !== undefined) : [];

function refusePipelineFields(plain: unknown): void {
  if (isRecord(plain) && plain.op === "pipeline")
    refuse("op", 'is "pipeline", but only a single transform can be used here.');
  const [field] = givenFields(plain).find(([key]) => ["source", "inputs", "outputs"].includes(key)) ?? [];
  if (field === undefined) return;
  const otherwise = field === "source" ? "remove it" : `write \`${field.slice(0, -1)}\``;
  refuse(field, `applies only to a pipeline. Set \`op\` to "pipeline", or ${otherwise}.`);
}

/** For a plain op. */
export function parse(descriptor: unknown): ValidDescriptor {
  refusePipelineFields(descriptor);
  refuseBulk(descriptor);
  return validCopy(anyOpSchema, withPlainWeights(descriptor));
}
