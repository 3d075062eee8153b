/** Textures, and the resources of hooks. */
import { expect, test } from "vitest";
import { error } from "../support/errors.ts";
import { bufferOf, POISON, poison } from "../support/gpu.ts";
import { planned, textureOf } from "../support/plans.ts";
import { ramp } from "./programs.ts";

const load = `@group(1) @binding(0) var<storage> weights: array<f32>;
  fn load(value: Real, at: array<u32, 2>) -> Real { return weights[at[0]]; }`;
const store = `@group(1) @binding(1) var<storage, read_write> copy: array<f32>;
  fn store(value: Real, at: array<u32, 2>) -> Real { copy[at[0]] = value; return value; }`;
/** Doubles each value. */
const DOUBLING = { op: "dct", shape: [null, 1], axes: [1] } as const;

test("run takes typed arrays as a hook's buffers, and fills those that the hook writes", async () => {
  const dct = await planned({ ...DOUBLING, input: { generated: true }, load, store });
  const [weights, copy] = [ramp(3, 1), poison(4)];
  const running = dct.run(undefined, { batch: 3, resources: { weights, copy } });
  weights.fill(0);
  expect([...(await running)]).toEqual([2, 4, 6]);
  expect([...copy]).toEqual([2, 4, 6, POISON]);
  const doubles = { weights: new Float64Array(3), copy };
  await expect(dct.run(undefined, { batch: 3, resources: doubles })).rejects.toThrow(error("DATA", /Float32Array/));
  await expect(dct.run({ batch: 3 })).rejects.toThrow(error("DATA", /generates it/));
});

test("a buffer that is both read and written is refused by name", async () => {
  const dct = await planned({ ...DOUBLING, load, store });
  const [input, output, weights, copy] = [0, 1, 2, 3].map(() => bufferOf(dct.device, ramp(128)));
  const bind = (change) => () => dct.bind({ input, output, batch: 2, resources: { weights, copy, ...change } });
  expect(bind({ weights: output })).toThrow(error("BINDING", /resources.weights and output are the same/));
  expect(bind({ copy: { buffer: input } })).toThrow(error("BINDING", /resources.copy and input are the same/));
  expect(bind({ copy: weights })).toThrow(error("BINDING", /resources.weights and resources.copy/));
  await bind({ weights: input })().ready;
  expect(bind({ copy: { buffer: copy, offset: 4 } })).toThrow(error("BINDING", /copy.offset is 4.*multiple/));
  expect(bind({ copy: { buffer: copy, size: 0 } })).toThrow(error("BINDING", /copy is too small/));
  expect(bind({ copy: { buffer: copy, length: 8 } })).toThrow(error("BINDING", /remove "length"/));
});

test.each(["input", "output"])("a view that is too small for the %s is refused", async (side) => {
  const dct = await planned({ op: "dct", shape: [2, 2, 4], [side]: { texture: { format: "r32float" } } });
  const { device } = dct;
  const viewOf = (size, range) => textureOf(device, "r32float", size).createView({ dimension: "2d-array", ...range });
  const run = (view) => (side === "input" ? dct.run(view) : dct.run(ramp(16), { out: view }));
  const ports = { input: bufferOf(device, ramp(16)), output: bufferOf(device, ramp(16)) };
  for (const view of [viewOf([3, 2, 2]), viewOf([4, 2, 2], { baseArrayLayer: 1 })]) {
    await expect(run(view)).rejects.toThrow(error("BINDING", /too small.*needs \[4,2,2\]/));
    await expect(dct.bind({ ...ports, [side]: view }).ready).rejects.toThrow(error("BINDING", /too small/));
  }
  await run(viewOf([5, 2, 2]));
});

test("compatibility mode's limits on textures are named, with their fixes", async () => {
  const toTexture = (format) => planned({ op: "fft", shape: [2, 2], output: { texture: { format } } }, "compat");
  await expect(toTexture("rg32float")).rejects.toThrow(error("UNSUPPORTED", /rg32float.*rgba32float/));
  const fft = await toTexture("rgba32float");
  const out = textureOf(fft.device, "rgba32float", [2, 2]);
  await expect(fft.run(ramp(8), { out })).rejects.toThrow(error("BINDING", /textureBindingViewDimension: "2d-array"/));
});

test("a buffer that a hook indexes past its end is refused, for the sizes of each call", async () => {
  const dct = await planned({ ...DOUBLING, input: { generated: true }, load, store });
  const run = (batch, weights, copy) => dct.run(undefined, { batch, resources: { weights, copy } });
  const tooSmall = (name) =>
    error("BINDING", new RegExp(`resources.${name} is too small: it has 12 bytes and needs 16`));
  const short = bufferOf(dct.device, ramp(3));
  await run(3, short, ramp(3));
  await expect(run(4, short, ramp(4))).rejects.toThrow(tooSmall("weights"));
  await expect(run(4, ramp(4), ramp(3))).rejects.toThrow(tooSmall("copy"));
  await expect(run(3, new Int32Array(3), ramp(3))).rejects.toThrow(error("DATA", /Int32Array: pass a Float32Array/));
});
