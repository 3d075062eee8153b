/** The descriptor as flags, derived from its schema. */
import type { Argv } from "yargs";
import { descriptorJsonSchema } from "../../../descriptor/json-schema.ts";
import { type Flag, flagsOf, optionsOf } from "./schema-flags.ts";

export const DESCRIPTOR_FLAGS: readonly Flag[] = flagsOf(descriptorJsonSchema());

const GROUPS: [RegExp, string][] = [
  [/^(input|output)-(strides|offset|planar|pairs|texture|generated)|^in-place/, "Layout in GPU memory:"],
  [/^(input|output)-/, "Fused steps:"],
  [/^(load|product|store)$/, "Hooks (WGSL, or the path of a .wgsl file):"],
  [/^(kernel-shape|mode|complex|frames?|hop|window|center)$/, "Convolution and STFT:"],
];

export const isLayoutFlag = ({ name }: Flag): boolean => GROUPS[0][0].test(name);

export function withDescriptor(yargs: Argv, flags = DESCRIPTOR_FLAGS): Argv {
  const group = ({ name }: Flag): string => GROUPS.find(([pattern]) => pattern.test(name))?.[1] ?? "Transform:";
  const describe = "The whole descriptor, as JSON or the path of a JSON file. Flags override its fields.";
  return yargs
    .option("descriptor", { type: "string", nargs: 1, group: "Transform:", describe })
    .options(optionsOf(flags, group))
    .epilogue("A list is written 8,8 or null,1024. A window or a filterbank may be the path of a .npy or .json file.");
}
