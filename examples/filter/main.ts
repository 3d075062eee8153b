import { plan } from "fftgen";
import { element, onFile, openDevice, sliderValue, whileBusy } from "../shared/page.ts";
import { painter, resultTexture, writableBuffer } from "../shared/painter.ts";
import { drawFile, drawScene } from "./picture.ts";

const SIZE = 512;

/** The band's edges are soft, or the picture would ring. */
const GAIN = /* wgsl */ `
struct Band { low: f32, high: f32 }
fn gain(band: Band, frequency: vec2f) -> f32 {
  let radius = max(length(frequency), 0.01);
  let aboveLow = select(smoothstep(0.7, 1.3, radius / band.low), 1, band.low == 0);
  return aboveLow * (1 - smoothstep(0.7, 1.3, radius / band.high));
}`;

const device = await openDevice();

// The strides pick red, green and blue out of the canvas's interleaved RGBA.
const filter = await plan(device, {
  op: "convolve",
  mode: "circular",
  shape: [3, SIZE, SIZE],
  axes: [1, 2],
  input: { strides: [1, 2048, 4] },
  output: { texture: { format: "r32float" } },
  product: `${GAIN}
    @group(1) @binding(0) var<uniform> band: Band;
    fn product(signal: Complex, kernel: Complex, at: array<u32, 3>) -> Complex {
      let bin = vec2u(at[1], at[2]);
      return signal * gain(band, vec2f(min(bin, ${SIZE} - bin)));
    }`,
});

// Of the green channel. The window keeps the picture's borders from drawing a cross through it.
const spectrum = await plan(device, {
  op: "fft",
  shape: [SIZE, SIZE],
  input: { real: true, strides: [2048, 4], offset: 1, window: "tukey" },
  output: { shift: true, value: "db", texture: { format: "r32float" } },
});

const input = writableBuffer(device, 16 * SIZE * SIZE);
const band = writableBuffer(device, 8, GPUBufferUsage.UNIFORM);
const [filtered, levels] = [resultTexture(device, [SIZE, SIZE, 3]), resultTexture(device, [SIZE, SIZE])];
const bindings = [
  filter.bind({ input, output: filtered, resources: { band } }),
  spectrum.bind({ input, output: levels }),
];

const PAINT_SPECTRUM = /* wgsl */ `${GAIN}
@group(0) @binding(0) var levels: texture_2d<f32>;
@group(0) @binding(1) var<uniform> band: Band;
fn paint(uv: vec2f) -> vec3f {
  let level = (textureLoad(levels, vec2u(uv * ${SIZE}), 0).r + 5) / 60;
  return mix(vec3f(0.5, 0.55, 0.7) * level, heat(level), gain(band, (uv - 0.5) * ${SIZE}));
}`;
// Without the mean, the rest is shown around grey.
const PAINT_FILTERED = /* wgsl */ `${GAIN}
@group(0) @binding(0) var planes: texture_2d_array<f32>;
@group(0) @binding(1) var<uniform> band: Band;
fn paint(uv: vec2f) -> vec3f {
  let at = vec2u(uv * ${SIZE});
  let colour = vec3f(textureLoad(planes, at, 0, 0).r, textureLoad(planes, at, 1, 0).r, textureLoad(planes, at, 2, 0).r);
  return colour + 0.5 * (1 - gain(band, vec2f(0)));
}`;
const painters = [
  painter(device, element("spectrum"), PAINT_SPECTRUM, [levels.createView(), { buffer: band }]),
  painter(device, element("filtered"), PAINT_FILTERED, [filtered.createView(), { buffer: band }]),
];

function draw(): void {
  device.queue.writeBuffer(band, 0, Float32Array.of(sliderValue("low"), sliderValue("high")));
  const encoder = device.createCommandEncoder();
  for (const bound of bindings) bound.encode(encoder);
  for (const paint of painters) paint(encoder);
  device.queue.submit([encoder.finish()]);
}

const picture = element<HTMLCanvasElement>("picture").getContext("2d", {
  willReadFrequently: true,
}) as CanvasRenderingContext2D;

const show = (drawPicture: () => unknown) =>
  whileBusy(device, async () => {
    await drawPicture();
    const { data } = picture.getImageData(0, 0, SIZE, SIZE);
    device.queue.writeBuffer(
      input,
      0,
      new Float32Array(data).map((byte) => byte / 255),
    );
    draw();
  });

for (const id of ["low", "high"]) element(id).oninput = () => whileBusy(device, draw);
onFile((file) => show(() => drawFile(picture, file)));
await show(() => drawScene(picture));
