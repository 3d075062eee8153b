import { expect, test, vi } from "vitest";
import { STORAGE, submit } from "../../runtime/device/gpu.ts";
import { LimitError, load, readBuffer } from "../../runtime/index.ts";
import { testDevice } from "../support/device.ts";
import { bufferOf, firstDifference, floatsOf, ownDevice, play, poison, trackBuffers } from "../support/gpu.ts";
import { numbered, type Rows, ramp, rowsProgram } from "./programs.ts";

const device = await testDevice("portable");

async function checkBinding(on: GPUDevice, rows: Rows, batch: number, inputOffset: number, outputOffset: number) {
  const { width = 4 } = rows;
  using plan = await load(on, rowsProgram(rows));
  const values = ramp(inputOffset + batch * width);
  const expected = poison(outputOffset + batch * width + 3);
  const output = bufferOf(on, expected);
  const bound = plan.bind({ input: bufferOf(on, values), output, batch, inputOffset, outputOffset });
  play(on, bound);
  await bound.ready;
  expected.set(numbered(values.subarray(inputOffset), width), outputOffset);
  expect(firstDifference(await floatsOf(on, output), expected)).toBe(-1);
}

test.each([0, 1, 63, 64, 1001])("an offset of %i elements needs no alignment", (offset) =>
  checkBinding(device, {}, 5, offset, 2 * offset + 1),
);

test("a batch larger than a binding is cut into chunks", async () => {
  await checkBinding(await ownDevice({ maxStorageBufferBindingSize: 1024 }), { width: 7 }, 1001, 3, 70);
});

test("chunks keep scratch within its limit, and are balanced", async () => {
  using plan = await load(device, rowsProgram({ scratchLimit: 1600 }));
  expect(plan.sizes({ batch: 100 }).scratchBytes).toBe(1600);
  expect(plan.sizes({ batch: 101 }).scratchBytes).toBe(51 * 16);
  await checkBinding(device, { scratchLimit: 1600 }, 1001, 5, 0);
});

test("an entry larger than a binding is bound in parts, with stand-ins for those that it does not reach", async () => {
  const small = await ownDevice({ maxStorageBufferBindingSize: 512 });
  await checkBinding(small, { width: 300, parts: 4, partBytes: 512 }, 3, 61, 7);
  await checkBinding(small, { width: 5, parts: 4, partBytes: 512 }, 1, 0, 0);
});

test("an entry that no binding can hold is refused", async () => {
  const small = await ownDevice({ maxStorageBufferBindingSize: 512 });
  await expect(load(small, rowsProgram({ width: 129 }))).rejects.toThrow(LimitError);
  using plan = await load(small, rowsProgram({ width: 128 }));
  const [input, output] = [bufferOf(small, ramp(129)), bufferOf(small, ramp(128))];
  expect(() => plan.bind({ input, output, batch: 1, inputOffset: 1 })).toThrow(/align offsets/);
});

test("more than 65,535 workgroups become a grid", () =>
  checkBinding(device, { width: 1, workgroupSize: 1 }, 70_001, 0, 0));

test("in place, inputOffset moves both ports", async () => {
  using plan = await load(device, rowsProgram({ inPlace: true }));
  const expected = ramp(90);
  const input = bufferOf(device, expected);
  play(device, plan.bind({ input, batch: 5, inputOffset: 67 }));
  expected.set(numbered(expected.slice(67, 87)), 67);
  expect(await floatsOf(device, input)).toEqual(expected);
  expect(() => plan.bind({ input, batch: 5, outputOffset: 1 })).toThrow(/remove "outputOffset"/);
  expect(() => plan.bind({ input, batch: 5, output: input })).toThrow(/remove "output"/);
});

test("bindings with their own offsets and batches are right within one pass", async () => {
  using plan = await load(device, rowsProgram());
  const values = ramp(4000);
  const expected = poison(4000);
  const [input, output] = [bufferOf(device, values), bufferOf(device, expected)];
  const bindings = [1, 30, 7, 500].map((batch, index) => {
    const [inputOffset, outputOffset] = [3 * index, 201 * index];
    expected.set(numbered(values.slice(inputOffset, inputOffset + 4 * batch)), outputOffset);
    return plan.bind({ input, output, batch, inputOffset, outputOffset });
  });
  submit(device, (encoder) => {
    const pass = encoder.beginComputePass();
    for (const bound of bindings) bound.encode(pass);
    pass.end();
  });
  expect(await floatsOf(device, output)).toEqual(expected);
});

test("bindings share scratch, and encode creates and submits nothing", async () => {
  const own = await ownDevice();
  using plan = await load(own, rowsProgram());
  const options = { input: bufferOf(own, ramp(400)), output: bufferOf(own, ramp(400)), batch: 100 };
  plan.bind(options);
  const buffers = trackBuffers(own);
  const bound = plan.bind(options);
  expect([...buffers.live].filter(({ usage }) => usage & STORAGE)).toEqual([]);

  const encoder = own.createCommandEncoder();
  const spies = [vi.spyOn(own, "createBindGroup"), vi.spyOn(own.queue, "submit"), vi.spyOn(own.queue, "writeBuffer")];
  bound.encode(encoder);
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  expect(buffers.created).toBe(1);
  bound.destroy();
  expect(buffers.live.size).toBe(0);
});

test("with a null batch, the plan's sizes are those of one entry", async () => {
  using plan = await load(device, rowsProgram({ outputStride: 6 }));
  expect(plan).toMatchObject({ outputShape: [null, 4], inputBytes: 16, outputBytes: 16, scratchBytes: 16 });
  expect(plan.sizes({ batch: 3 })).toEqual({ outputShape: [3, 4], inputBytes: 48, outputBytes: 64, scratchBytes: 48 });
});

test("readBuffer reads any bytes of a buffer that cannot be copied from", async () => {
  const values = ramp(2 ** 22 + 200);
  const bytes = await readBuffer(device, bufferOf(device, values, STORAGE), 4 * 67);
  expect(firstDifference(new Float32Array(bytes), values.subarray(67))).toBe(-1);
});
