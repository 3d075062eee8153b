import { dirname, join, parse, relative } from "node:path";
import { toJsonSchema } from "@valibot/to-json-schema";
import { parseOptions } from "../../../descriptor/options.ts";
import type { AnyDescriptor } from "../../../descriptor/pipeline-schema.ts";
import type { Changes } from "../../module/folder.ts";
import type { ModuleRequest } from "../../module/generate.ts";
import { findConfig, loadConfig } from "../../module/load-config.ts";
import { type Settings, settingsSchema } from "../../module/settings.ts";
import { type Arguments, EXIT, UsageError } from "../command.ts";
import { DESCRIPTOR_EPILOGUE, descriptorFlags, PIPELINE_FLAGS } from "../flags/descriptor-flags.ts";
import { describesTransform, descriptorFrom } from "../flags/descriptor-from.ts";
import { inGroup, switchFlag, textFlag } from "../flags/flag.ts";
import { fieldsOf, flagOf, flagValue } from "../flags/schema-flags.ts";

const SETTING_FIELDS = fieldsOf(toJsonSchema(settingsSchema));

export const syntax = {
  positionals: { config: textFlag("Default: fftgen.config.ts or .json, unless flags describe a transform.") },
  flags: {
    ...inGroup("Output:", {
      name: textFlag("The files' name. Default: such as rfft_1024, or a .py file's own."),
      ...Object.fromEntries(SETTING_FIELDS.map((field) => [field.name, flagOf(field)])),
      check: switchFlag("Write nothing, and fail if the files are out of date."),
      watch: switchFlag("Generate again whenever a file beside the config changes."),
      force: switchFlag("Replace generated files even if they were edited, or belong to another config."),
    }),
    ...PIPELINE_FLAGS,
    ...descriptorFlags(),
  },
  examples: [
    "--op rfft --shape null,1024 --name spectrum --out src/fft",
    "--op fft --shape 512,512 --format wgsl --target portable",
    "--source filter.py --inputs x=null,4096 --outputs y --out src/fft",
    "fftgen.config.ts --check",
  ],
  epilogue: DESCRIPTOR_EPILOGUE,
};

function settingsFrom(args: Record<string, unknown>): Settings {
  const given = SETTING_FIELDS.filter(({ name }) => args[name] !== undefined);
  const values = given.map((field) => [field.name, flagValue(field, String(args[field.name]))]);
  return parseOptions("generate", settingsSchema, Object.fromEntries(values));
}

function usualName(descriptor: AnyDescriptor, sourcePath?: string): string {
  if (descriptor.op === "pipeline") return sourcePath ? parse(sourcePath).name : "pipeline";
  return `${descriptor.op}_${descriptor.shape.map((size) => size ?? "n").join("x")}`.slice(0, 64);
}

async function requestFrom(args: Arguments<typeof syntax>): Promise<ModuleRequest> {
  const settings = settingsFrom(args);
  if (!describesTransform(args)) {
    const request = await loadConfig(args.config ?? findConfig());
    if (args.name !== undefined) throw new UsageError("A config names its own transforms. Leave out --name.");
    return { ...request, settings: { ...request.settings, ...settings } };
  }
  if (args.config !== undefined)
    throw new UsageError(`Give either the config ${args.config} or a descriptor, not both.`);
  const { validTransform } = await import("../transform-from.ts");
  const given = descriptorFrom(args);
  const descriptor = await validTransform(given);
  return { settings, transforms: [{ name: args.name ?? usualName(descriptor, given.sourcePath), descriptor }] };
}

function report({ written, removed, kept, unchanged }: Changes, folder: string, check: boolean): number {
  const shown = (name: string): string => {
    const near = relative(".", join(folder, name));
    return near.startsWith("..") ? join(folder, name) : near;
  };
  const say = check ? console.error : console.log;
  for (const name of written) say(`${check ? "out of date" : "wrote"} ${shown(name)}`);
  for (const name of removed) say(`${check ? "stale" : "removed"} ${shown(name)}`);
  for (const { name, reason } of kept) console.error(`kept ${shown(name)}: it is no longer generated, but ${reason}`);
  if (unchanged.length > 0)
    console.log(`${unchanged.length} ${unchanged.length === 1 ? "file is" : "files are"} up to date`);
  if (!check || written.length + removed.length === 0) return EXIT.success;
  console.error("fftgen: run the same command without --check to update them.");
  return EXIT.failure;
}

/** Each round of `--watch` gets the same arguments without it. */
async function watchWith({ config, watch: _, ...flags }: Arguments<typeof syntax>): Promise<never> {
  const words = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  const folder = describesTransform(flags) ? "." : dirname(config ?? findConfig());
  const { watch } = await import("../watch.ts");
  return watch(["generate", ...words, ...(config === undefined ? [] : ["--", config])], folder);
}

export async function execute(args: Arguments<typeof syntax>): Promise<number> {
  const { check = false, force, watch } = args;
  if (check && (watch || force))
    throw new UsageError(`--check writes nothing, so it cannot go with --${watch ? "watch" : "force"}. Keep one.`);
  if (watch) return watchWith(args);
  const request = await requestFrom(args);
  const { generate } = await import("../../module/generate.ts");
  return report(await generate(request, { check, force }), request.settings.out ?? ".", check);
}
