/** The sources of sound, all played through one tap. Each lasts until its signal aborts, even if it is still starting. */
import tapUrl from "./tap.js?url&no-inline";
import { RATE, TUNE } from "./tune.ts";

export type Source = (context: AudioContext, signal: AbortSignal) => Promise<AudioNode>;

function looped(context: AudioContext, buffer: AudioBuffer): AudioNode {
  const node = new AudioBufferSourceNode(context, { buffer, loop: true });
  node.connect(context.destination);
  node.start();
  return node;
}

export const builtIn: Source = async (context) => {
  const buffer = new AudioBuffer({ length: TUNE.length, sampleRate: RATE });
  buffer.copyToChannel(TUNE, 0);
  return looped(context, buffer);
};

export const microphone: Source = async (context, signal) => {
  const mediaStream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((error) => {
    throw new Error(`The microphone could not be opened: ${error.message}`);
  });
  const release = (): void => {
    for (const track of mediaStream.getTracks()) track.stop();
  };
  // Permission may come long after the user has moved on.
  if (signal.aborted) release();
  signal.throwIfAborted();
  signal.addEventListener("abort", release);
  return new MediaStreamAudioSourceNode(context, { mediaStream });
};

export const fromFile =
  (file: File): Source =>
  async (context, signal) => {
    const buffer = await context.decodeAudioData(await file.arrayBuffer()).catch(() => {
      throw new Error(`${file.name} is not a sound that this browser can read.`);
    });
    signal.throwIfAborted();
    return looped(context, buffer);
  };

export async function listen(
  source: Source,
  signal: AbortSignal,
  onSamples: (samples: Float32Array) => void,
): Promise<void> {
  if (!isSecureContext) throw new Error("Browsers give a page the samples of live sound only over HTTPS.");
  const context = new AudioContext({ sampleRate: RATE });
  signal.addEventListener("abort", () => context.close());
  await context.audioWorklet.addModule(tapUrl);
  signal.throwIfAborted();
  const tap = new AudioWorkletNode(context, "tap", {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: "explicit",
  });
  tap.port.onmessage = ({ data }) => signal.aborted || onSamples(data);
  (await source(context, signal)).connect(tap);
}
