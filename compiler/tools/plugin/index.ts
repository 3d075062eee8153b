/** `fftgen/plugin`: compiles `plan()` calls with constant descriptors at build time, in any bundler. */
import { resolve } from "node:path";
import { createUnplugin, type UnpluginInstance } from "unplugin";
import * as v from "valibot";
import { parseOptions } from "../../descriptor/options.ts";
import { bestFirst, type Settings, settingsSchema } from "../module/settings.ts";

export type PluginOptions = Pick<Settings, "target" | "gpu" | "tuning">;

const optionsSchema = v.pick(settingsSchema, ["target", "gpu", "tuning"]);

/** Use as `fftgen.vite()`, `fftgen.esbuild()`, `fftgen.rollup()`, `fftgen.webpack()` and so on. */
export const fftgen: UnpluginInstance<PluginOptions | undefined, false> = createUnplugin((options = {}) => {
  const { target, gpu, tuning } = parseOptions("the fftgen plugin", optionsSchema, options);
  return {
    name: "fftgen",
    // Before types are stripped, so that an error's line is the user's own.
    enforce: "pre",
    transform: {
      filter: { id: /\.[cm]?[jt]sx?(\?worker_file.*)?$/, code: /from\s*["']fftgen["']/ },
      async handler(code, id) {
        const { PlacedError, rewrite } = await import("./rewrite.ts");
        const { readTuning } = await import("../files/tuning-file.ts");
        const path = id.replace(/\?worker_file.*/, "");
        try {
          if (tuning) this.addWatchFile(resolve(tuning));
          const edited = await rewrite(code, path, {
            target: bestFirst(target),
            gpu,
            tuning: await readTuning(tuning),
          });
          return (
            edited && {
              code: edited.toString(),
              map: edited.generateMap({ source: path, hires: "boundary", includeContent: true }),
            }
          );
        } catch (error) {
          if (!(error instanceof PlacedError)) throw error;
          this.error({ message: error.message, id: path, loc: error.loc });
        }
      },
    },
  };
});

export default fftgen;
