import { GPU_NAMES } from "../../../descriptor/gpu.ts";
import { TARGET_NAMES } from "../../../descriptor/target.ts";
import { type Arguments, EXIT } from "../command.ts";
import { deviceNameOf } from "../device.ts";
import { DEVICE_NAMES, JSON_FLAG, TUNING_FLAG } from "../flags/common.ts";
import { CONFIG_FLAGS, DESCRIPTOR_EPILOGUE, descriptorFlags, PIPELINE_FLAGS } from "../flags/descriptor-flags.ts";
import { choiceFlag } from "../flags/flag.ts";

export const syntax = {
  flags: {
    device: choiceFlag("Default: gpu.", DEVICE_NAMES),
    target: choiceFlag("The class of device to plan for. Default: desktop.", TARGET_NAMES),
    gpu: choiceFlag("The family of GPUs to plan for. Default: nvidia.", GPU_NAMES),
    tuning: TUNING_FLAG,
    json: JSON_FLAG,
    ...CONFIG_FLAGS,
    ...PIPELINE_FLAGS,
    ...descriptorFlags(),
  },
  examples: [
    "--op fft --shape 128,128,128 --target desktop",
    "--op rfft --shape null,1001 --json",
    "--source filter.py --inputs x=null,4096",
  ],
  epilogue: DESCRIPTOR_EPILOGUE,
};

export async function execute(args: Arguments<typeof syntax>): Promise<number> {
  const { explain, formatExplanation } = await import("../../../index.ts");
  const { readTuning } = await import("../../files/text/tuning-file.ts");
  const { transformFrom } = await import("../transform-from.ts");
  const { descriptor, tuningPath } = await transformFrom(args);
  const onCpu = deviceNameOf(args) === "cpu";
  const explanation = explain(descriptor, {
    target: onCpu ? "cpu" : args.target,
    gpu: args.gpu,
    tuning: onCpu ? undefined : await readTuning(args.tuning ?? tuningPath),
  });
  console.log(args.json ? JSON.stringify(explanation, undefined, 2) : formatExplanation(explanation));
  return EXIT.success;
}
