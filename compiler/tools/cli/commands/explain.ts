import type { Descriptor } from "../../../descriptor/schema.ts";
import { TARGET_NAMES } from "../../../descriptor/target.ts";
import { type Arguments, EXIT } from "../command.ts";
import { JSON_FLAG, TUNING_FLAG } from "../flags/common.ts";
import { DESCRIPTOR_EPILOGUE, descriptorFlags } from "../flags/descriptor-flags.ts";
import { descriptorFrom } from "../flags/descriptor-from.ts";
import { choiceFlag } from "../flags/flag.ts";

export const syntax = {
  flags: {
    target: choiceFlag("The class of device to plan for. Default: desktop.", TARGET_NAMES),
    tuning: TUNING_FLAG,
    json: JSON_FLAG,
    ...descriptorFlags(),
  },
  examples: ["--op fft --shape 128,128,128 --target desktop", "--op rfft --shape null,1001 --json"],
  epilogue: DESCRIPTOR_EPILOGUE,
};

export async function execute(args: Arguments<typeof syntax>): Promise<number> {
  const { explain, formatExplanation } = await import("../../../index.ts");
  const { readTuning } = await import("../../files/tuning-file.ts");
  const tuning = await readTuning(args.tuning);
  const explanation = explain(descriptorFrom(args) as Descriptor, {
    target: args.target,
    tuning,
  });
  console.log(args.json ? JSON.stringify(explanation, undefined, 2) : formatExplanation(explanation));
  return EXIT.success;
}
