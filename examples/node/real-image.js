// The 2-D real FFT of 1..16, planned in another file, and printed as a full spectrum.
import { expandSpectrum } from "fftgen";
import { rfft } from "./real-image-setup.js";

const data = await rfft.run(Float32Array.from({ length: 16 }, (_, index) => index + 1));
console.log(`The half spectrum is ${rfft.outputShape.join("x")}. In full:`);

const full = expandSpectrum({ data, shape: rfft.outputShape, complex: true }).data.map(Math.round);
const bin = (index) => `${full[2 * index]}${full[2 * index + 1] < 0 ? "" : "+"}${full[2 * index + 1]}i`.padStart(8);
for (let row = 0; row < 4; row++) console.log([0, 1, 2, 3].map((column) => bin(4 * row + column)).join(""));
