/** The site's own config, but with `fftgen` resolved to its source, so that no test waits for dist/. */
import { join } from "node:path";
import { defaultClientConditions, mergeConfig } from "vite";
import config from "../../../examples/vite.config.ts";

export default mergeConfig(config, {
  root: join(import.meta.dirname, "../../../examples"),
  resolve: { conditions: ["fftgen-source", ...defaultClientConditions] },
  build: { manifest: true, minify: false, reportCompressedSize: false },
});
