// A 64-point cosine of frequency 10, in an ordinary array.
import { fft } from "fftgen";

const samples = Array.from({ length: 64 }, (_, n) => Math.cos((2 * Math.PI * 10 * n) / 64));
const { data } = await fft(samples);

for (let bin = 0; bin < 64; bin++) {
  const magnitude = Math.hypot(data[2 * bin], data[2 * bin + 1]);
  if (magnitude > 0.001) console.log(`bin ${bin} = ${magnitude.toFixed(3)}`);
}
