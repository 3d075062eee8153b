import { type JsonSchema, toJsonSchema } from "@valibot/to-json-schema";
import { descriptorJsonSchema } from "../../descriptor/json-schema.ts";
import { configSchema } from "./settings.ts";

/** By file name. */
export function jsonSchemas(): Record<string, JsonSchema> {
  const descriptor = descriptorJsonSchema();
  const config = toJsonSchema(configSchema);
  const transforms: JsonSchema = { type: "object", additionalProperties: { ...descriptor, $schema: undefined } };
  return {
    "descriptor.schema.json": descriptor,
    "config.schema.json": { title: "fftgen config", ...config, properties: { ...config.properties, transforms } },
  };
}
