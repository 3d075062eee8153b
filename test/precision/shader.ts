/** Evaluates WGSL expressions on the GPU. Both Node and Deno load this. */

import type { Accuracy } from "../../compiler/descriptor/schema.ts";
import { doubleSupport, LOWERINGS } from "../../compiler/wgsl/doubles.ts";
import { linkFor } from "../../compiler/wgsl/link.ts";
import { chooseArithmetic } from "../../runtime/device/arithmetic.ts";
import type { ArithmeticName } from "../../runtime/program.ts";

/** A zero that the shader compiler cannot fold. */
export const RUN_TIME_ZERO = "u32(arrayLength(&operands) == 77u)";

/** At full accuracy, a kernel's buffers have types of their own. */
const withStoredTypes = (code: string): string =>
  code
    .replaceAll("array<Complex", "array<fft_StoredComplex")
    .replace(/operands\[id\.x\]\[\d\]/g, "fft_load_complex($&)")
    .replace(/(id\.x\] = )(.*?); \}/g, "$1fft_store_complex($2); }");

/** Completes the shader of `evaluate` with what an f64 kernel has. */
export async function asKernel(device: GPUDevice, arithmetic: ArithmeticName, accuracy: Accuracy) {
  const { prelude } = await chooseArithmetic(device, doubleSupport(accuracy), arithmetic);
  return (code: string): string => {
    const started = code.replace("let a =", `fft_start(${RUN_TIME_ZERO});\n  let a =`);
    return (
      prelude + linkFor(code, LOWERINGS[accuracy].library) + (accuracy === "full" ? withStoredTypes(started) : started)
    );
  };
}

/** Each row is 32 bytes, `a` then `b`, or 16 in f32. Each expression gives a Complex; its results are one buffer. */
export async function evaluate(
  device: GPUDevice,
  complete: (code: string) => string,
  expressions: string[],
  rows: Float64Array | Float32Array,
): Promise<ArrayBuffer[]> {
  const count = rows.length / 4;
  const cases = expressions.map((text, at) => `case ${at}u { results[${at * count}u + id.x] = ${text}; }`);
  const code = `
@group(0) @binding(0) var<storage> operands: array<array<Complex, 2>>;
@group(0) @binding(1) var<storage, read_write> results: array<Complex>;
@compute @workgroup_size(16) fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= ${count}u { return; }
  let a = operands[id.x][0];
  let b = operands[id.x][1];
  let x = complex_re(a);
  let y = complex_re(b);
  switch id.y { ${cases.join("\n")} default {} }
}`;
  const each = rows.byteLength / 2;
  const size = each * expressions.length;
  const { STORAGE, COPY_DST, COPY_SRC, MAP_READ } = GPUBufferUsage;
  device.pushErrorScope("validation");
  const module = device.createShaderModule({ code: complete(code) });
  const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
  const operands = device.createBuffer({ size: rows.byteLength, usage: STORAGE | COPY_DST });
  const results = device.createBuffer({ size, usage: STORAGE | COPY_DST | COPY_SRC });
  const readable = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
  device.queue.writeBuffer(operands, 0, rows);
  device.queue.writeBuffer(results, 0, new Uint8Array(size).fill(0x55));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  const entries = [operands, results].map((buffer, binding) => ({ binding, resource: { buffer } }));
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(Math.ceil(count / 16), expressions.length);
  pass.end();
  encoder.copyBufferToBuffer(results, 0, readable, 0, size);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await readable.mapAsync(GPUMapMode.READ);
  const bytes = readable.getMappedRange();
  const columns = expressions.map((_, at) => bytes.slice(at * each, (at + 1) * each));
  for (const buffer of [operands, results, readable]) buffer.destroy();
  return columns;
}

export async function compileErrorOf(device: GPUDevice, code: string): Promise<string | undefined> {
  device.pushErrorScope("validation");
  device.createShaderModule({ code });
  return (await device.popErrorScope())?.message;
}
