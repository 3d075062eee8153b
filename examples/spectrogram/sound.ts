/** The sources of sound, all played through one tap. */
import tapUrl from "./tap.js?url&no-inline";

export const RATE = 48000;

/** Plucked notes over a steady bass, and a bird. */
export function builtInSound(): Float32Array<ArrayBuffer> {
  const samples = new Float32Array(6 * RATE);
  function add(start: number, seconds: number, hertz: (t: number) => number, level: (t: number) => number): void {
    let phase = 0;
    for (let index = 0; index < seconds * RATE; index++) {
      const t = index / RATE;
      phase += (2 * Math.PI * hertz(t)) / RATE;
      const fade = Math.min(1, t / 0.02, (seconds - t) / 0.06);
      samples[(Math.round(start * RATE) + index) % samples.length] += fade * level(t) * Math.sin(phase);
    }
  }
  add(
    0,
    6,
    () => 165,
    () => 0.012,
  );
  for (const [beat, semitones] of [0, 3, 7, 12, 10, 7, 5, 8, 12, 7, 3, 2].entries()) {
    for (let partial = 1; partial <= 8; partial++) {
      const hertz = 330 * 2 ** (semitones / 12) * partial;
      add(
        beat / 2,
        0.9,
        () => hertz,
        (t) => (0.2 / partial ** 1.7) * Math.exp(-t * (3 + 1.5 * partial)),
      );
    }
  }
  add(
    0.9,
    1.5,
    (t) => 5200 + 1500 * t + 500 * Math.sin(32 * t),
    () => 0.02,
  );
  for (const start of [3.2, 3.8, 4.4, 5])
    add(
      start,
      0.45,
      (t) => 9500 - 22000 * t + 28000 * t * t,
      () => 0.03,
    );
  return samples;
}

export type Source = (context: AudioContext) => Promise<AudioNode>;

function looped(context: AudioContext, buffer: AudioBuffer): AudioNode {
  const node = new AudioBufferSourceNode(context, { buffer, loop: true });
  node.connect(context.destination);
  node.start();
  return node;
}

export const builtIn: Source = async (context) => {
  const samples = builtInSound();
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
  buffer.copyToChannel(samples, 0);
  return looped(context, buffer);
};

export const microphone: Source = async (context) =>
  context.createMediaStreamSource(await navigator.mediaDevices.getUserMedia({ audio: true }));

export const fromFile =
  (file: File): Source =>
  async (context) =>
    looped(context, await context.decodeAudioData(await file.arrayBuffer()));

/** Resolves to a function that stops the sound. */
export async function listen(source: Source, onSamples: (samples: Float32Array) => void): Promise<() => void> {
  const context = new AudioContext({ sampleRate: RATE });
  await context.audioWorklet.addModule(tapUrl);
  const tap = new AudioWorkletNode(context, "tap", {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: "explicit",
  });
  tap.port.onmessage = (event) => onSamples(event.data);
  const node = await source(context);
  node.connect(tap);
  return () => {
    if (node instanceof MediaStreamAudioSourceNode) for (const track of node.mediaStream.getTracks()) track.stop();
    context.close();
  };
}
