/** Flags that several commands have. */
import type { Options } from "yargs";
import { TARGET_NAMES } from "../../../descriptor/target.ts";
import { UsageError } from "../command.ts";
import type { Arguments } from "./schema-flags.ts";

export const TARGET_OPTION: Options = {
  type: "string",
  choices: TARGET_NAMES,
  describe: "Keep to the limits of this class of device. Default: the adapter's own.",
};

export const TUNING_OPTION: Options = { type: "string", nargs: 1, describe: "A file from `fftgen tune` to follow." };

export const JSON_OPTION: Options = { type: "boolean", describe: "Print JSON." };

export function positive(args: Arguments, name: string): number | undefined {
  const value = args[name] as number | undefined;
  if (value === undefined || (Number.isFinite(value) && value > 0)) return value;
  throw new UsageError(`--${name} must be a positive number.`);
}
