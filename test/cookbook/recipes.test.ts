/** The recipes that run in Node, each against a definition that is not fftgen's. */
import { tgpu } from "typegpu";
import { describe, expect, test } from "vitest";
import { plan } from "../../compiler/api/index.ts";
import { testDevice } from "../support/device.ts";
import { noise, relativeError } from "../support/numbers.ts";
import { definition, extractRecipes } from "./recipes.ts";

const folder = extractRecipes();
const recipe = (name) => import(`${folder}/${name}.ts`);
const single = ({ data }) => Float32Array.from(data);
const largestDifference = (actual, expected) => {
  expect(actual.length).toBe(expected.length);
  return expected.reduce((most, value, at) => Math.max(most, Math.abs(value - actual[at])), 0);
};

describe.for(["gpu", "cpu"])("on the %s", (where) => {
  const open = async () => (where === "cpu" ? "cpu" : await testDevice());

  test.for([80, 128])("Whisper's log-mel of %i bands", async (bands) => {
    const expected = await definition(`whisper(${bands})`, ["audio", "features"]);
    const logMel = await plan(await open(), (await recipe("whisper")).whisperFeatures(bands));
    const { features } = await logMel.run({ audio: single(expected.audio) });
    expect(features.shape).toEqual(expected.features.shape);
    expect(largestDifference(features.data, expected.features.data)).toBeLessThan(1e-4);
  });

  test.for([
    ["fbank", "planFbank", 80],
    ["mfcc", "planMfcc", 23],
  ])("Kaldi's %s", async ([name, planner, bands]) => {
    const { pcm, features } = await definition(`kaldi("${name}", ${bands})`, ["pcm", "features"]);
    const frontEnd = await (await recipe("kaldi"))[planner](await open());
    const { [name]: actual } = await frontEnd.run({ pcm: Int16Array.from(pcm.data) });
    expect(actual.shape).toEqual(features.shape);
    // Kaldi computes its mel weights and its transform in f32.
    expect(relativeError(actual.data, features.data)).toBeLessThan(1e-5);
  });

  test("sub-pixel registration", async () => {
    const { image, frame, shift } = await definition("registration()", ["image", "frame", "shift"]);
    const register = await (await recipe("register")).planRegistration(await open(), image.shape);
    await register.setConstants({ image: single(image) });
    const found = (await register.run({ frame: single(frame) })).shift.data;
    expect(largestDifference(found, shift.data)).toBeLessThan(1e-5);
    expect(largestDifference(found, [-3.35, 7.6])).toBeLessThan(0.051);
  });

  test("deconvolution", async () => {
    const { image, psf, sharp } = await definition("deconvolution(3)", ["image", "psf", "sharp"]);
    const deconvolve = await (await recipe("deconvolve")).planDeconvolution(await open(), image.shape, psf.shape, 3);
    await deconvolve.setConstants({ psf: single(psf) });
    expect(relativeError((await deconvolve.run({ image: single(image) })).sharp.data, sharp.data)).toBeLessThan(1e-5);
  });

  test("template matching, also beside a flat patch", async () => {
    const { image, template, score } = await definition("matching()", ["image", "template", "score"]);
    const match = await (await recipe("match")).planMatching(await open(), image.shape, template.shape);
    await match.setConstants({ template: single(template) });
    const found = await match.run({ image: single(image) });
    expect(largestDifference(found.score.data, score.data)).toBeLessThan(1e-3);
    expect([...found.corner.data]).toEqual([31, 44]);
  });

  test("one blur takes images of two sizes", async () => {
    const blur = await (await recipe("blur")).createBlur(await open(), 2.5);
    for (const [height, width] of [
      [75, 130],
      [9, 5],
    ]) {
      const { pixels, blurred } = await definition(`blur(${height}, ${width}, 2.5)`, ["pixels", "blurred"]);
      const data = Uint8ClampedArray.from(pixels.data);
      await blur({ data, width, height });
      expect(largestDifference(data, blurred.data)).toBeLessThan(0.501);
    }
  });

  test("the waterfall", async () => {
    const expected = await definition("waterfall()", ["iq", "rows"]);
    const waterfall = await (await recipe("waterfall")).planWaterfall(await open());
    const { rows } = await waterfall.run({ iq: Uint8Array.from(expected.iq.data) });
    const amplitudes = ({ data }) => data.map((decibels) => 10 ** (decibels / 20));
    expect(rows.shape).toEqual(expected.rows.shape);
    expect(relativeError(amplitudes(rows), amplitudes(expected.rows))).toBeLessThan(2e-6);
  });

  test("the zoomed band", async () => {
    const { iq, amplitude } = await definition("zoom(3000, 48000, -1300, -900)", ["iq", "amplitude"]);
    const zoom = await (await recipe("zoom")).planZoom(await open(), 3000, 48000, -1300, -900);
    const actual = (await zoom.run({ iq: Int16Array.from(iq.data) })).amplitude;
    expect(relativeError(actual.data, amplitude.data)).toBeLessThan(2e-6);
  });

  test("the channeliser", async () => {
    const { iq, taps, channels } = await definition("channeliser()", ["iq", "taps", "channels"]);
    const channeliser = await (await recipe("channeliser")).planChanneliser(await open());
    await channeliser.setConstants({ taps: single(taps) });
    const actual = (await channeliser.run({ iq: single(iq) })).channels;
    expect(actual.shape).toEqual(channels.shape);
    expect(relativeError(actual.data, channels.data)).toBeLessThan(2e-6);
  });

  test("a hundred steps of Navier-Stokes", async () => {
    const { start, end } = await definition("navier_stokes(32, 0.01, 0.5)", ["start", "end"]);
    const fluid = await (await recipe("fluid")).planFluid(await open(), 32);
    let w = single(start);
    for (let step = 0; step < 100; step++) w = (await fluid.run({ w, dt: 0.005, viscosity: 0.01 })).w.data;
    expect(relativeError(start.data, end.data)).toBeGreaterThan(0.2);
    // The error of a second-order step, which is far above the rounding.
    expect(relativeError(w, end.data)).toBeLessThan(5e-5);
  });

  test("a hundred steps of Schrödinger", async () => {
    const { start, potential, end } = await definition("schroedinger(32, 0.2)", ["start", "potential", "end"]);
    const wave = await (await recipe("schroedinger")).planSchroedinger(await open(), 32);
    await wave.setConstants({ potential: single(potential), dt: 0.002 });
    let psi = single(start);
    for (let run = 0; run < 10; run++) psi = (await wave.run({ psi })).psi.data;
    expect(relativeError(start.data, end.data)).toBeGreaterThan(0.2);
    expect(relativeError(psi, end.data)).toBeLessThan(5e-5);
  });
});

test("a transform on TypeGPU's buffers", async () => {
  const root = tgpu.initFromDevice({ device: await testDevice() });
  const { field, transform } = await (await recipe("typegpu")).createFft2(root, 24, 40);
  const data = noise(2 * 24 * 40);
  field.write(data.buffer);
  transform();
  const actual = (await field.read()).flatMap(({ x, y }) => [x, y]);
  const { spectrum } = await definition("fft2(x)", ["spectrum"], { x: { data, shape: [24, 40], complex: true } });
  expect(relativeError(actual, spectrum.data)).toBeLessThan(3e-7);
});

test.for([
  [44100, 48000],
  [48000, 16000],
])("resampling from %i to %i Hz", async ([from, to]) => {
  const chord = (rate) =>
    Float32Array.from({ length: rate / 4 }, (_, sample) => {
      const time = sample / rate;
      return Math.exp(-(((time - 0.125) / 0.03) ** 2)) * (Math.sin(2765 * time) + Math.cos(39001 * time));
    });
  const resampled = await (await recipe("resample")).changeRate(chord(from), from, to);
  expect(relativeError(resampled, chord(to))).toBeLessThan(2e-6);
});
