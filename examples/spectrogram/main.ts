import { plan } from "fftgen";
import { element, onFile, openDevice, showProblem, whileBusy } from "../shared/page.ts";
import { painter, resultTexture, writableBuffer } from "../shared/painter.ts";
import { builtIn, builtInSound, fromFile, listen, microphone, RATE, type Source } from "./sound.ts";

const FRAME = 2048;
const HOP = 512;
/** 512 frames. */
const SAMPLES = 263_680;
const [LOWEST, HIGHEST] = [100, 12_000];

const device = await openDevice();
const stft = await plan(device, {
  op: "stft",
  shape: [SAMPLES],
  frame: FRAME,
  hop: HOP,
  center: false,
  output: { value: "db", texture: { format: "r32float" } },
});
const [frames, bins] = stft.sizes().outputShape;
const input = writableBuffer(device, stft.inputBytes);
const output = resultTexture(device, [bins, frames]);
const bound = stft.bind({ input, output });

// Time runs across and frequency up, in octaves. A full-scale sine under a Hann window has the magnitude FRAME / 4.
const PAINT = /* wgsl */ `
@group(0) @binding(0) var levels: texture_2d<f32>;
fn paint(uv: vec2f) -> vec3f {
  let bin = ${(LOWEST * FRAME) / RATE} * pow(${HIGHEST / LOWEST}, 1 - uv.y);
  let at = vec2u(vec2f(bin, uv.x * ${frames}));
  let db = mix(textureLoad(levels, at, 0).r, textureLoad(levels, at + vec2u(1, 0), 0).r, fract(bin));
  return heat((db - ${20 * Math.log10(FRAME / 4)} + 90) / 80);
}`;
const paint = painter(device, element("view"), PAINT, [output.createView()]);

for (const hertz of [100, 200, 500, 1000, 2000, 5000, 10_000]) {
  const tick = element("ticks").appendChild(document.createElement("span"));
  tick.textContent = hertz < 1000 ? `${hertz} Hz` : `${hertz / 1000} kHz`;
  tick.style.bottom = `${(100 * Math.log(hertz / LOWEST)) / Math.log(HIGHEST / LOWEST)}%`;
}

const history = builtInSound().slice(0, SAMPLES);
const arrived: Float32Array[] = [];

function draw(): void {
  for (const block of arrived.splice(0)) history.copyWithin(0, block.length).set(block, SAMPLES - block.length);
  device.queue.writeBuffer(input, 0, history);
  const encoder = device.createCommandEncoder();
  bound.encode(encoder);
  paint(encoder);
  device.queue.submit([encoder.finish()]);
}

let stop: (() => void) | undefined;

async function play(source?: Source): Promise<void> {
  showProblem("");
  stop?.();
  stop = undefined;
  if (source) stop = await listen(source, (block) => arrived.push(block));
  element("stop").disabled = !stop;
}

element("built-in").onclick = () => play(builtIn);
element("microphone").onclick = () => play(microphone);
element("stop").onclick = () => play();
onFile((file) => play(fromFile(file)));

await whileBusy(device, draw);
requestAnimationFrame(async function next() {
  if (arrived.length > 0) await whileBusy(device, draw);
  requestAnimationFrame(next);
});
