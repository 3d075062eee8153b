// `npm run demo` generates spectrum.ts beside this file, and then runs this.
import { requestDevice } from "fftgen/node";
import { create } from "./spectrum.ts";

const RATE = 8192;
const tone = (hertz: number, n: number) => Math.sin((2 * Math.PI * hertz * n) / RATE);
const samples = Float32Array.from(
  { length: 1024 },
  (_, n) => tone(440, n) + 0.5 * tone(1000, n) + 0.25 * tone(2640, n),
);

const device = await requestDevice().catch(() => "cpu" as const);
const fft = await create(device);
const spectrum = await fft.run(samples);

console.log(
  device === "cpu"
    ? "No WebGPU adapter was found, so the module's WebAssembly runs on the CPU."
    : `The module's shaders run on the WebGPU adapter ${device.adapterInfo.device}.`,
);
console.log("Three tones were mixed into 1024 samples. The generated module finds:");
for (let bin = 0; bin <= 512; bin++) {
  const amplitude = Math.hypot(spectrum[2 * bin], spectrum[2 * bin + 1]) / 512;
  const bar = "█".repeat(Math.round(40 * amplitude));
  if (bar) console.log(`${String((bin * RATE) / 1024).padStart(6)} Hz  ${amplitude.toFixed(4)}  ${bar}`);
}
