import type { Argv } from "yargs";
import type { Descriptor } from "../../../descriptor/schema.ts";
import type { TargetName } from "../../../descriptor/target.ts";
import { EXIT } from "../command.ts";
import { JSON_OPTION, TARGET_OPTION, TUNING_OPTION } from "../flags/common.ts";
import { withDescriptor } from "../flags/descriptor-flags.ts";
import { descriptorFrom } from "../flags/descriptor-from.ts";
import type { Arguments } from "../flags/schema-flags.ts";

export const define = (yargs: Argv): Argv =>
  withDescriptor(
    yargs.options({
      target: { ...TARGET_OPTION, describe: "The class of device to plan for. Default: desktop." },
      tuning: TUNING_OPTION,
      json: JSON_OPTION,
    }),
  )
    .example("$0 --op fft --shape 128,128,128 --target desktop", "")
    .example("$0 --op rfft --shape null,1001 --json", "");

export async function execute(args: Arguments): Promise<number> {
  const { explain, formatExplanation, prepareHooks } = await import("../../../index.ts");
  const { readTuning } = await import("../../files/tuning-file.ts");
  await prepareHooks();
  const tuning = await readTuning(args.tuning as string | undefined);
  const explanation = explain(descriptorFrom(args) as Descriptor, {
    target: args.target as TargetName | undefined,
    tuning,
  });
  console.log(args.json ? JSON.stringify(explanation, undefined, 2) : formatExplanation(explanation));
  return EXIT.success;
}
