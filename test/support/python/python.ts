/** Runs NumPy and SciPy source on arrays. All the calls of a test file share one Python process. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { NdArray } from "../../../compiler/api/arrays/signal.ts";

export const PYTHON = process.env.PYTHON || "python3";
const SERVER = fileURLToPath(new URL("python.py", import.meta.url));
const VERSION_CHECK = fileURLToPath(new URL("scipy-version.py", import.meta.url));

/** For `test.runIf`. Under CI a missing SciPy fails its tests rather than skipping them. */
export function hasScipy(): boolean {
  if (process.env.FFTGEN_CI || spawnSync(PYTHON, [VERSION_CHECK]).status === 0) return true;
  console.warn(`Skipping the tests against SciPy: ${PYTHON} has no SciPy 1.17 or later. Set PYTHON to one that has.`);
  return false;
}

/** `data` is any typed array, whose kind gives the dtype. A complex value is stored as re, im. */
export type PythonInput = { data: ArrayBufferView; shape: readonly number[]; complex?: boolean };

/** Either the arrays, or the exception as "TypeName: message". Single precision stays so; all else comes as doubles. */
export type PythonResult<Name extends string> =
  { arrays: Record<Name, NdArray>; error?: undefined } | { arrays?: undefined; error: string };

function encode({ data, shape, complex = false }: PythonInput) {
  const dtype = data[Symbol.toStringTag].replace(/(Clamped)?Array$|^Big/g, "").toLowerCase();
  return {
    bytes: Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString("base64"),
    dtype,
    shape,
    complex,
  };
}

function decode({ bytes, single, shape, complex }): NdArray {
  const { buffer } = new Uint8Array(Buffer.from(bytes, "base64"));
  return { data: single ? new Float32Array(buffer) : new Float64Array(buffer), shape, complex };
}

function startServer(): (request: string) => Promise<string> {
  const child = spawn(PYTHON, [SERVER], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ended = once(child, "close").then(([code]) => {
    throw new Error(`${PYTHON} ended with status ${code}. It needs SciPy 1.17 or later.`);
  });
  // A request that meets a closed pipe is rejected through `ended`.
  child.stdin.on("error", () => {});
  // An idle server must not keep Node alive. It ends when its stdin closes.
  const handles = [child, child.stdout as unknown as Socket];
  let pending = 0;
  return async (request) => {
    pending++;
    for (const handle of handles) handle.ref();
    child.stdin.write(`${request}\n`);
    const reply = await Promise.race([lines.next(), ended]);
    pending--;
    if (pending === 0) for (const handle of handles) handle.unref();
    return reply.done ? ended : reply.value;
  };
}

let ask: ReturnType<typeof startServer> | undefined;

/** Executes `source` with `np`, `scipy` and the inputs defined, and gives back the variables that `outputs` names. */
export async function python<Name extends string>(
  source: string,
  inputs: Record<string, PythonInput>,
  outputs: Name[],
): Promise<PythonResult<Name>> {
  ask ??= startServer();
  const encoded = Object.fromEntries(Object.entries(inputs).map(([name, array]) => [name, encode(array)]));
  const { arrays, error } = JSON.parse(await ask(JSON.stringify({ source, inputs: encoded, outputs })));
  if (error !== undefined) return { error };
  return { arrays: Object.fromEntries(outputs.map((name) => [name, decode(arrays[name])])) as Record<Name, NdArray> };
}
