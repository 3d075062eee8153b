/** Runs under Deno, whose WebGPU is wgpu: a second shader compiler, and the only one with native f64. */
import assert from "node:assert/strict";
import { doubleSupport } from "../../compiler/emit/doubles.ts";
import { chooseArithmetic } from "../../runtime/arithmetic.ts";
import { checkKernelDoubles, checkPublicDoubles } from "../precision/double-cases.ts";
import { checkHalves, checkSingles } from "../precision/single-cases.ts";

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

Deno.test("the f32 functions", () => checkSingles(plain));
Deno.test("halves", () => checkHalves(plain));

for (const name of ["native", "fma", "split", "integer"] as const) {
  Deno.test(`${name}: f64Prelude`, () => checkPublicDoubles(native, name));
  Deno.test(`${name}: scaling, output values and pairs`, () => checkKernelDoubles(native, name));
}
