/** The descriptor as flags, derived from its schema. */
import { plainJsonSchema } from "../../../descriptor/json-schema.ts";
import { type Flag, inGroup, textFlag } from "./flag.ts";
import { type Field, fieldsOf, flagOf } from "./schema-flags.ts";

export const DESCRIPTOR_FIELDS: readonly Field[] = fieldsOf(plainJsonSchema());

export const DESCRIPTOR_EPILOGUE =
  "A list is written 8,8 or null,1024. A window or a filterbank may be the path of a .npy or .json file.";

const LAYOUT_FLAG = /^(input|output)-(type|strides|offset|planar|pairs|texture|generated)|^in-place/;

const GROUPS: [RegExp, string][] = [
  [LAYOUT_FLAG, "Layout in GPU memory:"],
  [/^(input|output)-/, "Fused steps:"],
  [/^(load|product|store)$/, "Hooks (WGSL, or the path of a .wgsl file):"],
  [/^(kernel-shape|mode|complex|frames?|fft-length|hop|window|center|stream|pad)$/, "Convolution and STFT:"],
];

export const isLayoutField = ({ name }: Field): boolean => LAYOUT_FLAG.test(name);

/** The type leaves out the fields' flags, which `descriptorFrom` reads by their names in the schema. */
export function descriptorFlags(fields = DESCRIPTOR_FIELDS): { descriptor: Flag<string | undefined> } {
  const groupOf = (name: string): string => GROUPS.find(([pattern]) => pattern.test(name))?.[1] ?? "Transform:";
  const whole = textFlag("The whole descriptor, as JSON or the path of a JSON file. Flags override its fields.");
  return {
    descriptor: { ...whole, group: groupOf("descriptor") },
    ...Object.fromEntries(fields.map((field) => [field.name, { ...flagOf(field), group: groupOf(field.name) }])),
  };
}

const listFlag = (describe: string): Flag<string | undefined> => ({ ...textFlag(describe), kind: "list" });

export const SOURCE_FLAG = inGroup("Pipeline:", {
  source: textFlag("A few lines of NumPy, or the path of a .py file."),
});

/** `run` takes its inputs and outputs from its files. */
export const PIPELINE_FLAGS = {
  ...SOURCE_FLAG,
  ...inGroup("Pipeline:", {
    inputs: listFlag(
      "Each as x=null,1024, then any of ,complex ,constant ,state and a type such as ,i16. A number is gain=[].",
    ),
    outputs: listFlag("The variables to store, such as y,peak. Default: the last expression, as `result`."),
  }),
};

/** `generate` takes a whole config instead. */
export const CONFIG_FLAGS = inGroup("From a config:", {
  config: textFlag("Default, with --name: fftgen.config.ts or .json."),
  name: textFlag("Which of its transforms. Default, with --config: the only one."),
});
