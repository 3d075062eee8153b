/** Checks a pipeline's descriptor: its names, its schema, and that it has no field of a plain op. */
import { LIMITS } from "./limits.ts";
import { clip, isRecord } from "./options.ts";
import { givenFields, parse, refuseBulk, validCopy } from "./parse.ts";
import { isPipeline, pipelineSchema, pipelineSchemaFor, type ValidPipeline } from "./pipeline-schema.ts";
import { refuse, refuseSize } from "./refuse.ts";
import { descriptorSchema, type ValidDescriptor } from "./schema.ts";

const KEYWORDS = `False None True and as assert async await break class continue def del elif else except finally for
  from global if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/);

/** Refuses a name that the source could not use. `field` is what holds it. */
export function checkName(field: string, name: string): void {
  const shown = JSON.stringify(clip(name));
  if (name.length > LIMITS.nameCharacters) {
    refuseSize(field, `has the name ${shown}, longer than the limit of ${LIMITS.nameCharacters}. Shorten it.`);
  }
  if (!/^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(name)) {
    refuse(
      field,
      `has the name ${shown}, which is no Python identifier. Use letters, digits and _, and no digit first.`,
    );
  }
  const normal = name.normalize("NFKC");
  if (normal !== name) refuse(field, `has the name ${shown}, which Python reads as "${normal}". Write it so.`);
  if (KEYWORDS.includes(name)) refuse(field, `has the name ${shown}, a Python keyword. Rename it, say to ${name}_.`);
  if (name === "__proto__") refuse(field, `has the name ${shown}, which JavaScript reserves. Rename it.`);
}

const EXAMPLES = { inputs: "{ x: { shape: [1024] } }", outputs: "{ y: {} }" };

/** The checked names of a descriptor's inputs or outputs. */
function namesIn(descriptor: unknown, field: keyof typeof EXAMPLES): string[] {
  const arrays = isRecord(descriptor) ? descriptor[field] : undefined;
  if (arrays === undefined) return [];
  if (!isRecord(arrays)) refuse(field, `must be an object with a field for each name, such as ${EXAMPLES[field]}.`);
  const names = Object.keys(arrays);
  if (names.length === 0 && field === "outputs")
    refuse(field, `is empty. Name a variable of the source, as in ${EXAMPLES[field]}.`);
  if (names.length > LIMITS.namedArrays) {
    refuseSize(
      field,
      `has ${names.length} names, above the limit of ${LIMITS.namedArrays}. Stack some into one array.`,
    );
  }
  for (const name of names) {
    checkName(field, name);
    if (!isRecord(arrays[name])) refuse(`${field}.${name}`, `must be an object, as in ${EXAMPLES[field]}.`);
  }
  return names;
}

const IN_THE_SOURCE = "Write the arithmetic in `source`.";

/** What a pipeline has in place of a plain op's field. The others are arguments of functions in the source. */
const INSTEAD: Record<string, string> = {
  shape: "Give each of `inputs` its shape.",
  complex: "Set it on each of `inputs` that is complex.",
  input: "Give the layout on each of `inputs`.",
  output: "Give the layout on each of `outputs`.",
  inPlace: "Give an output the name of an input, and bind one buffer to both.",
  kernelShape: "Make the kernel one of `inputs`, with `constant: true`.",
  load: IN_THE_SOURCE,
  product: IN_THE_SOURCE,
  store: IN_THE_SOURCE,
};

type Advice = Record<string, (name: string) => string>;

const ARRAY_ADVICE: Record<keyof typeof EXAMPLES, Advice> = {
  inputs: {
    shift: (name) => `Write ifftshift(${name}, axes=...) in \`source\`.`,
    window: (name) => `Write ${name} * get_window(...) in \`source\`.`,
    real: () => "An input is real unless it has `complex: true`.",
    generated: () => "Make the array in `source`, with arange or zeros.",
  },
  outputs: {
    shift: (name) => `Write ${name} = fftshift(${name}, axes=...) in \`source\`.`,
    value: (name) => `Write abs(${name}), abs(${name}) ** 2, 20 * log10(abs(${name})) or angle(${name}) in \`source\`.`,
    filterbank: (name) => `Write ${name} @ bank.T in \`source\`, with bank a constant input.`,
    shape: () => "An output has the shape that `source` gives it.",
    complex: () => "An output has the type that `source` gives it.",
  },
};

/** Refuses a plain op's fields in a pipeline, with what to write instead. */
function refusePlainFields(pipeline: unknown): void {
  for (const [field, value] of givenFields(pipeline)) {
    if (Object.hasOwn(descriptorSchema.entries, field) && !Object.hasOwn(pipelineSchema.entries, field)) {
      refuse(field, `does not apply to a pipeline. ${INSTEAD[field] ?? "Pass it to the function in `source`."}`);
    }
    if (field !== "inputs" && field !== "outputs") continue;
    for (const [name, array] of givenFields(value)) {
      const [foreign] = givenFields(array).find(([key]) => Object.hasOwn(ARRAY_ADVICE[field], key)) ?? [];
      if (foreign === undefined) continue;
      refuse(`${field}.${name}.${foreign}`, `does not apply to a pipeline. ${ARRAY_ADVICE[field][foreign](name)}`);
    }
  }
}

/** Checks all but the source's text, so it needs no parser. */
export function parsePipeline(descriptor: unknown): ValidPipeline {
  const [inputs, outputs] = [namesIn(descriptor, "inputs"), namesIn(descriptor, "outputs")];
  refusePlainFields(descriptor);
  refuseBulk(descriptor);
  return validCopy(pipelineSchemaFor(inputs, outputs), descriptor);
}

export const parseAny = (descriptor: unknown): ValidDescriptor | ValidPipeline =>
  isPipeline(descriptor) ? parsePipeline(descriptor) : parse(descriptor);
