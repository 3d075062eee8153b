import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../../compiler/descriptor/limits.ts";
import { resolve } from "../../compiler/descriptor/resolve.ts";
import { descriptorSchema } from "../../compiler/descriptor/schema.ts";
import { DescriptorError, FftError, LimitError } from "../../runtime/errors.ts";
import { Draws } from "../support/draws.ts";
import { randomCase } from "../support/random-case.ts";

const fft = (fields: object) => ({ op: "fft", shape: [4, 8], ...fields });
const convolve = (fields: object) => fft({ op: "convolve", kernelShape: [3, 3], ...fields });
const stft = (fields: object) => ({ op: "stft", shape: [100], frame: 16, ...fields });
const istft = (fields: object) => ({ op: "istft", shape: [10, 9], frame: 16, ...fields });

const MISTAKES: [unknown, RegExp][] = [
  [undefined, /`descriptor` is undefined/],
  [{ shape: [8] }, /`op` is missing. Give one of fft, ifft/],
  [{ op: "fft", shpae: [8] }, /`shpae` is not a field.*Did you mean `shape`\?/],
  [fft({ inplace: true }), /Did you mean `inPlace`\?/],
  [fft({ input: { stride: [1] } }), /`input.stride` .*Did you mean `input.strides`\?/],
  [fft({ strides: [1] }), /Did you mean `input.strides` or `output.strides`\?/],
  [fft({ op: "FFT" }), /Did you mean "fft"\?/],
  [fft({ norm: "orthonal" }), /`norm` .*one of backward, ortho, forward\.$/],
  [fft({ input: { window: "hanning" } }), /`input.window` .*one of hann, /],
  [fft({ input: { window: ["hann", "tuky"] } }), /`input.window\[1\]` .*one of hann, /],
  [stft({ window: "chebwin" }), /gaussian, which may end in _symmetric, or a list of the window's values\.$/],
  [stft({ window: "kaiser" }), /needs its beta/],
  [stft({ window: ["kaisr", 8] }), /`window\[0\]` is "kaisr", but must be one of hann, /],
  [stft({ window: ["kaiser", 800] }), /beta 800, which must be at most 700/],
  [stft({ window: ["gaussian", 0] }), /must be above 0/],
  [fft({ input: { window: ["hann", 2] } }), /`input.window` is hann, which has no parameter/],
  [fft({ op: "hfft" }), /stft, istft, pipeline\.$/],
  [fft({ shape: Int32Array.of(16) }), /`shape` is a Int32Array.*Array.from/],
  [stft({ window: Float32Array.of(1, Number.NaN) }), /`window\[1\]` is NaN/],
  [fft({ shape: 8 }), /`shape` is 8, but must be of type Array/],
  [fft({ shape: [] }), /`shape` is empty/],
  [fft({ shape: [4, 0] }), /`shape\[1\]` is 0, but must be at least 1/],
  [fft({ shape: [2.5] }), /`shape\[0\]` is 2.5, but must be a whole number/],
  [fft({ shape: [Number.NaN] }), /`shape\[0\]` is NaN/],
  [fft({ shape: [4, null] }), /`shape\[1\]` is null/],
  [fft({ shape: [null] }), /only a batch/],
  [fft({ shape: [null, 8], axes: [0] }), /`axes` includes the null batch/],
  [fft({ axes: [2] }), /`axes` holds 2.*Use -2 to 1/],
  [fft({ axes: [1, -1] }), /names axis 1 twice/],
  [fft({ axes: [1], s: [4, 4] }), /`s` .*one length for each/],
  [fft({ op: "irfft" }), /`s` is required.*\[4, 14\] or \[4, 15\]/],
  [fft({ op: "dct", type: 1, shape: [1] }), /not defined for length 1/],
  [fft({ type: 2 }), /`type` does not apply to fft/],
  [fft({ window: "hann" }), /Use `input.window` instead/],
  [fft({ input: { window: [1, 1, 1, 1] } }), /covers 1 of 2/],
  [fft({ axes: [1], input: { window: [1, 1] } }), /has 2 values for axis 1. Give 8/],
  [fft({ input: { strides: [1] } }), /`input.strides` .*2 axes/],
  [fft({ output: { strides: [7, 1] } }), /overlap. Give axis 0 a stride of at least 8/],
  [fft({ output: { strides: [0, 1] } }), /overlap/],
  [fft({ op: "rfft", input: { planar: true } }), /`input.planar` .*is real/],
  [fft({ input: { pairs: true } }), /`input.pairs` needs `precision` "f64"/],
  [fft({ inPlace: true, input: { planar: true } }), /both planar/],
  [fft({ input: { generated: true } }), /needs a `load` hook/],
  [fft({ input: { texture: { format: "r32float" } } }), /has one channel/],
  [fft({ input: { texture: { format: "rg32float", channels: "rb" } } }), /`input.texture.channels` is "rb"/],
  [fft({ input: { texture: { format: "rg32float", channels: "r);" } } }), /two different letters/],
  [fft({ precision: "f64", output: { texture: { format: "rg32float" } } }), /needs `precision` "f32"/],
  [fft({ axes: [0], output: { filterbank: [[1, 1, 1, 1]] } }), /Set `output.value`/],
  [fft({ output: { value: "power", filterbank: [[1]] } }), /several are transformed/],
  [stft({ output: { value: "power", filterbank: [[1]] } }), /`output.filterbank\[0\]` has 1 weights. Give 9/],
  [fft({ axes: [0], output: { value: "phase", filterbank: [[1, 1, 1, 1]] } }), /cannot add up angles/],
  [fft({ axes: [0], output: { value: "db", filterbank: [[1, -1, 1, 1]] } }), /filterbank\[0\]` has a negative weight/],
  [convolve({ kernelShape: undefined }), /`kernelShape` is required/],
  [convolve({ axes: [1] }), /is 3 on batch axis 0/],
  [convolve({ kernelShape: [5, 3], mode: "valid" }), /longer than the signal on axis 0 and shorter on axis 1/],
  [convolve({ kernelShape: [9], mode: "circular" }), /longer than the signal's 8/],
  [convolve({ shape: [null, 8], kernelShape: [3], mode: "stream" }), /a stream keeps state/],
  [stft({ frame: undefined }), /`frame` is required/],
  [stft({ frame: 200 }), /needs at least 101 samples/],
  [stft({ frames: 27 }), /give only 26/],
  [istft({ frame: 20 }), /has 9 bins.*has 11/],
  [stft({ fftLength: 8 }), /`fftLength` is 8, shorter than `frame`/],
  [stft({ pad: "constant", center: false }), /`pad` does not apply when `center` is false/],
  [istft({ shape: [10, 16] }), /For a complex signal, set `complex`/],
  [stft({ stream: true, hop: 8 }), /whole hops of 8. Use 104/],
  [stft({ stream: true, shape: [null, 8] }), /a stream keeps state/],
  [stft({ stream: true, pad: "reflect" }), /a stream is silent before it starts/],
  [stft({ stream: true, frames: 2 }), /`frames` does not apply to a stream/],
  [istft({ stream: true, hop: 16 }), /cannot be inverted.*Use a smaller `hop`,/],
  [convolve({ stream: true }), /Use `mode` instead/],
  [istft({ hop: 16 }), /cannot be inverted.*sample 8/],
  [istft({ center: false }), /cannot be inverted.*Set `center` to true/],
  [istft({ shape: [null, 9], hop: 17, window: "hamming" }), /cannot be inverted/],
];

test.each(MISTAKES)("%j is refused: %s", (descriptor, message) => {
  expect(() => resolve(descriptor)).toThrow(message);
  expect(() => resolve(descriptor)).toThrow(DescriptorError);
});

test.each<[string, object]>([
  ["rank", fft({ shape: Array(LIMITS.rank + 1).fill(1) })],
  ["length", fft({ shape: [2 ** 31 - 1] })],
  ["padded length", fft({ s: [2 ** 29] })],
  ["size", fft({ shape: [1e300, 1e300] })],
  ["entry", fft({ shape: Array(LIMITS.rank).fill(2 ** 28) })],
  ["stride", fft({ input: { strides: [2 ** 30, 1] } })],
  ["batch", fft({ shape: [2 ** 20, 2 ** 20, 2], axes: [2] })],
  ["window", stft({ window: Array(2 ** 30) })],
  ["typed window", stft({ window: new Uint8Array(2 ** 24) })],
  ["weight", stft({ window: [1, Infinity] })],
  ["hook", fft({ load: " ".repeat(LIMITS.hookCharacters + 1) })],
])("a %s past its limit is refused", (_, descriptor) => {
  expect(() => resolve(descriptor)).toThrow(LimitError);
});

test("a descriptor with one field replaced by anything resolves, or is refused in words", () => {
  const value = fc.oneof(
    fc.anything(),
    fc.array(fc.option(fc.integer({ min: -3, max: 40 })), { maxLength: 4 }),
    fc.nat(70),
  );
  const field = fc.constantFrom(...Object.keys(descriptorSchema.entries));
  const property = fc.property(fc.nat(), field, value, (seed, name, replacement) => {
    const descriptor = { ...randomCase(Draws.seeded(seed), 100).descriptor, [name]: replacement };
    try {
      expect(resolve(descriptor).scale).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toBeInstanceOf(FftError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});
