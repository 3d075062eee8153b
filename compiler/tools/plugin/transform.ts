/** What the plugin and the loader do with one source file. */
import { resolve } from "node:path";
import type { SourceMap } from "magic-string";
import * as v from "valibot";
import { parseOptions } from "../../descriptor/options.ts";
import { bestFirst, settingsSchema } from "../module/settings.ts";
import type { PlacedError } from "./placed-error.ts";

const optionsSchema = v.strictObject({
  ...v.pick(settingsSchema, ["target", "gpu", "zeroing", "tuning"]).entries,
  /** What to do about code that keeps the compiler in the bundle. Default: `warn`. */
  runTimePlans: v.optional(v.picklist(["warn", "error", "allow"])),
});

export type PluginOptions = v.InferOutput<typeof optionsSchema>;

export const checkOptions = (given: unknown): PluginOptions => parseOptions("the fftgen plugin", optionsSchema, given);

/** Every file that the plugin has work in matches this. */
export const IMPORTS_PACKAGE = /from\s*["']fftgen(\/sync)?["']/;

export interface Bundler {
  /** Whether it minifies the JavaScript. Then the shaders are compacted too. */
  minifies: boolean;
  watch(path: string): void;
  warn(warning: PlacedError): void;
}

/** Gives nothing if the file stays as it is. */
export async function transform(
  code: string,
  path: string,
  { target, gpu, zeroing, tuning, runTimePlans = "warn" }: PluginOptions,
  bundler: Bundler,
): Promise<{ code: string; map: SourceMap } | undefined> {
  // These take a second to load, which a build that never gets here is spared.
  const { rewrite } = await import("./rewrite.ts");
  const { readTuning } = await import("../files/text/tuning-file.ts");
  if (tuning) bundler.watch(resolve(tuning));
  const defaults = { target: bestFirst(target), gpu, zeroing, tuning: await readTuning(tuning) };
  const edited = await rewrite(
    code,
    path,
    defaults,
    (notice) => {
      if (runTimePlans === "error") throw notice;
      if (runTimePlans === "warn") bundler.warn(notice);
    },
    bundler.minifies,
  );
  if (!edited) return undefined;
  return {
    code: edited.toString(),
    map: edited.generateMap({ source: path, hires: "boundary", includeContent: true }),
  };
}
