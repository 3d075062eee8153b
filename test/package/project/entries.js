import { createRequire } from "node:module";
import { rfft } from "fftgen";
import { compile } from "fftgen/compiler";
import { defineConfig } from "fftgen/config";
import { fftgen } from "fftgen/plugin";
import { irfft } from "fftgen/sync";

const require = createRequire(import.meta.url);
const { data } = irfft(await rfft(Float64Array.of(10, 2, 3, 4)));
const functions = [defineConfig, fftgen.vite, require("fftgen/loader").default].map((each) => typeof each);
console.log(
  data[0],
  compile({ op: "fft", shape: [8] }).format,
  ...functions,
  require("fftgen/descriptor.schema.json").type,
);
