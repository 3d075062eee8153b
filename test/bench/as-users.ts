/** Generates a module, and transforms files, with the command line in a folder of the benchmark's own. */
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { sizeOf } from "../../compiler/reference/index.ts";
import { nativeEncoding } from "../../compiler/tools/files/arrays/encodings.ts";
import { npyHeader } from "../../compiler/tools/files/formats/npy.ts";
import type { Floats } from "./cpu/cases.ts";
import { milliseconds } from "./wall-time.ts";

/** `commandLine` is the script, after Node's own arguments. */
export interface Shell {
  commandLine: string[];
  cwd: string;
}

const fftgen = ({ commandLine, cwd }: Shell, words: string[]) =>
  execFileSync(process.execPath, [...commandLine, ...words], { cwd, stdio: "pipe" });

export function generatedModule(shell: Shell, descriptor: object, ...flags: string[]) {
  const { cwd } = shell;
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/fftgen"), "junction");
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  fftgen(shell, [
    "generate",
    "--descriptor",
    JSON.stringify(descriptor),
    "--name",
    "timed",
    "--format",
    "js",
    ...flags,
  ]);
  return import(pathToFileURL(join(cwd, "timed.js")).href);
}

/** As NAME.npy. Data of twice the shape's size is complex. */
export function saveArray({ cwd }: Shell, name: string, shape: number[], data: Floats | Int16Array): void {
  const encoding = nativeEncoding(data instanceof Int16Array ? "i" : "f", data.BYTES_PER_ELEMENT);
  const header = npyHeader({ name, shape, complex: data.length > sizeOf(shape), encoding });
  writeFileSync(join(cwd, `${name}.npy`), Buffer.concat([header, new Uint8Array(data.buffer)]));
}

/** The least milliseconds of a whole process of `fftgen run`. Its result goes into `output`. */
export async function timeRun(shell: Shell, words: string[], output: Floats, turns: number): Promise<number> {
  const times: number[] = [];
  while (times.length < turns)
    times.push(await milliseconds(() => fftgen(shell, ["run", ...words, "--no-progress", "--out", "y.npy"])));
  new Uint8Array(output.buffer).set(readFileSync(join(shell.cwd, "y.npy")).subarray(-output.byteLength));
  return Math.min(...times);
}
