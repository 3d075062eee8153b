import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/** The absolute path of a file with all symbolic links followed, even if the file or its folder does not exist yet. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  const folder = realPath(dirname(path));
  const place = join(folder, basename(path));
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return place;
  // A link to a missing file is followed. This call throws for a circle of links, which would never end.
  statSync(place, { throwIfNoEntry: false });
  return realPath(resolve(folder, readlinkSync(place)));
}
