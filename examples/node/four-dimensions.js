// An 8x8x8x8 array of doubles: one plane wave goes in, and one bin comes out.
import { fftn } from "fftgen";

const wave = [1, 2, 3, 4];
const data = new Float64Array(2 * 8 ** 4);
for (let index = 0; index < 8 ** 4; index++) {
  const turns = wave.reduce((sum, k, axis) => sum + k * ((index >> (9 - 3 * axis)) & 7), 0) / 8;
  data.set([Math.cos(2 * Math.PI * (turns % 1)), Math.sin(2 * Math.PI * (turns % 1))], 2 * index);
}

const spectrum = await fftn({ data, shape: [8, 8, 8, 8], complex: true });

const peak = 2 * wave.reduce((index, k) => 8 * index + k);
console.log(`bin [${wave}] = ${spectrum.data[peak].toFixed(9)}`);
console.log(`largest other value = ${Math.max(...spectrum.data.with(peak, 0).map(Math.abs)).toExponential(1)}`);
