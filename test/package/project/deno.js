import { defaultDevice } from "fftgen";
import { create } from "./fft/spectrum.js";
import { cosine, peaksOf } from "./peaks.js";

const fft = await create(await defaultDevice());
console.log(peaksOf(await fft.run(cosine)));
