import { expect, test } from "vitest";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { HookError, readBuffer } from "../../runtime/index.ts";
import { expectRight } from "../support/check.ts";
import { bufferOf } from "../support/gpu.ts";
import { elementHook, productHook } from "../support/hooks.ts";
import { noise } from "../support/numbers.ts";
import { planned } from "../support/plans.ts";

test.each(["f16", "f32", "f64"] as const)("hooks add no dispatch in %s", async (precision) => {
  const plain: Descriptor = { op: "convolve", shape: [3, 1, 20], axes: [2], kernelShape: [5], precision };
  const hooks = { load: elementHook("load", 3, false), product: productHook(3), store: elementHook("store", 3, false) };
  const { dispatches } = await expectRight({ ...plain, ...hooks });
  expect(dispatches).toBe((await planned(plain)).variant.dispatches.length);
});

test.each<Descriptor>([
  { op: "rfft", shape: [3, 64], axes: [1] },
  { op: "rfft", shape: [6, 10] },
  { op: "fft", shape: [2, 40_000], axes: [1] },
  { op: "fft", shape: [3, 83], axes: [1] },
  { op: "stft", shape: [90], frame: 16 },
])("store runs exactly once per element of %j", async (descriptor) => {
  const [rows, columns] = (await planned(descriptor)).outputShape as number[];
  const store = `@group(1) @binding(0) var<storage, read_write> visits: array<atomic<u32>>;
    fn store(value: Complex, at: array<u32, 2>) -> Complex {
      atomicAdd(&visits[at[0] * ${columns}u + at[1]], 1u);
      return value;
    }`;
  const transform = await planned({ ...descriptor, store });
  const visits = bufferOf(transform.device, new Uint32Array(rows * columns));
  await transform.run(noise(transform.inputBytes / 4), { resources: { visits } });
  expect(new Set(new Uint32Array(await readBuffer(transform.device, visits)))).toEqual(new Set([1]));
});

test("a hook's names do not collide with ours, or with another hook's", async () => {
  const hook = (name: string, factor: number) => `const input = ${factor}.0;
    fn main() -> f32 { return input; }
    fn output(tile: Complex) -> Complex { return tile * main(); }
    fn ${name}(value: Complex, at: array<u32, 1>) -> Complex { return output(value); }`;
  await expectRight(
    { op: "fft", shape: [360], load: hook("load", 2), store: hook("store", 3) },
    { hooks: { load: ([re, im]) => [2 * re, 2 * im], store: ([re, im]) => [3 * re, 3 * im] } },
  );
});

test("a mistake is reported at the hook's own line", async () => {
  const load = "fn load(value: Complex, at: array<u32, 1>) -> Complex {\n  let gain = 2.0;\n  return value * gian;\n}";
  const planning = planned({ op: "fft", shape: [8], load });
  await expect(planning).rejects.toThrow(HookError);
  await expect(planning).rejects.toThrow(/load hook, line 3.*gian/s);
});
