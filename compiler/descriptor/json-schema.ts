/** Apart from the schemas, so that a bundle which only plans leaves the converter out. */
import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { pipelineSchema } from "./pipeline-schema.ts";
import { descriptorSchema } from "./schema.ts";

export const plainJsonSchema = (): JsonSchema => toJsonSchema(descriptorSchema);

/** The JSON Schema of any descriptor, for editors and for other languages. */
export const descriptorJsonSchema = (): JsonSchema => ({
  title: "fftgen descriptor",
  type: "object",
  ...toJsonSchema(v.variant("op", [descriptorSchema, pipelineSchema])),
});
