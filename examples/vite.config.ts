import { fftgen } from "fftgen/plugin";
import { defineConfig } from "vite";

const PAGES = ["spectrogram", "filter", "ocean", "playground"];

export default defineConfig({
  base: "./",
  // Compiles each constant descriptor now, so that only the playground ships the compiler.
  plugins: [fftgen.vite()],
  build: {
    chunkSizeWarningLimit: 1500,
    rolldownOptions: {
      input: { index: "index.html", ...Object.fromEntries(PAGES.map((page) => [page, `${page}/index.html`])) },
    },
  },
});
