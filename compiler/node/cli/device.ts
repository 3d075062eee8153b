/** What the commands that use the GPU share. */
import type { Options } from "yargs";
import { TARGETS, type TargetName } from "../../descriptor/target.ts";
import { requestDevice } from "../dawn.ts";
import { UsageError } from "./command.ts";
import type { Arguments } from "./flags.ts";

export const TARGET_OPTION: Options = {
  type: "string",
  choices: Object.keys(TARGETS),
  describe: "Keep to the limits of this class of device. Default: the adapter's own.",
};

export const TUNING_OPTION: Options = { type: "string", nargs: 1, describe: "A file from `fftgen tune` to follow." };

export const JSON_OPTION: Options = { type: "boolean", describe: "Print JSON." };

export function positive(args: Arguments, name: string): number | undefined {
  const value = args[name] as number | undefined;
  if (value === undefined || (Number.isFinite(value) && value > 0)) return value;
  throw new UsageError(`--${name} must be a positive number.`);
}

/** Opens the device only when it is first asked for. */
export function deviceFor(args: Arguments): { open(): Promise<GPUDevice> } & Disposable {
  let device: GPUDevice | undefined;
  return {
    async open() {
      device ??= await requestDevice({ target: args.target as TargetName | undefined });
      return device;
    },
    [Symbol.dispose]: () => device?.destroy(),
  };
}
