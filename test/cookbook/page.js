/** Uses the recipes as an application would. It is bundled beside them. */
import * as THREE from "three/webgpu";
import { createBloom } from "./bloom.ts";
import { createEncoder } from "./encoder.ts";

async function encode(model, audio) {
  const encoder = await createEncoder(Uint8Array.from(model));
  await encoder(new Float32Array(100_000).fill(0.5));
  return [...(await encoder(Float32Array.from(audio))).sums.data];
}

async function bloom(width, height, glare, shape) {
  const renderer = await new THREE.WebGPURenderer().init();
  renderer.setSize(width, height);
  renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  const lamp = new THREE.Mesh(new THREE.CircleGeometry(0.3), new THREE.MeshBasicMaterial());
  lamp.material.color.setRGB(4, 2, 3);
  lamp.position.set(0.5, 0.3, -1);
  const scene = new THREE.Scene().add(lamp);
  scene.background = new THREE.Color(0.25, 0.5, 0.125);
  const camera = new THREE.OrthographicCamera();

  const screen = new THREE.RenderTarget(width, height, { type: THREE.FloatType });
  renderer.setRenderTarget(screen);
  const pixels = async () => [...(await renderer.readRenderTargetPixelsAsync(screen, 0, 0, width, height))];
  renderer.render(scene, camera);
  const plain = await pixels();
  const render = await createBloom(renderer, { data: Float32Array.from(glare), shape });
  render(scene, camera);
  return { plain, bloomed: await pixels() };
}

/** The first `length` samples of a sound, played through the node that `makeNode` gives. */
async function play(sound, length, makeNode) {
  const context = new OfflineAudioContext(1, length, 48000);
  const source = new AudioBufferSourceNode(context, { buffer: audioBuffer(sound) });
  source.connect(await makeNode(context)).connect(context.destination);
  source.start();
  return (await context.startRendering()).getChannelData(0);
}

function audioBuffer(samples) {
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: 48000 });
  buffer.copyToChannel(Float32Array.from(samples), 0);
  return buffer;
}

const worklet = (name, processorOptions) => async (context) => {
  await context.audioWorklet.addModule(`${name}.js`);
  return new AudioWorkletNode(context, name, { processorOptions });
};

const denoise = async (sound) => [...(await play(sound, sound.length, worklet("denoiser")))];

async function reverberate(sound, response) {
  const length = sound.length + response.length;
  const convolver = (context) =>
    new ConvolverNode(context, { disableNormalization: true, buffer: audioBuffer(response) });
  const [ours, webAudio] = await Promise.all(
    [worklet("reverb", { response }), convolver].map((node) => play(sound, length, node)),
  );
  return { ours: [...ours], webAudio: [...webAudio] };
}

globalThis.trials = { encode, bloom, denoise, reverberate };
