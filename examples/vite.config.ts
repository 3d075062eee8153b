import { fftgen } from "fftgen/plugin";
import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  // Compiles each constant descriptor now, so that only the playground ships the compiler.
  plugins: [fftgen.vite()],
  build: {
    chunkSizeWarningLimit: 1500,
    rolldownOptions: {
      input: ["", "spectrogram/", "filter/", "ocean/", "playground/"].map((page) => `${page}index.html`),
    },
  },
});
