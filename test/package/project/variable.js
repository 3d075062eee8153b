import { defaultDevice, plan } from "fftgen";
import { cosine, peaksOf } from "./peaks.js";

/** An STFT needs a part of the compiler that is loaded on demand, and without a device this needs Dawn. */
export async function main(device) {
  const descriptor = { op: "stft", shape: [cosine.length], frame: 64, window: "boxcar", center: false };
  const fft = await plan(device ?? (await defaultDevice()), descriptor);
  return peaksOf(await fft.run(cosine));
}
