import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Resolves to what a program prints, or rejects with that and its complaints. */
export async function outputOf(program: string, words: string[], options: { cwd?: string; env?: object } = {}) {
  const env = { ...process.env, NO_COLOR: "1", ...options.env };
  try {
    return (await promisify(execFile)(program, words, { ...options, env })).stdout;
  } catch (error) {
    throw new Error(`${error.message}${error.stdout}`);
  }
}

const TSX = new URL("../../node_modules/tsx/dist/loader.mjs", import.meta.url);

/** With these, Node runs the package's TypeScript source from any folder, and `Math.random` is seeded. */
export const NODE_FLAGS = ["--conditions=fftgen-source", `--import=${TSX}`, "--random-seed=1"];

export const nodeOutput = (words: string[], options?: Parameters<typeof outputOf>[2]) =>
  outputOf(process.execPath, [...NODE_FLAGS, ...words], options);
