/** Buffers that outgrow a binding, here with bindings so small that a short transform does. */
import { expect, test } from "vitest";
import { compile, type Descriptor, TARGETS } from "../../../compiler/index.ts";
import { expectRight } from "../../support/check.ts";

const withBindingsOf = (bytes: number) => ({ ...TARGETS.portable, maxStorageBufferBindingSize: bytes });

test.each<[Descriptor, number]>([
  [{ op: "fft", shape: [32768] }, 2 ** 18],
  [{ op: "fft", shape: [128, 256] }, 2 ** 17],
  [{ op: "fft", shape: [3, 128, 128], axes: [1, 2] }, 2 ** 17],
  [{ op: "fft", shape: [100, 120], inPlace: true, input: { offset: 50 }, output: { offset: 50 } }, 2 ** 15],
  [{ op: "rfft", shape: [4096], precision: "f16" }, 2 ** 13],
  [{ op: "irfft", shape: [2049], s: [4096], precision: "f16" }, 2 ** 13],
  [{ op: "dct", shape: [16, 32], precision: "f64" }, 2 ** 12],
  [{ op: "fft", shape: [421] }, 2 ** 11],
])("%j in bindings of %i bytes", async (descriptor, bytes) => {
  const limits = withBindingsOf(bytes);
  const [{ dispatches }] = compile(descriptor, { target: limits }).variants;
  expect(dispatches[0].bindings).toContainEqual(expect.objectContaining({ resource: "input", part: 1 }));
  await expectRight(descriptor, { limits });
  await expectRight(descriptor, { limits, inputOffset: 31, ...(!descriptor.inPlace && { outputOffset: 63 }) });
});

test("an image that fills a binding searches for the part only where an offset can push it over", () => {
  const [{ dispatches }] = compile({ op: "fft", shape: [4096, 4096] }, { target: "portable" }).variants;
  for (const { code } of dispatches) expect(code.match(/= fft_read_/g)).toHaveLength(1);
});
