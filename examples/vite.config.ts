import { fftgen } from "fftgen/plugin";
import { defineConfig } from "vite";
import { layout } from "./shared/layout.ts";

export default defineConfig({
  base: "./",
  // The plugin compiles each constant descriptor now, so that its page ships no compiler. The filter's is not one.
  plugins: [fftgen.vite({ target: ["portable", "cpu"], gpu: "generic", runTimePlans: "allow" }), layout()],
  // The playground's worker loads parts of the compiler on demand.
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: 1500 },
});
