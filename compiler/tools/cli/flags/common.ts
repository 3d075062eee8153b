/** Flags that several commands have. */
import { GPU_NAMES } from "../../../descriptor/gpu.ts";
import { TARGET_NAMES } from "../../../descriptor/target.ts";
import { choiceFlag, switchFlag, textFlag } from "./flag.ts";

export const TARGET_FLAG = choiceFlag(
  "Keep to the limits of this class of device. Default: the adapter's own.",
  TARGET_NAMES,
);

export const DEVICE_NAMES = ["cpu", "gpu"] as const;

export const DEVICE_FLAG = choiceFlag("Default: gpu, even an adapter in software.", DEVICE_NAMES);

export const GPU_FLAG = choiceFlag("Plan for this family of GPUs. Default: the adapter's own.", GPU_NAMES);

export const TUNING_FLAG = textFlag("A file from `fftgen tune` to follow.");

export const JSON_FLAG = switchFlag("Print JSON.");
