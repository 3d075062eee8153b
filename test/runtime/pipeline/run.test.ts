import { getFloat16, setFloat16 } from "@petamoriken/float16";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { allExtensions, load, type PipelinePlan } from "../../../runtime/index.ts";
import { halfBits } from "../../../runtime/plans/pipeline/numbers.ts";
import { testDevice } from "../../support/device.ts";
import { error } from "../../support/errors.ts";
import { bufferOf, firstDifference, ownDevice, trackBuffers } from "../../support/gpu.ts";
import { ramp } from "../programs.ts";
import { each, mixed, mixProgram, pipelineProgram, rows, shared, sumProgram, totalProgram } from "./programs.ts";

const device = await testDevice("portable");
const loaded = (program, on = device) => load<PipelinePlan>(on, program, allExtensions);
const [a, b, c] = [ramp(12), ramp(4, 100), ramp(4, 1000)];

test("run takes arrays and numbers by name, and gives each output with its shape", async () => {
  using plan = await loaded(mixProgram());
  await plan.setConstants({ c });
  const y = mixed(a, 0.5, b, c);
  expect(await plan.run({ a, gain: 0.5, b })).toEqual({
    y: { data: y, shape: [3, 4], complex: false },
    whole: { data: Int32Array.from(y), shape: [3, 4], complex: false },
  });
  expect(plan.sizes({ batch: 3 })).toEqual({
    inputs: { a: { bytes: 48, shape: [3, 4] }, gain: { bytes: 4, shape: [] }, b: { bytes: 16, shape: [4] } },
    outputs: { y: { bytes: 48, shape: [3, 4] }, whole: { bytes: 48, shape: [3, 4] } },
    constants: { c: { bytes: 16, shape: [4] } },
    scratchBytes: 48,
  });
});

test("a pipeline needs its extension", () =>
  expect(load(device, sumProgram())).rejects.toThrow(error("UNSUPPORTED", /"pipeline"/)));

test("any name is safe", async () => {
  using plan = await loaded(mixProgram(["__proto__", "constructor", "data", "toString", "__proto__", "then"]));
  await expect(plan.setConstants({})).rejects.toThrow(error("DATA", /constants.toString is missing/));
  await plan.setConstants({ toString: c });
  await expect(plan.run({ constructor: 1, data: b })).rejects.toThrow(error("DATA", /inputs.__proto__ is missing/));
  await expect(plan.run({ ["__proto__"]: a, data: b })).rejects.toThrow(/inputs.constructor is missing: pass a number/);
  const results = await plan.run({ ["__proto__"]: a, constructor: 2, data: b });
  expect(Object.entries(results).map(([name, { data }]) => [name, [...data]])).toEqual(
    ["__proto__", "then"].map((name) => [name, [...mixed(a, 2, b, c)]]),
  );
});

test("a result is the next run's input, or its out", async () => {
  using plan = await loaded(sumProgram());
  const first = await plan.run({ a, b: a });
  const second = await plan.run({ a: first.y, b: { data: a } }, { out: first });
  expect(second.y.data).toBe(first.y.data);
  expect(second.y.data).toEqual(a.map((value) => 3 * value));
});

test("a result is refused by a port that would read it in another order", async () => {
  const transposed = { ...shared("output", "y", [2, 2]), strides: [1, 2], entrySpan: 4 };
  const ports = { input0: { ...transposed, name: "x", role: "input", strides: [2, 1] }, output0: transposed };
  using plan = await loaded(pipelineProgram(ports, {}, { parameters: {}, entries: 1 }));
  const { y } = await plan.run({ x: b });
  await expect(plan.run({ x: y })).rejects.toThrow(error("DATA", /inputs.x is a result with the strides \[1,2\]/));
});

test.each([
  [{ a, b }, {}, "DATA", /inputs.a has a batch of 3, but inputs.b of 1/],
  [{ a, b: ramp(13) }, {}, "DATA", /inputs.b has length 13, but real data of shape \[3,4\] needs 12/],
  [{ a, b: a }, { batch: 2 }, "DATA", /inputs.a has length 12/],
  [{ a, b: Float64Array.from(a) }, {}, "DATA", /inputs.b is Float64Array: pass a Float32Array/],
  [{ a, b: 1 }, {}, "DATA", /inputs.b is Number/],
  [{ a }, {}, "DATA", /inputs.b is missing/],
  [{ a, b: a, z: a }, {}, "BINDING", /takes { a, b }: remove "z"/],
  [a, {}, "BINDING", /takes { a, b }: pass such an object, not Float32Array/],
  [{ a, b: { data: a, shape: [3, 5] } }, {}, "DATA", /inputs.b has the shape \[3,5\], but the plan needs \[3,4\]/],
  [{ a, b: { data: a, shape: [12] } }, {}, "DATA", /inputs.b.shape is \[12\]: pass a list of 2 integers/],
  [{ a, b: { data: a, complex: true } }, {}, "DATA", /inputs.b has complex: true/],
  [{ a, b: { data: a, shap: [3, 4] } }, {}, "BINDING", /remove "shap"/],
  [{ a, b: a }, { out: { z: a } }, "BINDING", /out takes { y }: remove "z"/],
  [{ a, b: a }, { out: { y: b } }, "DATA", /outputs.y has length 4/],
  [{ a, b: a }, { length: 3 }, "BINDING", /remove "length"/],
  [{ a, b: a }, { resources: {} }, "BINDING", /remove "resources"/],
])("a mistake in run's arguments is named (%#)", async (inputs, options, code, message) => {
  using plan = await loaded(sumProgram());
  await expect(plan.run(inputs, options)).rejects.toThrow(error(code, message));
});

test("each free size comes from whichever input can tell it", async () => {
  const ports = {
    input0: {
      ...rows("input", "x"),
      shape: ["batch", "length"],
      strides: ["length", 1],
      entryStride: "length",
      entrySpan: "length",
    },
    input1: { ...shared("input", "weights"), shape: ["length"], entrySpan: "length" },
    output0: rows("output", "y"),
  };
  const dispatches = [each([], ["output0"], "output0[at.output0 + i] = 1;")];
  using plan = await loaded(
    pipelineProgram(ports, { dispatches }, { parameters: { batch: [1, 99], length: [1, 99] } }),
  );
  expect((await plan.run({ x: ramp(35), weights: ramp(7) })).y.shape).toEqual([5, 4]);
  await expect(plan.run({ x: { data: ramp(35), shape: [7, 5] }, weights: ramp(7) })).rejects.toThrow(
    error("DATA", /inputs.x has a length of 5, but inputs.weights of 7/),
  );
});

test("an input that all entries share is uploaded once for all pieces, as it was at the call", async () => {
  const small = await ownDevice({ maxBufferSize: 2048 });
  using plan = await loaded(mixProgram(), small);
  await plan.setConstants({ c });
  const [long, row] = [ramp(4 * 500), b.slice()];
  const writes = vi.spyOn(small.queue, "writeBuffer");
  const onProgress = vi.fn();
  const running = [2, 3].map((gain) => plan.run({ a: long, gain, b: row }, { onProgress }));
  row.fill(0);
  for (const [place, { y }] of (await Promise.all(running)).entries())
    expect(firstDifference(y.data, mixed(long, 2 + place, b, c))).toBe(-1);
  expect(onProgress.mock.calls.length).toBeGreaterThan(10);
  expect(writes.mock.calls.filter(([, , data]) => data === row.buffer)).toHaveLength(2);

  const buffers = trackBuffers(small);
  await plan.run({ a: long, gain: 1, b });
  const kept = buffers.live.size;
  for (let run = 0; run < 3; run++) await plan.run({ a: long, gain: 1, b });
  expect(buffers.live.size).toBe(kept);
});

test("constants apply in the order of the calls, from arrays or buffers, and a failure fails what depends on it", async () => {
  using plan = await loaded(mixProgram());
  const run = () => plan.run({ a, gain: 1, b });
  await expect(run()).rejects.toThrow(error("STATE", /call setConstants first/));
  const rows = [0, 1, 2, 3, 4, 5].map((start) => ramp(4, start));
  const runs = rows.map((row, place) => {
    plan.setConstants({ c: place === 3 ? bufferOf(device, row) : row });
    return run();
  });
  expect((await Promise.all(runs)).map(({ y }) => y.data)).toEqual(rows.map((row) => mixed(a, 1, b, row)));
  expect(plan.constants).toEqual({ c: { data: rows[5], offset: 0 } });

  const dead = bufferOf(device, c);
  dead.destroy();
  for (const bad of [{ c: a }, { c: dead }, { d: c }]) {
    const [setting, running] = await Promise.allSettled([plan.setConstants(bad), run()]);
    expect([setting.status, running.reason]).toEqual(["rejected", error("STATE", /call setConstants again/)]);
    expect(plan.constants).toBeUndefined();
    await plan.setConstants({ c });
    expect((await run()).y.data).toEqual(mixed(a, 1, b, c));
  }
});

test("a set-up that needs no constant is played by load, in its own sequence", async () => {
  using plan = await loaded(
    pipelineProgram(
      { output0: rows("output", "y") },
      {
        buffers: [{ kind: "constant", bytes: 16 }],
        setup: [each([], [0], "owned0[i] += f32(i);")],
        setupSequence: [0, 0, 0],
        dispatches: [each([0], ["output0"], "output0[at.output0 + i] = owned0[column];")],
      },
    ),
  );
  expect([...(await plan.run({}, { batch: 1 })).y.data]).toEqual([0, 3, 6, 9]);
});

test("state follows the order of runs and resets, also in pieces", async () => {
  using plan = await loaded(totalProgram(200), await ownDevice({ maxBufferSize: 4096 }));
  const x = ramp(800);
  const before = [1, 2, 3].map(() => plan.run({ x }));
  plan.reset();
  const totals = await Promise.all([...before, plan.run({ x })]);
  expect(totals.map(({ y }) => y.data)).toEqual([1, 2, 3, 1].map((times) => x.map((value) => times * value)));

  const [, next] = await Promise.allSettled([plan.run({ x: a }), plan.run({ x })]);
  expect(next.reason).toEqual(error("STATE", /run before this was refused/));
  expect((await plan.run({ x })).y.data).toEqual(x.map((value) => 2 * value));
});

test("ports may be planar, or textures of their own formats", async () => {
  const planar = (port) => ({ ...port, complex: true, planar: true });
  const texture = (port, format) => ({ ...port, texture: { format, channels: "r" } });
  const body = `
    let texel = vec2u(column, at.first + row);
    let value = textureLoad(input1, texel, 0, 0).r;
    output0[at.output0 + i] = input0[at.input0 + i] + value;
    output0Im[at.output0 + i] = input0Im[at.input0 + i];
    textureStore(output1, texel, 0, vec4f(value));`;
  const types = { input1: "texture_2d_array<f32>", output1: "texture_storage_2d_array<rgba32float, write>" };
  using plan = await loaded(
    pipelineProgram(
      {
        input0: planar(rows("input", "z")),
        input1: texture(rows("input", "image"), "r32float"),
        output0: planar(rows("output", "w")),
        output1: texture(rows("output", "copy"), "rgba32float"),
      },
      { dispatches: [each(["input0", "input0Im", "input1"], ["output0", "output0Im", "output1"], body, types)] },
    ),
  );
  const [image, copy] = ["r32float", "rgba32float"].map((format) =>
    device.createTexture({ size: [4, 3], format, usage: 2 | 4 | 8, textureBindingViewDimension: "2d-array" }),
  );
  device.queue.writeTexture({ texture: image }, a, { bytesPerRow: 16 }, [4, 3]);
  const inputs = { z: { re: a, im: ramp(12, 50) }, image };
  const results = await plan.run(inputs, { out: { copy } });
  expect(results.w).toEqual({
    data: { re: a.map((value) => 2 * value), im: inputs.z.im },
    shape: [3, 4],
    complex: true,
  });
  expect(results.copy.data).toBe(copy);
  await expect(plan.run(inputs)).rejects.toThrow(error("BINDING", /outputs.copy is missing/));
  await expect(plan.run(inputs, { out: { copy: image } })).rejects.toThrow(
    error("BINDING", /outputs.copy has the format r32float/),
  );
});

test.each([
  ["f16", {}, Uint16Array.of(0x2e66, 0)],
  ["f32", { offset: 1, complex: true }, Float32Array.of(0, 0, 0.1, 0)],
  ["f64", {}, Float64Array.of(0.1)],
  ["f64", { pairs: true }, Float32Array.of(0.1, 0.1 - Math.fround(0.1))],
])("a number is stored in %s with the layout %j", async (precision, layout, expected) => {
  const words = expected.byteLength / 4;
  const ports = {
    input0: { ...shared("input", "x", []), ...layout },
    output0: { ...shared("output", "bits", [words]), type: "i32" },
  };
  const types = { input0: "array<i32>", output0: "array<i32>" };
  const dispatches = [each(["input0"], ["output0"], `if (i < ${words}) { output0[i] = input0[i]; }`, types)];
  using plan = await loaded(pipelineProgram(ports, { dispatches }, { precision, parameters: {}, entries: 1 }));
  expect((await plan.run({ x: 0.1 })).bits.data).toEqual(new Int32Array(expected.buffer));
});

test("numbers round to the nearest f16, with ties to even", () => {
  const view = new DataView(new ArrayBuffer(2));
  const valueAt = (bits) => getFloat16(new DataView(Uint16Array.of(bits).buffer), 0, true);
  const ties = fc.nat(0x7bff).map((bits) => (valueAt(bits) + valueAt(bits + 1)) / 2);
  const values = fc.oneof(
    ties,
    fc.double({ noNaN: true }),
    fc.double({ min: -7e4, max: 7e4, noNaN: true }),
    fc.constant(65520),
  );
  fc.assert(
    fc.property(values, (value) => {
      setFloat16(view, 0, value);
      return halfBits(value) === view.getUint16(0);
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(valueAt(halfBits(NaN))).toBeNaN();
});
