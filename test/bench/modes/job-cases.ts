/** Whole jobs that users have, each as one descriptor. */
import { melFilterbank } from "../../../compiler/api/arrays/mel.ts";
import type { Case } from "../cases.ts";

const job = (name: string, descriptor: Case["descriptor"], more: Partial<Case> = {}): Case => ({
  group: "jobs",
  name,
  descriptor,
  ...more,
});

const OCEAN_SECONDS = 0.125;

function oceanClock(device: GPUDevice) {
  const seconds = device.createBuffer({ size: 4, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(seconds, 0, Float32Array.of(OCEAN_SECONDS));
  return { seconds };
}

const ROWS = { op: "fft", shape: [32768, 1024], axes: [1] } as const;
export const PLAIN_ROWS = job("fft 1024", ROWS);

export const HOOKED_ROWS = job(
  "fft 1024 with a trivial hook",
  { ...ROWS, load: "fn load(value: Complex, at: array<u32, 2>) -> Complex { return 2 * value; }" },
  { twins: { load: ([re, im]) => [2 * re, 2 * im] } },
);

export const REVERB = job("reverb", { op: "convolve", mode: "stream", shape: [2, 512], kernelShape: [2, 144_000] });

export const JOBS: Case[] = [
  job("whisper", {
    op: "stft",
    shape: [480_000],
    frame: 400,
    hop: 160,
    frames: 3000,
    output: {
      value: "power",
      filterbank: melFilterbank({ sampleRate: 16_000, frame: 400, bands: 80 }),
      strides: [1, 3000],
    },
  }),
  job("bloom", { op: "convolve", mode: "same", shape: [3, 270, 480], axes: [1, 2], kernelShape: [3, 129, 129] }),
  job("waterfall", { ...ROWS, shape: [800, 1024], input: { window: "hamming" }, output: { shift: true, value: "db" } }),
  REVERB,
  job("live-stft", { op: "stft", shape: [2, 512], frame: 1024, stream: true }),
  job("live-istft", { op: "istft", shape: [2, 2, 513], frame: 1024, stream: true }),
  job(
    "ocean",
    {
      op: "ifft",
      shape: [12, 256, 256],
      axes: [1, 2],
      norm: "forward",
      input: { shift: true },
      output: { texture: { format: "rg32float" } },
      load: `@group(1) @binding(0) var<uniform> seconds: f32;
        fn load(value: Complex, at: array<u32, 3>) -> Complex {
          let angle = seconds * sqrt(length(vec2f(f32(at[1]), f32(at[2])) - 128));
          return complex_mul(value, Complex(cos(angle), sin(angle)));
        }`,
    },
    {
      resources: oceanClock,
      twins: {
        load([re, im], [, y, x]) {
          const angle = OCEAN_SECONDS * Math.sqrt(Math.hypot(y - 128, x - 128));
          return [re * Math.cos(angle) - im * Math.sin(angle), re * Math.sin(angle) + im * Math.cos(angle)];
        },
      },
    },
  ),
  job(
    "poisson",
    {
      op: "convolve",
      mode: "circular",
      shape: [128, 128, 128],
      precision: "f64",
      product: `fn product(signal: Complex, kernel: Complex, at: array<u32, 3>) -> Complex {
          let bin = vec3u(at[0], at[1], at[2]);
          let k = vec3i(min(bin, 128 - bin));
          let squared = dot(k, k);
          return complex_scale(signal, real_div(real_from_i32(-min(squared, 1)), real_from_i32(max(squared, 1))));
        }`,
    },
    {
      twins: {
        product(signal, _, at) {
          const squared = at.reduce((sum, bin) => sum + Math.min(bin, 128 - bin) ** 2, 0);
          return signal.map((part) => squared && -part / squared);
        },
      },
    },
  ),
  job(
    "phase correlation",
    {
      op: "correlate",
      mode: "circular",
      shape: [512, 512],
      kernelShape: [512, 512],
      input: { texture: { format: "rgba8unorm" } },
      product: `fn product(signal: Complex, kernel: Complex, at: array<u32, 2>) -> Complex {
          let cross = complex_mul(signal, kernel);
          return cross / (length(cross) + 1000);
        }`,
    },
    {
      twins: {
        product([a, b], [c, d]) {
          const cross = [a * c - b * d, a * d + b * c];
          return cross.map((part) => part / (Math.hypot(...cross) + 1000));
        },
      },
    },
  ),
  PLAIN_ROWS,
  HOOKED_ROWS,
];
