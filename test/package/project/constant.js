import { plan } from "fftgen";
import { cosine, peaksOf } from "./peaks.js";

export async function main(device) {
  const fft = await plan(device, { op: "rfft", shape: [64] });
  return peaksOf(await fft.run(cosine));
}
