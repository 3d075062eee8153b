/** Imports a user's TypeScript or JavaScript file, from wherever it lies. */
import { extname, resolve } from "node:path";
import { FftError, FileError } from "../../../../runtime/errors.ts";
import { readText } from "./read-text.ts";

export const isScriptName = (path: string): boolean => /\.[cm]?[jt]s$/i.test(path);

/** `provided` stands in for packages, so that the file loads even where fftgen is not installed. */
export async function importFile(path: string, provided: Record<string, unknown>): Promise<Record<string, unknown>> {
  const source = readText(path);
  const { createJiti } = await import("jiti");
  const jiti = createJiti(import.meta.url, {
    virtualModules: provided,
    moduleCache: false,
    fsCache: false,
    interopDefault: false,
  });
  try {
    return (await jiti.evalModule(source, {
      filename: resolve(path),
      ext: extname(path).toLowerCase(),
      async: true,
      forceTranspile: true,
    })) as Record<string, unknown>;
  } catch (error) {
    if (error instanceof FftError) throw error;
    throw new FileError(`Cannot load ${path}: ${error instanceof Error ? error.message.trim() : String(error)}`);
  }
}
