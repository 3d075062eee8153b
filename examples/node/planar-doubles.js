// A 2-D double-precision FFT of separate real and imaginary arrays, on a GPU that has no doubles.
import { plan } from "fftgen";
import { requestDevice } from "fftgen/node";

const device = await requestDevice();
const layout = { shape: [48, 64], precision: "f64", input: { planar: true }, output: { planar: true } };
const [fft, ifft] = await Promise.all(["fft", "ifft"].map((op) => plan(device, { op, ...layout })));

const [re, im] = [0, 1].map(() => Float64Array.from({ length: 48 * 64 }, Math.random));
const spectrum = await fft.run({ re, im });
const back = await ifft.run(spectrum);

const sum = (values) => values.reduce((total, value) => total + value);
const worst = Math.max(...re.map((value, index) => Math.hypot(value - back.re[index], im[index] - back.im[index])));
console.log(`arithmetic: ${fft.arithmetic}`);
console.log(`bin 0 over the sum of the input = ${(spectrum.re[0] / sum(re)).toFixed(12)}`);
console.log(`largest error after a round trip = ${worst.toExponential(1)}`);
