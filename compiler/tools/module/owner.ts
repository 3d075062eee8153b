/**
 * A generated file's owner is the config that asked for it. It is spelt as the config's path from the output folder,
 * which tells two configs of one name apart and is the same in every checkout. Release 0.1 wrote only the config's name,
 * with no folder or extension.
 */
import { existsSync } from "node:fs";
import { basename, dirname, join, parse, relative, sep } from "node:path";
import { unescape as decodeLeniently } from "node:querystring";
import { attempt } from "../files/input-file.ts";
import { realPath } from "../files/real-path.ts";

/** Percent-encoded, so that it is one harmless word in a comment or a JSON string. */
export function ownerOf(config: string, folder: string): string {
  const path = attempt(`write to ${folder}`, () =>
    relative(realPath(folder), join(realPath(dirname(config)), basename(config))),
  );
  const steps = path.split(sep).map(encodeURIComponent);
  return (steps[0] === ".." ? steps : [".", ...steps]).join("/");
}

/**
 * The other config whose file this may still be, if there is one. `current` is the owner that is generating now. A config
 * that was moved, renamed or deleted has no claim.
 */
export function rivalConfig(
  owner: string | undefined,
  current: string | undefined,
  folder: string,
): string | undefined {
  if (owner === undefined || owner === current) return undefined;
  const isBareName = !owner.includes("/");
  if (isBareName) return current && parse(current).name === owner ? undefined : decodeLeniently(owner);
  const path = join(realPath(folder), decodeLeniently(owner));
  return existsSync(path) ? relative(".", path) : undefined;
}
