import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { FileError, FormatError } from "../../../runtime/errors.ts";
import { withHookFiles } from "../files/text/hook-files.ts";
import { importFile, isScriptName } from "../files/text/import-file.ts";
import { parseJson } from "../files/text/json.ts";
import { readText } from "../files/text/read-text.ts";
import { within } from "../files/within.ts";
import { defineConfig } from "./define-config.ts";
import type { ModuleRequest } from "./generate.ts";
import { CONFIG_FORMAT, parseConfig } from "./settings.ts";

const DEFAULT_PATHS = ["ts", "mts", "js", "mjs", "json", "jsonc"].map((extension) => `fftgen.config.${extension}`);

export function findConfig(): string {
  const found = DEFAULT_PATHS.filter((path) => existsSync(path));
  if (found.length === 1) return found[0];
  throw new FileError(
    found.length > 1
      ? `This folder has both ${found.join(" and ")}. Name the one to use.`
      : "There is no fftgen.config.ts or fftgen.config.json here. Name a config, or describe a transform, as in --op fft --shape 1024.",
  );
}

export async function loadConfig(path: string): Promise<ModuleRequest> {
  const given = isScriptName(path)
    ? (await importFile(path, { "fftgen/config": { defineConfig } })).default
    : parseJson(readText(path), path);
  return within(path, () => {
    const version = (given as { version?: unknown } | undefined)?.version;
    if (typeof version === "number" && version > CONFIG_FORMAT) {
      throw new FormatError(
        `This config has version ${version}, but ${CONFIG_FORMAT} is the newest known. Update fftgen.`,
      );
    }
    const { transforms: _, $schema, version: __, ...settings } = parseConfig(given);
    const folder = dirname(path);
    // The validator's copy leaves out names such as "constructor".
    const entries = Object.entries((given as { transforms: object }).transforms);
    return {
      config: path,
      settings: {
        ...settings,
        out: resolve(folder, settings.out ?? "."),
        tuning: settings.tuning && resolve(folder, settings.tuning),
      },
      transforms: entries.map(([name, descriptor]) => ({ name, descriptor: withHookFiles(descriptor, folder) })),
    };
  });
}
