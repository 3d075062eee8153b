/** Runs under Deno, whose WebGPU is wgpu: a second shader compiler, and the only one with native f64. */
import assert from "node:assert/strict";
import { plan } from "../../compiler/api/plan.ts";
import { verify } from "../../compiler/api/verify/index.ts";
import { doubleSupport } from "../../compiler/wgsl/doubles.ts";
import { chooseArithmetic } from "../../runtime/device/arithmetic.ts";
import { checkKernelDoubles, checkPublicDoubles } from "../precision/double-cases.ts";
import { checkDoubleMath, checkSingleMath } from "../precision/math-cases.ts";
import { checkHookLayout, checkOperatorsRefused, checkPreludeLayout } from "../precision/opaque-cases.ts";
import { checkHalves, checkSingles } from "../precision/single-cases.ts";
import { checkError, checkRange } from "../precision/transforms.ts";
import { functionError } from "../support/wgsl/function-host.ts";

async function open(...features: string[]): Promise<GPUDevice> {
  const adapter = await navigator.gpu.requestAdapter();
  assert.ok(adapter, "Deno found no WebGPU adapter");
  return adapter.requestDevice({ requiredFeatures: features as GPUFeatureName[] });
}

const [plain, native] = [await open(), await open("shader-f64")];

Deno.test("native f64 is chosen only where the device has it", async () => {
  assert.equal((await chooseArithmetic(native, doubleSupport())).name, "native");
  assert.notEqual((await chooseArithmetic(plain, doubleSupport())).name, "native");
});

Deno.test("a device whose adapter was collected still plans", async () => {
  const device = await open();
  for (let turn = 0; turn < 5; turn++) {
    gc();
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const fft = await plan(device, { op: "rfft", shape: [2], precision: "f64" });
  assert.deepEqual(await fft.run(Float64Array.of(1, 2)), Float64Array.of(3, 0, -1, 0));
});

Deno.test("the f32 functions", () => checkSingles(plain));
Deno.test("the f32 math functions", () => checkSingleMath(plain));
Deno.test("native: the math functions", () => checkDoubleMath(native, "native"));
Deno.test("fma: the math functions", () => checkDoubleMath(native, "fma"));
Deno.test("halves", () => checkHalves(plain));

for (const name of ["native", "fma", "split", "integer"] as const) {
  Deno.test(`${name}: f64Prelude`, () => checkPublicDoubles(native, name));
  Deno.test(`${name}: scaling, output values and pairs`, () => checkKernelDoubles(native, name));
}

for (const name of ["native", "fma"] as const) {
  Deno.test(`${name}: opaque types take no operator`, () => checkOperatorsRefused(native, name));
  Deno.test(`${name}: opaque types are laid out as doubles`, () => checkPreludeLayout(native, name));
  Deno.test(`${name}: opaque types in a hook's resources`, () => checkHookLayout(native, name));
}

for (const shape of [[1000], [17 * 31], [4096], [8, 8, 8, 8], [2 ** 18]]) {
  Deno.test(`native: fft of ${shape}`, async () => {
    assert.equal((await checkError(native, { op: "fft", shape, precision: "f64" }, 1e-15)).arithmetic, "native");
  });
}

Deno.test("native: each row keeps its range", () => checkRange(native, "rfft", [100], 1e-15));

for (const [device, arithmetic] of [
  [native, "native"],
  [plain, "limbs"],
] as const) {
  Deno.test(`${arithmetic}: full accuracy`, async () => {
    const load = "fn load(value: Real, at: array<u32, 1>) -> Real { return real_log(real_exp(value)); }";
    const fft = await plan(device, { op: "rfft", shape: [120], precision: "f64", accuracy: "full", load });
    assert.equal(fft.arithmetic, arithmetic);
    assert.ok((await verify(fft, { hooks: { load: (value) => value } })).error < 1e-15);
  });
}

Deno.test("a pairs layout is emulated even where f64 is native", async () => {
  const descriptor = { op: "fft", shape: [60], precision: "f64", output: { pairs: true } } as const;
  assert.notEqual((await checkError(native, descriptor, 2e-14)).arithmetic, "native");
});

Deno.test("emulated f64 through naga", () => checkRange(plain, "fft", [1024], 2e-14));

Deno.test("naga compiles generated functions, two to a shader", async () => {
  const both = (["fft", "ifft"] as const).map((op) => ({ op, shape: [64] }));
  assert.ok((await functionError(plain, both)) < 3e-7);
  assert.ok((await functionError(plain, [{ op: "rfft", shape: [67], input: { window: "hann" } }])) < 3e-7);
  assert.ok((await functionError(plain, [{ op: "dct", shape: [4, 4] }], { level: "invocation" })) < 3e-7);
});

for (const [arithmetic, bound] of [
  ["native", 1e-15],
  ["integer", 2e-14],
] as const) {
  Deno.test(`${arithmetic}: a generated function`, async () => {
    const descriptor = { op: "fft", shape: [2, 36], axes: [1], precision: "f64", input: { window: "hann" } } as const;
    assert.ok((await functionError(native, [descriptor], { arithmetic })) < bound);
  });
}

Deno.test("naga takes butterflies on values that are plain vec2f", async () => {
  const load = "fn load(value: vec2f, at: array<u32, 1>) -> vec2f { return value; }";
  for (const more of [{ load }, { precision: "f16" }] as const) {
    const fft = await plan(plain, { op: "fft", shape: [16], ...more });
    assert.ok((await verify(fft, { hooks: { load: (value) => value } })).passed);
  }
});
