/** `generate --watch`. Each round is a new process, since Node never forgets a module that a config has imported. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { basename, dirname, extname, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { watch as watchFiles } from "chokidar";
import type { Arguments } from "./flags/schema-flags.ts";

const SOURCES = /\.([cm]?[jt]s|jsonc?|wgsl|npy)$/;
/** An editor may save in several steps. */
const SETTLE_MS = 50;

/** Runs until it is interrupted. */
export async function watch(args: Arguments, config: string): Promise<never> {
  const folder = resolve(dirname(config));
  const flags = Object.entries(args).filter(([name]) => !["_", "$0", "watch"].includes(name));
  const words = ["generate", ...flags.map(([name, value]) => `--${name}=${value}`)];
  const main = new URL(`main${extname(import.meta.url)}`, import.meta.url);
  const watcher = watchFiles(folder, {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    ignored: (path, stats) =>
      path !== folder &&
      (/^(\.|node_modules$)/.test(basename(path)) || Boolean(stats?.isFile() && !SOURCES.test(path))),
  });
  await once(watcher, "ready");
  console.log(`watching ${folder}`);
  for (;;) {
    // Listening first, so that a change made during a round starts another. One that changes nothing ends the series.
    const changed = once(watcher, "all");
    await once(fork(main, words), "exit");
    await changed;
    await setTimeout(SETTLE_MS);
  }
}
