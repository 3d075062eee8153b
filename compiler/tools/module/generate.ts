/** From named descriptors to files. Nothing is written until all of them have compiled. */
import { familiesOf } from "../../descriptor/gpu.ts";
import { parsePipeline } from "../../descriptor/parse-pipeline.ts";
import { isPipeline } from "../../descriptor/pipeline-schema.ts";
import { refuse } from "../../descriptor/refuse.ts";
import { resolve } from "../../descriptor/resolve.ts";
import type { Descriptor } from "../../descriptor/schema.ts";
import { compileFunction, type Tuning } from "../../index.ts";
import { readTuning } from "../files/text/tuning-file.ts";
import { within } from "../files/within.ts";
import { checkedProgram } from "./checked-program.ts";
import { apply, type Changes, compare, type Files } from "./folder.ts";
import { withHeader } from "./header.ts";
import { checkNames } from "./names.ts";
import { ownerOf } from "./owner.ts";
import { bestFirst, hasCpu, type Settings } from "./settings.ts";

export interface ModuleRequest {
  /** The config's path, if there is one. */
  config?: string;
  settings: Settings;
  transforms: { name: string; descriptor: unknown }[];
}

/** A setting that would be ignored is a mistake. */
function refuseUnusedSettings({ format, arithmetic, level, tuning, target, zeroing }: Settings): void {
  if (hasCpu(target) && (format === "wgsl" || format === "function"))
    refuse("target", `has cpu, but the ${format} format is only for GPUs. Remove it, or use the ts or js format.`);
  if (arithmetic && format !== "wgsl")
    refuse("arithmetic", "applies only to the wgsl format; the others choose on the device. Remove it.");
  if (level && format !== "function") refuse("level", "applies only to the function format. Remove it.");
  if (zeroing && format === "function") refuse("zeroing", "does not apply to the function format. Remove it.");
  if (zeroing === "either" && format === "wgsl")
    refuse("zeroing", "is either, but a manifest has no runtime to choose. Give parallel or serial.");
  if (tuning && format === "function") refuse("tuning", "does not apply to the function format. Remove it.");
}

async function filesOf(name: string, descriptor: unknown, settings: Settings, tuning?: Tuning): Promise<Files> {
  const { format = "ts", target, gpu, zeroing, arithmetic, level } = settings;
  if (format === "function") {
    // A function has no variants to choose from, so it must fit the smallest of the targets, and suit all of the families.
    const options = {
      name,
      level,
      target: bestFirst(target)?.findLast((each) => each !== "cpu"),
      gpu: gpu && familiesOf(gpu).at(-1),
    };
    return new Map([[`${name}.wgsl`, compileFunction(descriptor as Descriptor, options)]]);
  }
  const program = await checkedProgram(descriptor, { target: bestFirst(target), gpu, zeroing, tuning });
  if (format === "wgsl") return (await import("./manifest.ts")).manifestFiles(name, program, arithmetic);
  const { moduleText } = await import("./source/module.ts");
  const kinds = format === "js" ? (["js", "d.ts"] as const) : (["ts"] as const);
  return new Map(kinds.map((kind) => [`${name}.${kind}`, moduleText(program, kind)]));
}

export interface GenerateOptions {
  /** Only say what would change. */
  check?: boolean;
  /** Replace generated files even if they were edited or belong to another config. */
  force?: boolean;
}

export async function generate(
  { config, settings, transforms }: ModuleRequest,
  { check = false, force = false }: GenerateOptions,
): Promise<Changes> {
  const folder = settings.out ?? ".";
  const owner = config && ownerOf(config, folder);
  const placeOf = (name: string): string | undefined => config && `${config}, transform "${name}"`;
  refuseUnusedSettings(settings);
  await within(config, () => checkNames(transforms.map(({ name }) => name)));
  // Compiling takes a while, so first look for the mistakes that show at once.
  for (const { name, descriptor } of transforms)
    await within(placeOf(name), () => (isPipeline(descriptor) ? parsePipeline(descriptor) : resolve(descriptor)));
  const tuning = await readTuning(settings.tuning);
  const files: Files = new Map();
  for (const { name, descriptor } of transforms) {
    for (const [file, content] of await within(placeOf(name), () =>
      filesOf(name.normalize(), descriptor, settings, tuning),
    )) {
      files.set(file, typeof content === "string" ? withHeader(file, content, owner) : content);
    }
  }
  const changes = compare(folder, files, owner);
  if (!check) await apply(folder, files, changes, force);
  return changes;
}
