/** Flags that several commands have. */
import { TARGET_NAMES } from "../../../descriptor/target.ts";
import { choiceFlag, switchFlag, textFlag } from "./flag.ts";

export const TARGET_FLAG = choiceFlag(
  "Keep to the limits of this class of device. Default: the adapter's own.",
  TARGET_NAMES,
);

export const TUNING_FLAG = textFlag("A file from `fftgen tune` to follow.");

export const JSON_FLAG = switchFlag("Print JSON.");
