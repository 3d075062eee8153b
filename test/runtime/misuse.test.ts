import { expect, test } from "vitest";
import { COPY_SRC, STORAGE } from "../../runtime/device/gpu.ts";
import { type BindOptions, load, type Program, readBuffer } from "../../runtime/index.ts";
import { testDevice } from "../support/device.ts";
import { error } from "../support/errors.ts";
import { bufferOf, ownDevice, play } from "../support/gpu.ts";
import { ramp, rowsProgram } from "./programs.ts";

const device = await testDevice("portable");
const plan = await load(device, rowsProgram());
const buffer = (length = 8) => bufferOf(device, ramp(length));
const good = () => ({ input: buffer(), output: buffer(), batch: 2 });

const shared = buffer();
test.each<[string, object, RegExp]>([
  ["a host array", { input: ramp(8) }, /input is Float32Array: .*run\(\)/],
  ["a missing buffer", { output: undefined }, /output is missing/],
  ["a short buffer", { output: buffer(7) }, /output .* 28 bytes and needs 32/],
  ["an offset past the end", { inputOffset: 1 }, /input .* 32 bytes and needs 36/],
  ["a mapped buffer", { input: device.createBuffer({ size: 32, usage: STORAGE, mappedAtCreation: true }) }, /unmap/],
  ["a missing usage", { input: bufferOf(device, ramp(8), COPY_SRC) }, /GPUBufferUsage.STORAGE/],
  ["one buffer twice", { input: shared, output: shared }, /same buffer.*inPlace/],
  ["no batch", { batch: undefined }, /batch is missing/],
  ["an empty batch", { batch: 0 }, /batch is 0/],
  ["a fractional offset", { outputOffset: 0.5 }, /outputOffset is 0.5/],
  ["a negative offset", { inputOffset: -1 }, /inputOffset is -1/],
  ["a misspelt option", { inputoffset: 4 }, /inputOffset.*remove "inputoffset"/],
  ["a null offset", { inputOffset: null }, /inputOffset is null/],
  ["resources that no hook declares", { resources: { gain: shared } }, /remove "gain"/],
  ["a size that is not free", { length: 4 }, /remove "length"/],
])("bind refuses %s", (_, change, message) => {
  expect(() => plan.bind({ ...good(), ...change } as BindOptions)).toThrow(error("BINDING", message));
});

test.each<[string, unknown, object, RegExp]>([
  ["the wrong precision", new Float64Array(8), {}, /Float64Array: pass a Float32Array/],
  ["a plain array", [1, 2, 3, 4], {}, /input is Array/],
  ["a buffer", shared, {}, /bind\(\)/],
  ["nothing", undefined, {}, /input is missing/],
  ["an empty array", ramp(0), {}, /length 0/],
  ["part of a row", ramp(9), {}, /length 9, .*\[2,4\] needs 8/],
  ["a batch that the array does not have", ramp(8), { batch: 3 }, /length 8, .* needs 12/],
  ["a null out", ramp(8), { out: null }, /output is missing/],
  ["a short out", ramp(8), { out: ramp(4) }, /output has length 4/],
])("run refuses %s", async (_, input, options, message) => {
  await expect(plan.run(input as Float32Array, options)).rejects.toThrow(error("DATA", message));
});

test("after destroy, everything refuses, and pending runs reject", async () => {
  const doomed = await load(device, rowsProgram());
  const bound = doomed.bind(good());
  const pending = Promise.allSettled([1, 2, 3, 4].map(() => doomed.run(ramp(8))));
  doomed.destroy();
  doomed.destroy();
  const refusal = error("STATE", /destroyed/);
  expect(await pending).toEqual(Array(4).fill({ status: "rejected", reason: refusal }));
  await expect(doomed.run(ramp(8))).rejects.toThrow(refusal);
  expect(() => doomed.bind(good())).toThrow(refusal);
  expect(() => play(device, bound)).toThrow(refusal);
});

test("load takes the first variant that the device meets, and names the limit if there is none", async () => {
  const program = rowsProgram();
  const [modest] = program.variants;
  const demanding = { ...modest, limits: { ...modest.limits, maxComputeWorkgroupStorageSize: 32768 } };
  expect((await load(device, { ...program, variants: [demanding, modest] })).variant).toBe(modest);
  await expect(load(device, { ...program, variants: [demanding] })).rejects.toThrow(
    error("UNSUPPORTED", /maxComputeWorkgroupStorageSize is 16384, not 32768/),
  );
});

test("load refuses an unknown format, a missing extension and what is no device", async () => {
  const program = rowsProgram();
  await expect(load(device, { ...program, format: 3 } as unknown as Program)).rejects.toThrow(error("FORMAT", /not 3/));
  await expect(load(device, JSON.stringify(program))).rejects.toThrow(error("FORMAT", /is String.*parsed JSON/));
  await expect(load("cpu", { ...program, cpu: {} })).rejects.toThrow(error("DEVICE", /use loadCpu/));
  await expect(load(Promise.resolve(device) as never, program)).rejects.toThrow(error("DEVICE", /Promise.*await/));
  program.variants[0].buffers.push({ kind: "table", formulas: [{ kind: "chirp", n: 3 }] });
  await expect(load(device, program)).rejects.toThrow(error("UNSUPPORTED", /chirp/));
});

test.each(["input", "output"] as const)("a destroyed %s buffer rejects ready, and encode then throws", async (port) => {
  const options = good();
  options[port].destroy();
  const bound = plan.bind(options);
  await expect(bound.ready).rejects.toThrow(error("DEVICE", /destroyed/));
  expect(() => play(device, bound)).toThrow(/destroyed/);
});

test("another device's buffer rejects ready", async () => {
  const bound = plan.bind({ ...good(), input: bufferOf(await ownDevice(), ramp(8)) });
  await expect(bound.ready).rejects.toThrow(error("DEVICE", /Device/));
});

test.each<[string, () => unknown, RegExp]>([
  ["an unknown option of load", () => load(device, rowsProgram(), [], { norm: 1 }), /remove "norm"/],
  ["options where load takes extensions", () => load(device, rowsProgram(), { arithmetic: "fma" }), /pass a list/],
  ["a misspelt size", () => plan.sizes({ batch: 2, lenght: 3 }), /remove "lenght"/],
  ["a number for the sizes", () => plan.sizes(2), /not Number/],
  ["an array for run's options", () => plan.run(ramp(8), ramp(8)), /not Float32Array/],
  ["a batch of zero", () => plan.run(ramp(8), { batch: 0 }), /batch is 0/],
  ["a batch as text", () => plan.run(ramp(8), { batch: 2 }).then(() => plan.run(ramp(8), { batch: "2" })), /is "2"/],
  ["false for onProgress", () => plan.run(ramp(8), { onProgress: false }), /onProgress is Boolean/],
  ["resources of a run without hooks", () => plan.run(ramp(8), { resources: { gain: shared } }), /remove "gain"/],
  ["encoding into the device", () => plan.bind(good()).encode(device), /command encoder/],
  ["reading an array", () => readBuffer(device, ramp(4)), /buffer is Float32Array/],
  ["reading from a negative offset", () => readBuffer(device, shared, -4), /byteOffset is -4/],
  ["reading past the end", () => readBuffer(device, shared, 4, 32), /byteLength is 32.* to 28/],
  ["reading half a word", () => readBuffer(device, device.createBuffer({ size: 6, usage: STORAGE })), /multiple of 4/],
  ["reading with options", () => readBuffer(device, shared, { offset: 4 }), /byteOffset is/],
])("%s is refused", async (_, call, message) => {
  await expect(async () => call()).rejects.toThrow(error("BINDING", message));
});

test("run advises bind for a GPU buffer, and for nothing else", async () => {
  await expect(plan.run(shared)).rejects.toThrow(error("DATA", /is GPUBuffer: .*use bind/));
  await expect(plan.run([1, 2, 3, 4])).rejects.toThrow(error("DATA", /is Array: pass a Float32Array for f32\.$/));
});

test("reading zero bytes gives none", async () => {
  expect((await readBuffer(device, shared, 8, 0)).byteLength).toBe(0);
});
