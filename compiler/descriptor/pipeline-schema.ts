/** A pipeline's descriptor: the validator, the TypeScript type and the JSON Schema all come from here. */
import * as v from "valibot";
import { LIMITS } from "./limits.ts";
import { isRecord } from "./options.ts";
import { count, type Descriptor, descriptorSchema, type Frozen, field, layout } from "./schema.ts";

/** Only the source knows which axes a shift would move, so a pipeline says it there. */
const { shift: _, ...storage } = layout;

const input = v.strictObject({
  shape: v.pipe(
    v.array(v.nullable(count)),
    v.maxLength(LIMITS.rank),
    v.description("[] is a number. A leading null is the batch, and another null is a time axis."),
  ),
  complex: field(v.boolean(), "The values are complex. Default: real."),
  constant: field(v.boolean(), "Given once, to setConstants, which computes all that depends only on constants."),
  state: field(v.boolean(), "Kept by the plan: zero at first, and then what the source left in this name."),
  ...storage,
});

const output = v.strictObject(storage);

const schemaWith = <Inputs extends v.GenericSchema, Outputs extends v.GenericSchema>(
  inputs: Inputs,
  outputs: Outputs,
) =>
  v.strictObject({
    op: v.pipe(v.literal("pipeline"), v.description("A few lines of NumPy, compiled into fused kernels.")),
    inputs: v.pipe(inputs, v.description("The arrays and numbers that the source reads, by name.")),
    source: v.pipe(
      v.string(),
      v.minLength(1),
      v.description("The text. In a config or on the command line, also the path of a .py file."),
    ),
    outputs: v.pipe(outputs, v.description("The source's variables to store, by name, each with its layout.")),
    precision: descriptorSchema.entries.precision,
    accuracy: descriptorSchema.entries.accuracy,
  });

export const pipelineSchema = schemaWith(v.record(v.string(), input), v.record(v.string(), output));

const eachNamed = (names: string[], schema: v.GenericSchema): v.GenericSchema =>
  v.strictObject(Object.fromEntries(names.map((name) => [name, schema])));

/** Validates in place of `pipelineSchema`, whose records would silently drop a name such as "prototype". */
export const pipelineSchemaFor = (inputs: string[], outputs: string[]): v.GenericSchema =>
  schemaWith(eachNamed(inputs, input), eachNamed(outputs, output));

/** A pipeline's descriptor that has passed the schema. */
export type ValidPipeline = v.InferOutput<typeof pipelineSchema>;

/** A few lines of NumPy, with the arrays that they read and write. */
export type PipelineDescriptor = Frozen<ValidPipeline>;

export type AnyDescriptor = Descriptor | PipelineDescriptor;

/** Looks only at `op`. */
export const isPipeline = (descriptor: unknown): descriptor is PipelineDescriptor =>
  isRecord(descriptor) && descriptor.op === "pipeline";
