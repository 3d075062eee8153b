/** `fftgen/plugin`: compiles `plan()` calls with constant descriptors at build time, in any bundler. */
import { createUnplugin } from "unplugin";
import { PlacedError } from "./placed-error.ts";
import { checkOptions, IMPORTS_PACKAGE, type PluginOptions, transform } from "./transform.ts";

export type { PluginOptions } from "./transform.ts";

type Factory<Plugin> = (options?: PluginOptions) => Plugin;

/** unplugin's own type imports those of every bundler, which fails to check where one is not installed. */
export interface Plugins
  extends Record<"vite" | "rollup" | "rolldown" | "farm" | "unloader", Factory<{ name: string }>>,
    Record<"esbuild" | "bun" | "rsbuild", Factory<{ name: string; setup(build: unknown): void }>>,
    Record<"webpack" | "rspack", Factory<{ apply(compiler: unknown): void }>> {}

/** Use as `fftgen.vite()`, `fftgen.esbuild()`, `fftgen.rollup()`, `fftgen.webpack()` and so on. */
export const fftgen: Plugins = createUnplugin<PluginOptions | undefined, false>((given = {}) => {
  const options = checkOptions(given);
  let minifies = false;
  return {
    name: "fftgen",
    vite: {
      configResolved({ command, build }) {
        minifies = command === "build" && build.minify !== false;
      },
    },
    esbuild: {
      config({ minify }) {
        minifies = minify === true;
      },
    },
    webpack(compiler) {
      minifies = compiler.options.mode === "production";
    },
    // Before types are stripped, so that an error's line is the user's own.
    enforce: "pre",
    transform: {
      filter: { id: /\.[cm]?[jt]sx?(\?worker_file.*)?$/, code: IMPORTS_PACKAGE },
      async handler(code, id) {
        const path = id.replace(/\?worker_file.*/, "");
        try {
          return await transform(code, path, options, {
            minifies,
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
