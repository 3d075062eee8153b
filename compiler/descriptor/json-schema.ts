/** Apart from the schema, so that a bundle which only plans leaves the converter out. */
import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import { descriptorSchema } from "./schema.ts";

/** The descriptor's JSON Schema, for editors and for other languages. */
export const descriptorJsonSchema = (): JsonSchema => ({
  title: "fftgen descriptor",
  ...toJsonSchema(descriptorSchema),
});
