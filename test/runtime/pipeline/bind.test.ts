import { expect, test, vi } from "vitest";
import { STORAGE, submit } from "../../../runtime/device/gpu.ts";
import { allExtensions, load, type PipelinePlan } from "../../../runtime/index.ts";
import { testDevice } from "../../support/device.ts";
import { error } from "../../support/errors.ts";
import { bufferOf, floatsOf, ownDevice, play, poison, trackBuffers } from "../../support/gpu.ts";
import { ramp } from "../programs.ts";
import { each, mixed, mixProgram, pipelineProgram, rows, sumProgram } from "./programs.ts";

const device = await testDevice("portable");
const loaded = (program, on = device) => load<PipelinePlan>(on, program, allExtensions);
const [a, b, c] = [ramp(12), ramp(4, 100), ramp(4, 1000)];

const mixOptions = (on, gain) => ({
  inputs: { a: bufferOf(on, a), gain, b: bufferOf(on, b) },
  outputs: { y: bufferOf(on, poison(12)), whole: bufferOf(on, poison(12)) },
  batch: 3,
});

test("a bound number changes between frames, and nothing is allocated for it", async () => {
  const own = await ownDevice();
  using plan = await loaded(mixProgram(), own);
  await plan.setConstants({ c });
  const options = mixOptions(own, 2);
  const bound = plan.bind(options);
  play(own, bound);
  expect(await floatsOf(own, options.outputs.y)).toEqual(mixed(a, 2, b, c));
  const [buffers, groups] = [trackBuffers(own), vi.spyOn(own, "createBindGroup")];
  bound.set({ gain: -3 });
  play(own, bound);
  expect([buffers.created, groups.mock.calls.length]).toEqual([0, 0]);
  expect(await floatsOf(own, options.outputs.y)).toEqual(mixed(a, -3, b, c));

  expect(bound.options.inputs.gain).toBe(-3);
  expect(() => bound.set({ gian: 1 })).toThrow(error("BINDING", /remove "gian"/));
  expect(() => bound.set({ gain: "1" })).toThrow(error("BINDING", /inputs.gain is String: pass a number/));
  expect(() => bound.set({ a: 1 })).toThrow(error("BINDING", /inputs.a was not bound as a number/));
  bound.destroy();
  expect(() => bound.set({ gain: 1 })).toThrow(error("STATE", /binding was destroyed/));
  expect(() => plan.bind({ ...options, outputs: {} })).toThrow(error("BINDING", /outputs.y is missing/));
  expect(buffers.live.size).toBe(0);
});

test("inputs may share a buffer, each port has its own offset, and constants are recorded in the frame", async () => {
  using plan = await loaded(mixProgram());
  const all = bufferOf(device, Float32Array.of(...poison(70), ...a, 5, ...b, ...c));
  const { outputs } = mixOptions(device, 0);
  outputs.y = bufferOf(device, poison(15));
  const bound = plan.bind({
    inputs: { a: all, gain: all, b: all },
    outputs,
    inputOffsets: { a: 70, gain: 82, b: 83 },
    outputOffsets: { y: 3 },
    batch: 3,
  });
  expect(() => play(device, bound)).toThrow(error("STATE", /call setConstants first/));
  play(device, plan.bindConstants({ constants: { c: all }, constantOffsets: { c: 87 } }), bound);
  expect(await floatsOf(device, outputs.y)).toEqual(Float32Array.of(...poison(3), ...mixed(a, 5, b, c)));
  expect(plan.constants.c.offset).toBe(87);
});

test("a mistake in bind's arguments is named", async () => {
  using plan = await loaded(mixProgram());
  const options = mixOptions(device, 1);
  const { inputs, outputs } = options;
  for (const [change, message] of [
    [{ outputs: { ...outputs, y: inputs.a } }, /inputs.a and outputs.y are the same buffer/],
    [{ outputs: { ...outputs, whole: outputs.y } }, /outputs.y and outputs.whole are the same buffer/],
    [{ inputs: { ...inputs, a } }, /inputs.a is Float32Array: pass a GPUBuffer, or use run/],
    [{ inputs: { ...inputs, b: 1 } }, /inputs.b is Number/],
    [{ inputs: { ...inputs, c: inputs.b } }, /inputs takes { a, gain, b }: remove "c"/],
    [{ inputOffsets: { a: -1 } }, /inputOffsets.a is -1/],
    [{ inputOffsets: { gain: 1 } }, /inputs.gain is a number, which takes no offset/],
    [{ input: inputs.a }, /remove "input"/],
    [{ batch: 4 }, /inputs.a is too small/],
    [{ batch: undefined }, /batch is missing/],
  ])
    expect(() => plan.bind({ ...options, ...change })).toThrow(error("BINDING", message));
});

test("a loop is a few bind groups for each chunk, played many times", async () => {
  const own = await ownDevice();
  const program = pipelineProgram(
    { input0: rows("input", "x"), output0: rows("output", "y") },
    {
      buffers: [{ kind: "scratch", entryBytes: 16, bytes: 64 }],
      scratchLimit: 32,
      dispatches: [
        each(["input0"], [0], "owned0[16 + i] = input0[at.input0 + i];"),
        each([], [0], "owned0[16 + i] += 1;"),
        each([0], ["output0"], "output0[at.output0 + i] = owned0[16 + i];"),
      ],
      sequence: [0, ...Array(1000).fill(1), 2],
    },
  );
  using plan = await loaded(program, own);
  expect(plan.sizes({ batch: 3 }).scratchBytes).toBe(2 * 16 + 64);
  const [x, y] = [bufferOf(own, a), bufferOf(own, poison(12))];
  const groups = vi.spyOn(own, "createBindGroup");
  play(own, plan.bind({ inputs: { x }, outputs: { y }, batch: 3 }));
  expect(groups).toHaveBeenCalledTimes(2 * 3);
  expect(await floatsOf(own, y)).toEqual(a.map((value) => value + 1000));
});

/** `x = x[:, ::-1]`, in one dispatch or by way of scratch. */
function flipProgram(route, outputStride, chunkEntries) {
  const store = `output0[at.output0 + row * ${outputStride} + column]`;
  const flipped = "input0[at.input0 + (i ^ 3)]";
  const direct = [each(["input0"], ["output0"], `${store} = ${flipped};`)];
  const indirect = [each(["input0"], [0], `owned0[i] = ${flipped};`), each([0], ["output0"], `${store} = owned0[i];`)];
  return pipelineProgram(
    { input0: rows("input", "x"), output0: rows("output", "x", outputStride) },
    {
      buffers: [{ kind: "scratch", entryBytes: 16 }],
      scratchLimit: 16 * chunkEntries,
      dispatches: route === "scratch" ? indirect : direct,
      ...(route === "twice" && { dispatches: indirect, sequence: [0, 1, 0, 1] }),
    },
  );
}

test.each([
  { route: "scratch", stride: 4, chunk: 99, from: 0, to: 0, copies: false },
  { route: "scratch", stride: 4, chunk: 7, from: 0, to: 0, copies: false },
  { route: "scratch", stride: 4, chunk: 7, from: 70, to: 3, copies: false },
  { route: "scratch", stride: 8, chunk: 99, from: 0, to: 0, copies: false },
  { route: "scratch", stride: 8, chunk: 7, from: 0, to: 0, copies: true },
  { route: "scratch", stride: 4, chunk: 7, from: 70, to: 71, copies: true },
  { route: "direct", stride: 4, chunk: 99, from: 67, to: 67, copies: true },
  { route: "twice", stride: 4, chunk: 99, from: 0, to: 0, copies: true },
])("an output may replace the input of its name: %j", async ({ route, stride, chunk, from, to, copies }) => {
  const batch = 50;
  using plan = await loaded(flipProgram(route, stride, chunk));
  const [before, expected] = [ramp(500), ramp(500)];
  for (let i = 0; i < 4 * batch; i++) expected[to + (i >> 2) * stride + (i % 4)] = before[from + (i ^ 3)];
  const x = bufferOf(device, before, STORAGE);
  const bound = plan.bind({
    inputs: { x },
    outputs: { x },
    inputOffsets: { x: from },
    outputOffsets: { x: to },
    batch,
  });
  await bound.ready;
  submit(device, (encoder) => {
    const pass = encoder.beginComputePass();
    const dispatches = vi.spyOn(pass, "dispatchWorkgroups");
    bound.encode(pass);
    expect(dispatches).toHaveBeenCalledTimes(plan.variant.sequence.length * Math.ceil(batch / chunk) + Number(copies));
    pass.end();
  });
  expect(await floatsOf(device, x)).toEqual(expected);
});

test("an output may not also replace an input of another name", async () => {
  const program = sumProgram();
  program.ports.output0.name = "a";
  using plan = await loaded(program);
  const x = bufferOf(device, a);
  expect(() => plan.bind({ inputs: { a: x, b: x }, outputs: { a: x }, batch: 3 })).toThrow(
    error("BINDING", /inputs.b and outputs.a are the same buffer/),
  );
});
