/** The flags of the commands that execute a transform on made-up data: `verify`, `bench` and `tune`. */
import { ARITHMETIC_NAMES } from "../../../../runtime/program.ts";
import { UsageError } from "../command.ts";
import { DEVICE_FLAG, GPU_FLAG, JSON_FLAG, TARGET_FLAG, TUNING_FLAG } from "./common.ts";
import { CONFIG_FLAGS, DESCRIPTOR_EPILOGUE, descriptorFlags, PIPELINE_FLAGS } from "./descriptor-flags.ts";
import { choiceFlag, integerFlag, textFlag } from "./flag.ts";

export const EXECUTION_FLAGS = {
  target: TARGET_FLAG,
  gpu: GPU_FLAG,
  batch: integerFlag("The size of a null batch.", 1),
  length: integerFlag("The size of a null time axis, or of a convolution's one null axis.", 1),
  height: integerFlag("The size of the first of a convolution's two null axes.", 1),
  width: integerFlag("The size of the second.", 1),
  arithmetic: choiceFlag("Insist on this f64 arithmetic.", ARITHMETIC_NAMES),
  hooks: textFlag(
    "A script that exports resources(device) for the hooks, and to verify them, each hook in JavaScript.",
  ),
  json: JSON_FLAG,
  ...CONFIG_FLAGS,
  ...PIPELINE_FLAGS,
  ...descriptorFlags(),
};

/** For a command that takes either a generated module or a descriptor. */
export const MODULE_OR_DESCRIPTOR = {
  positionals: { module: textFlag("A generated .ts or .js file, in place of a descriptor.") },
  flags: { device: DEVICE_FLAG, tuning: TUNING_FLAG, ...EXECUTION_FLAGS },
  epilogue: DESCRIPTOR_EPILOGUE,
};

export function refuseUnusedArithmetic(arithmetic: string | undefined, precision: unknown): void {
  if (arithmetic && precision !== "f64") throw new UsageError("--arithmetic applies only to f64. Leave it out.");
}
