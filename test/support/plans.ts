import { expect, onTestFinished, vi } from "vitest";
import { plan } from "../../compiler/api/plan.ts";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import type { Plan } from "../../runtime/index.ts";
import { type TestTarget, testDevice } from "./device.ts";
import { bufferOf, play } from "./gpu.ts";

/** A plan that lasts as long as the running test. */
export async function planned<const Given extends Descriptor>(descriptor: Given, target?: TestTarget) {
  const made = await plan(await testDevice(target), descriptor);
  onTestFinished(() => made.destroy());
  return made;
}

/** Binds the plan to fresh buffers, and expects a frame to create nothing on the device. */
export async function expectNoAllocationPerFrame({ device, bind, inputBytes, outputBytes }: Plan) {
  const [input, output] = [inputBytes, outputBytes].map((bytes) => bufferOf(device, new Uint8Array(bytes)));
  const bound = bind({ input, output });
  await bound.ready;
  const makers = ["createBuffer", "createBindGroup", "createComputePipeline", "createComputePipelineAsync"] as const;
  const spies = makers.map((maker) => vi.spyOn(device, maker));
  play(device, bound);
  expect(spies.map(({ mock }) => mock.calls.length)).toEqual([0, 0, 0, 0]);
  for (const spy of spies) spy.mockRestore();
}

/** One layer, or several, that shaders may read and write. */
export function textureOf(device: GPUDevice, format: GPUTextureFormat, size: number[], texels?: ArrayBufferView) {
  const [COPY, TEXTURE_BINDING, STORAGE_BINDING] = [1 | 2, 4, 8];
  const texture = device.createTexture({ size, format, usage: COPY | TEXTURE_BINDING | STORAGE_BINDING });
  onTestFinished(() => texture.destroy());
  const rows = texels && { bytesPerRow: texels.byteLength / size[1] / (size[2] ?? 1), rowsPerImage: size[1] };
  if (rows) device.queue.writeTexture({ texture }, texels.buffer, rows, size);
  return texture;
}
