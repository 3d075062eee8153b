/** From named descriptors to files. Nothing is written until all of them have compiled. */
import { resolve } from "../../descriptor/resolve.ts";
import { checkedProgram } from "./checked-program.ts";
import { apply, type Changes, compare, type Files } from "./folder.ts";
import { checkNames } from "./names.ts";
import type { Settings } from "./settings.ts";
import { ownerOf, stamped } from "./stamp.ts";
import { within } from "./within.ts";

export interface Job {
  /** The config's path, if there is one. */
  config?: string;
  settings: Settings;
  transforms: { name: string; descriptor: unknown }[];
}

async function filesOf(
  name: string,
  descriptor: unknown,
  { format = "ts", target, arithmetic }: Settings,
): Promise<Files> {
  const program = await checkedProgram(descriptor, target);
  if (format === "wgsl") return (await import("./manifest.ts")).manifestFiles(name, program, arithmetic);
  const { moduleText } = await import("./module.ts");
  const kinds = format === "js" ? (["js", "d.ts"] as const) : (["ts"] as const);
  return new Map(kinds.map((kind) => [`${name}.${kind}`, moduleText(program, kind)]));
}

/** With `check`, only says what would change. */
export async function generate({ config, settings, transforms }: Job, check = false): Promise<Changes> {
  const owner = config && ownerOf(config);
  const placeOf = (name: string): string | undefined => config && `${config}, transform "${name}"`;
  await within(config, () => checkNames(transforms.map(({ name }) => name)));
  for (const { name, descriptor } of transforms) await within(placeOf(name), () => resolve(descriptor));
  const files: Files = new Map();
  for (const { name, descriptor } of transforms) {
    for (const [file, content] of await within(placeOf(name), () => filesOf(name.normalize(), descriptor, settings))) {
      files.set(file, typeof content === "string" ? stamped(file, content, owner) : content);
    }
  }
  const folder = settings.out ?? ".";
  const changes = compare(folder, files, owner);
  if (!check) await apply(folder, files, changes);
  return changes;
}
