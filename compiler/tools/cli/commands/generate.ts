import { join, relative } from "node:path";
import { toJsonSchema } from "@valibot/to-json-schema";
import type { Argv } from "yargs";
import { resolve } from "../../../descriptor/resolve.ts";
import type { Changes } from "../../module/folder.ts";
import type { ModuleRequest } from "../../module/generate.ts";
import { findConfig, loadConfig } from "../../module/load-config.ts";
import { parseSettings, settingsSchema } from "../../module/settings.ts";
import { EXIT, UsageError } from "../command.ts";
import { withDescriptor } from "../flags/descriptor-flags.ts";
import { describesTransform, descriptorFrom } from "../flags/descriptor-from.ts";
import { type Arguments, flagsOf, flagValue, optionsOf } from "../flags/schema-flags.ts";

const SETTING_FLAGS = flagsOf(toJsonSchema(settingsSchema));

export const define = (yargs: Argv): Argv =>
  withDescriptor(
    yargs
      .positional("config", {
        type: "string",
        describe: "Default: fftgen.config.ts or .json, unless flags describe a transform.",
      })
      .option("name", {
        type: "string",
        nargs: 1,
        group: "Output:",
        describe: "The files' name. Default: such as rfft_1024.",
      })
      .options(optionsOf(SETTING_FLAGS, () => "Output:"))
      .option("check", {
        type: "boolean",
        group: "Output:",
        describe: "Write nothing, and fail if the files are out of date.",
      })
      .option("watch", {
        type: "boolean",
        group: "Output:",
        describe: "Generate again whenever a file beside the config changes.",
      })
      .conflicts("check", "watch"),
  )
    .example("$0 --op rfft --shape null,1024 --name spectrum --out src/fft", "")
    .example("$0 --op fft --shape 512,512 --format wgsl --target portable", "")
    .example("$0 fftgen.config.ts --check", "");

async function jobFrom(args: Arguments): Promise<ModuleRequest> {
  const given = SETTING_FLAGS.filter(({ name }) => args[name] !== undefined);
  const settings = parseSettings(
    settingsSchema,
    Object.fromEntries(given.map((flag) => [flag.name, flagValue(flag, String(args[flag.name]))])),
  );
  if (!describesTransform(args)) {
    const job = await loadConfig((args.config as string | undefined) ?? findConfig());
    if (args.name !== undefined) throw new UsageError("A config names its own transforms. Leave out --name.");
    return { ...job, settings: { ...job.settings, ...settings } };
  }
  if (args.config !== undefined)
    throw new UsageError(`Give either the config ${args.config} or a descriptor, not both.`);
  const { descriptor } = resolve(descriptorFrom(args));
  const sizes = (descriptor.shape as (number | null)[]).map((size) => size ?? "n").join("x");
  return {
    settings,
    transforms: [{ name: (args.name as string | undefined) ?? `${descriptor.op}_${sizes}`.slice(0, 64), descriptor }],
  };
}

function report({ written, removed, kept, unchanged }: Changes, folder: string, check: boolean): number {
  const shown = (name: string): string => {
    const near = relative(".", join(folder, name));
    return near.startsWith("..") ? join(folder, name) : near;
  };
  const say = check ? console.error : console.log;
  for (const name of written) say(`${check ? "out of date" : "wrote"} ${shown(name)}`);
  for (const name of removed) say(`${check ? "stale" : "removed"} ${shown(name)}`);
  for (const name of kept) console.error(`kept ${shown(name)}: it is no longer generated, but it was edited`);
  if (unchanged.length > 0)
    console.log(`${unchanged.length} ${unchanged.length === 1 ? "file is" : "files are"} up to date`);
  if (!check || written.length + removed.length === 0) return EXIT.success;
  console.error("fftgen: run the same command without --check to update them.");
  return EXIT.failure;
}

export async function execute(args: Arguments): Promise<number> {
  if (args.watch)
    return (await import("../watch.ts")).watch(
      args,
      describesTransform(args) ? "." : ((args.config as string | undefined) ?? findConfig()),
    );
  const job = await jobFrom(args);
  const { generate } = await import("../../module/generate.ts");
  const check = Boolean(args.check);
  return report(await generate(job, check), job.settings.out ?? ".", check);
}
