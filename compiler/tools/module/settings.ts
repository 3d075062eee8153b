/** The schema of a config. The flags of `generate` and the plugin's options come from it too. */

import * as v from "valibot";
import { DescriptorError } from "../../../runtime/errors.ts";
import { ARITHMETIC_NAMES } from "../../../runtime/program.ts";
import { GPU_NAMES } from "../../descriptor/gpu.ts";
import { parseWith } from "../../descriptor/options.ts";
import type { AnyDescriptor } from "../../descriptor/pipeline-schema.ts";
import { refuse } from "../../descriptor/refuse.ts";
import { TARGET_NAMES, type TargetName } from "../../descriptor/target.ts";
import { ZEROING_CHOICES } from "../../descriptor/zeroing.ts";

export const CONFIG_FORMAT = 1;

const setting = <Schema extends v.GenericSchema>(schema: Schema, meaning: string) =>
  v.optional(v.pipe(schema, v.description(meaning)));
const targetName = v.picklist([...TARGET_NAMES, "cpu"]);
const gpuName = v.picklist(GPU_NAMES);

export const settingsSchema = v.strictObject({
  out: setting(
    v.pipe(v.string(), v.minLength(1)),
    "The folder to write to. Default: the config's, or the current one.",
  ),
  format: setting(
    v.picklist(["ts", "js", "wgsl", "function"]),
    "A TypeScript module (the default); JavaScript with a .d.ts; shaders, tables and a manifest; or a WGSL function.",
  ),
  target: setting(
    v.union([targetName, v.pipe(v.array(targetName), v.minLength(1))]),
    "The classes of GPU to compile for: desktop, portable, compat. Default: all three. cpu adds the CPU to them.",
  ),
  gpu: setting(
    v.union([gpuName, v.pipe(v.array(gpuName), v.minLength(1))]),
    `The families of GPUs to plan for: ${GPU_NAMES.join(", ")}. Default: nvidia and generic.`,
  ),
  zeroing: setting(
    v.picklist(ZEROING_CHOICES),
    "How the hosts zero workgroup memory. either adds plans for Safari, and for Firefox and Deno off Vulkan. Default: parallel.",
  ),
  tuning: setting(v.pipe(v.string(), v.minLength(1)), "A file from `fftgen tune` to follow."),
  arithmetic: setting(
    v.picklist(ARITHMETIC_NAMES),
    "The f64 arithmetic of the wgsl format. Default: integer, which no driver can spoil.",
  ),
  level: setting(
    v.picklist(["invocation", "workgroup"]),
    "Who computes one transform in the function format. Default: workgroup.",
  ),
});

export type Settings = v.InferOutput<typeof settingsSchema>;

export const hasCpu = (target: Settings["target"]): boolean => [target].flat().includes("cpu");

/** A setting may list its targets in any order. `cpu` is added to the classes of GPU, which are all if it names none. */
export function bestFirst(target: Settings["target"]): (TargetName | "cpu")[] | undefined {
  const named = TARGET_NAMES.filter((name) => [target].flat().includes(name));
  return target && [...(named.length > 0 ? named : TARGET_NAMES), ...(hasCpu(target) ? ["cpu" as const] : [])];
}

export const configSchema = v.strictObject({
  $schema: v.optional(v.string()),
  version: setting(v.literal(CONFIG_FORMAT), "The version of this file's format."),
  ...settingsSchema.entries,
  transforms: v.record(v.string(), v.unknown()),
});

export interface Config extends Settings {
  version?: typeof CONFIG_FORMAT;
  /** Each name is also that of its files. A hook may be the path of a `.wgsl` file, and a source that of a `.py` file. */
  transforms: Record<string, AnyDescriptor>;
}

export function parseConfig(given: unknown): v.InferOutput<typeof configSchema> {
  if (typeof given !== "object" || given === null || Array.isArray(given)) {
    throw new DescriptorError(
      'A config is an object, such as { "transforms": { "spectrum": { "op": "rfft", "shape": [1024] } } }.',
    );
  }
  const transforms = "an object from names to descriptors";
  // The validator would take a list, and name its descriptors 0, 1, 2.
  if ("transforms" in given && Array.isArray(given.transforms)) refuse("transforms", `must be ${transforms}.`);
  return parseWith(configSchema, given, { name: "config", member: "a field of a config", required: { transforms } });
}
