// The set-up for real-image.js. A plan owns all that it needs, so it is all that has to be shared.
import { plan } from "fftgen";
import { requestDevice } from "fftgen/node";

export const rfft = await plan(await requestDevice(), { op: "rfft", shape: [4, 4] });
