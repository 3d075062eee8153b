/** `fftgen/plugin`: compiles `plan()` calls with constant descriptors at build time, in any bundler. */
import { createUnplugin, type UnpluginInstance } from "unplugin";
import { PlacedError } from "./placed-error.ts";
import { checkOptions, IMPORTS_PACKAGE, type PluginOptions, transform } from "./transform.ts";

export type { PluginOptions } from "./transform.ts";

/** Use as `fftgen.vite()`, `fftgen.esbuild()`, `fftgen.rollup()`, `fftgen.webpack()` and so on. */
export const fftgen: UnpluginInstance<PluginOptions | undefined, false> = createUnplugin((given = {}) => {
  const options = checkOptions(given);
  return {
    name: "fftgen",
    // Before types are stripped, so that an error's line is the user's own.
    enforce: "pre",
    transform: {
      filter: { id: /\.[cm]?[jt]sx?(\?worker_file.*)?$/, code: IMPORTS_PACKAGE },
      async handler(code, id) {
        const path = id.replace(/\?worker_file.*/, "");
        try {
          return await transform(code, path, options, {
            watch: (file) => this.addWatchFile(file),
            warn: ({ message, loc }) => this.warn({ message, id: path, loc }),
          });
        } catch (error) {
          if (!(error instanceof PlacedError)) throw error;
          this.error({ message: error.message, id: path, loc: error.loc });
        }
      },
    },
  };
});

export default fftgen;
