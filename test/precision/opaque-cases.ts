/** In f64, users' `Real` and `Complex` take no operator. Both Node and Deno load this. */
import assert from "node:assert/strict";
import { f64Prelude } from "../../compiler/api/f64-prelude.ts";
import { plan } from "../../compiler/api/plan.ts";
import type { ArithmeticName } from "../../runtime/program.ts";
import { runHost } from "../support/wgsl/function-host.ts";
import { compileErrorOf } from "./shader.ts";

const MISUSES = ["value * 2", "value + value", "abs(value)", "max(value, value)", "value.yx"];

const counting = (length: number) => Float64Array.from({ length }, (_, place) => place);

export async function checkOperatorsRefused(device: GPUDevice, arithmetic: ArithmeticName): Promise<void> {
  const prelude = await f64Prelude(device, { arithmetic });
  for (const [op, type] of [
    ["fft", "Complex"],
    ["rfft", "Real"],
  ] as const) {
    const hook = (result: string) => `\nfn load(value: ${type}, at: array<u32, 1>) -> ${type} { return ${result}; }`;
    assert.equal(await compileErrorOf(device, prelude + hook(`${type}()`)), undefined);
    for (const misuse of MISUSES) {
      assert.ok(await compileErrorOf(device, prelude + hook(misuse)), `${misuse} compiled on a ${type}`);
      await assert.rejects(plan(device, { op, shape: [2], precision: "f64", load: hook(misuse) }, { arithmetic }), {
        name: "HookError",
        message: /^load hook, line 2: .*real_mul/s,
      });
    }
  }
}

export async function checkPreludeLayout(device: GPUDevice, arithmetic: ArithmeticName): Promise<void> {
  const code = `${await f64Prelude(device, { arithmetic })}
    struct Record { tag: u32, gain: Real, turn: Complex }
    @group(0) @binding(0) var<storage> records: array<Record>;
    @group(0) @binding(1) var<storage, read_write> sink: array<Complex>;
    @compute @workgroup_size(1) fn main() {
      sink[0] = Complex(records[1].gain, Real());
      sink[1] = records[1].turn;
    }`;
  const read = new Float64Array(await runHost(device, code, [counting(8), new Float64Array(4)], 1));
  assert.deepEqual([...read], [5, 0, 6, 7]);
}

/** Members of both types lie where a double and a pair of doubles would, and a uniform may hold a `Complex`. */
export async function checkHookLayout(device: GPUDevice, arithmetic: ArithmeticName): Promise<void> {
  const load = `alias Value = Complex;
    struct Record { tag: u32, gain: Real, bias: Real, turn: Complex }
    @group(1) @binding(0) var<storage> records: array<Record>;
    @group(1) @binding(1) var<uniform> shift: Complex;
    fn load(value: Complex, at: array<u32, 1>) -> Complex {
      let record = records[1];
      return complex_add(complex_add(complex_mul(value, record.turn), Value(record.gain, record.bias)), shift);
    }`;
  const fft = await plan(device, { op: "fft", shape: [1], precision: "f64", load }, { arithmetic });
  const { UNIFORM, STORAGE, COPY_DST } = GPUBufferUsage;
  const buffer = device.createBuffer({ size: 96, usage: UNIFORM | STORAGE | COPY_DST });
  device.queue.writeBuffer(buffer, 0, counting(12));
  const result = await fft.run(Float64Array.of(100, 0), { resources: { records: buffer, shift: buffer } });
  assert.deepEqual([...result], [1007, 1109]);
}
