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

/** Runs Node against the package's TypeScript source, from any folder. */
export const nodeOutput = (words: string[], options?: Parameters<typeof outputOf>[2]) =>
  outputOf(process.execPath, ["--conditions=fftgen-source", `--import=${TSX}`, ...words], options);

const TSX = new URL("../../node_modules/tsx/dist/loader.mjs", import.meta.url);
