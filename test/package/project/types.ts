import {
  convolve,
  fft,
  irfft,
  type NdArray,
  plan,
  readBuffer,
  resample,
  rfft,
  type Signal,
  stft,
  welch,
  zoom_fft,
} from "fftgen";
import { compile } from "fftgen/compiler";
import { defineConfig } from "fftgen/config";
import * as sync from "fftgen/sync";
import "fftgen/generated/fft1024";
import "fftgen/loader";
import { requestDevice } from "fftgen/node";
import fftgen from "fftgen/plugin";
import { allExtensions, load } from "fftgen/runtime";
import { create } from "./fft/spectrum.js";

const device: GPUDevice = await requestDevice();
const spectrum = await create(device);
const singles: Float32Array<ArrayBuffer> = await spectrum.run(new Float32Array(64));

const input = device.createBuffer({ size: 512, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
device.queue.writeBuffer(input, 0, singles);
using bound = spectrum.bind({ input, output: input, batch: 1 });
bound.encode(device.createCommandEncoder());
await readBuffer(device, input);
// @ts-expect-error
spectrum.bind({ input: 1, output: input, batch: 1 });
// @ts-expect-error
device.createBuffer({ size: "large" });
// @ts-expect-error
await plan({}, { op: "fft", shape: [8] });

const doubles = await plan(device, { op: "fft", shape: [8], precision: "f64" });
// @ts-expect-error
await doubles.run(singles);

const gate = await plan(device, {
  op: "pipeline",
  inputs: {
    x: { shape: [null, 8] },
    gain: { shape: [] },
    w: { shape: [5], constant: true },
    z: { shape: [], state: true },
  },
  source: "y = rfft(x) * gain * w",
  outputs: { y: { planar: true } },
});
await gate.setConstants({ w: singles });
export const parts: Float32Array<ArrayBuffer> = (await gate.run({ x: singles, gain: 2 })).y.data.re;
// @ts-expect-error
await gate.run({ x: 1, gain: 2 });
// @ts-expect-error
await gate.run({ x: singles });
// @ts-expect-error
await gate.setConstants({ w: new Float64Array(5) });

await load(device, compile({ op: "fft", shape: [8] }), allExtensions);
defineConfig({ transforms: { spectrum: { op: "rfft", shape: [8] } } });
fftgen.vite({ target: "portable" });
// @ts-expect-error
fftgen.webpack({ target: "phone" });

type Singles = NdArray<Float32Array<ArrayBuffer>>;
type Doubles = NdArray<Float64Array<ArrayBuffer>>;

/** `typeOf(value).is<Type>()` compiles only if that is exactly the value's type. */
declare function typeOf<Actual>(value: Actual): {
  is<Wanted>(
    ...mismatch: [Actual, Wanted] extends [Wanted, Actual] ? (0 extends 1 & Actual ? [never] : []) : [never]
  ): void;
};
declare const anySignal: Signal;

typeOf(await irfft(await rfft(singles))).is<Singles>();
typeOf(await fft([singles, singles], { axis: 0 })).is<Singles>();
typeOf(await fft({ re: singles, im: singles })).is<Singles>();
typeOf(await fft([[1, 2]], { precision: "f32" })).is<Singles>();
typeOf(await stft(singles, { frame: 8 })).is<Singles>();
typeOf(await zoom_fft(singles, [0.1, 0.2])).is<Singles>();
typeOf(await convolve(singles, singles)).is<Singles>();
typeOf(await resample(singles, 4)).is<Singles>();
typeOf(await resample(singles, 4, { t: [0, 1] })).is<[Singles, Doubles]>();
typeOf(await welch(singles)).is<[Doubles, Singles]>();
typeOf(await fft([1, 2])).is<Doubles>();
typeOf(await fft(new Int16Array(2))).is<Doubles>();
typeOf(await fft({ re: singles, im: [1] })).is<Doubles>();
typeOf(await convolve(singles, [1, 2])).is<Doubles>();
typeOf(await fft(singles, { precision: "f64" })).is<Doubles>();
typeOf((await fft(anySignal)).data).is<Singles["data"] | Doubles["data"]>();
typeOf(sync.rfft(singles)).is<Singles>();
typeOf(sync.hilbert(new Float64Array(4))).is<Doubles>();
// @ts-expect-error
typeOf(sync.rfft(singles)).is<Doubles>();
// @ts-expect-error
await fft(singles, { axes: [0] });
// @ts-expect-error
await stft(singles);
// @ts-expect-error
sync.fft(singles, { device });
