import { requestDevice } from "fftgen/node";
import { create } from "./fft/spectrum.js";
import { cosine, peaksOf } from "./peaks.js";

const fft = await create(await requestDevice());
console.log(peaksOf(await fft.run(cosine)));
