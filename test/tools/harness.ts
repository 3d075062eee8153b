import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { NODE_FLAGS } from "../support/program.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Node's arguments that start the command line from its source, in any folder. */
export const MAIN = [...NODE_FLAGS, join(ROOT, "compiler/tools/cli/main.ts")];

/** Moves into a new folder with these files, for the length of one test. */
export function workIn(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "fftgen-test-"));
  process.chdir(folder);
  onTestFinished(() => {
    process.chdir(ROOT);
    rmSync(folder, { recursive: true });
  });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  return folder;
}

/** Makes `fftgen` an installed package of the current folder. */
export function linkPackage(): void {
  mkdirSync("node_modules");
  symlinkSync(ROOT, "node_modules/fftgen", "junction");
}

/** Runs a command in this process. `line` is split at spaces, and `words` are passed as they are. */
export async function fftgen(line: string, ...words: string[]) {
  const { runCli } = await import("../../compiler/tools/cli/cli.ts");
  const spies = (["log", "error"] as const).map((method) => vi.spyOn(console, method).mockImplementation(() => {}));
  const code = await runCli([...line.split(" ").filter(Boolean), ...words]);
  const [out, err] = spies.map((spy) => spy.mock.calls.map((call) => call.join(" ")).join("\n"));
  for (const spy of spies) spy.mockRestore();
  return { code, out, err };
}
