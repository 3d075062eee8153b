/** `generate --watch`. Each round is a new process, since Node never forgets a module that a config has imported. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { basename, extname, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { watch as watchFiles } from "chokidar";

const SOURCES = /\.([cm]?[jt]s|jsonc?|wgsl|npy|py)$/i;
/** An editor may save in several steps. */
const SETTLE_MS = 50;

/** Runs `fftgen` with `words` after each change in or below `watched`, until it is interrupted. */
export async function watch(words: string[], watched: string): Promise<never> {
  const folder = resolve(watched);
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
    // Listen first, so that a change during a round starts another. A round's own output does so too, but only once.
    const changed = once(watcher, "all");
    await once(fork(main, words), "exit");
    await changed;
    await setTimeout(SETTLE_MS);
  }
}
