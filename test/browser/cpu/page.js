/** What a browser without WebGPU is asked to do. */
import { rfft, verify } from "fftgen";
import * as sync from "fftgen/sync";
import * as complex from "generated/complex.js";
import * as levels from "generated/levels.js";
import * as prime64 from "generated/prime64.js";
import { binGains, drySignal, RATE, response } from "./signals.js";

async function outcome(work) {
  try {
    return await work();
  } catch (error) {
    return String(error);
  }
}

async function trial() {
  const verdictOf = (create) => outcome(async () => (await verify(await create())).passed);
  const spectrumBy = (transform) => outcome(async () => [...(await transform([1, 2, 3, 4])).data]);
  return {
    hasAdapter: Boolean(await navigator.gpu?.requestAdapter()),
    modules: [
      await verdictOf(() => complex.create("cpu")),
      await verdictOf(() => prime64.createSync()),
      await verdictOf(() => levels.create("cpu")),
    ],
    oneLine: [await spectrumBy(rfft), await spectrumBy(sync.rfft)],
  };
}

/** Plays the dry signal through an effect as fast as it can. Gives the wet samples at `positions` of each channel. */
async function render(name, length, positions) {
  const context = new OfflineAudioContext(2, length, RATE);
  await context.audioWorklet.addModule("worklet.js");
  const buffer = context.createBuffer(2, length, RATE);
  const dry = drySignal(length);
  for (const channel of [0, 1]) buffer.copyToChannel(dry.subarray(channel * length), channel);
  const source = new AudioBufferSourceNode(context, { buffer });
  const processorOptions = { name, response: response(), binGains: binGains() };
  const effect = new AudioWorkletNode(context, "effect", { processorOptions, outputChannelCount: [2] });
  const failure = new Promise((_, reject) => {
    effect.onprocessorerror = ({ message }) => reject(new Error(message));
  });
  source.connect(effect).connect(context.destination);
  source.start();
  const start = performance.now();
  const wet = await Promise.race([context.startRendering(), failure]);
  const seconds = (performance.now() - start) / 1000;
  const channels = [0, 1].map((channel) => wet.getChannelData(channel));
  return { seconds, samples: channels.flatMap((samples) => positions.map((position) => samples[position])) };
}

// The trial starts here, as code that a test injects is exempt from the page's policy.
Object.assign(globalThis, { trial: trial(), render });
