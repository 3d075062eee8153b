/** A user's shader around generated functions, written from their documented constants alone. Node and Deno load it. */

import { f64Prelude } from "../../../compiler/api/f64-prelude.ts";
import { resolve } from "../../../compiler/descriptor/resolve.ts";
import { compileFunction, type Descriptor, type FunctionOptions } from "../../../compiler/index.ts";
import { reference, sizeOf, zeros } from "../../../compiler/reference/index.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { COPY_DST, COPY_SRC, guarded, STORAGE, submit, upload } from "../../../runtime/device/gpu.ts";
import { readBuffer } from "../../../runtime/index.ts";
import type { ArithmeticName } from "../../../runtime/program.ts";

export const constantOf = (code: string, name: string): number => Number(code.match(`const ${name} = (\\d+)u`)?.[1]);

/** Each workgroup loads its transforms, makes the `calls` one after another, and stores the result. */
export function hostShader(functions: string, calls: string[], types: string[], level = "workgroup"): string {
  const [first, last] = [calls[0], calls[calls.length - 1]];
  const size = level === "workgroup" ? `${first}_WORKGROUP_SIZE` : "1u";
  const result = calls.reduce((inner, name) => `${name}(${level === "workgroup" ? "thread, " : ""}${inner})`, "held");
  return `${functions}
@group(0) @binding(0) var<storage> source: array<${types[0]}>;
@group(0) @binding(1) var<storage, read_write> sink: array<${types[1]}>;
@compute @workgroup_size(${size})
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
  let row = group.x * (${size} / ${first}_STRIDE) + thread / ${first}_STRIDE;
  let lane = thread % ${first}_STRIDE;
  var held: array<${types[0]}, ${first}_INPUT_SLOTS>;
  for (var k = 0u; k < ${first}_INPUT_SLOTS; k++) {
    held[k] = source[row * ${first}_INPUT_LENGTH + lane + k * ${first}_STRIDE];
  }
  let result = ${result};
  for (var k = 0u; k < ${last}_OUTPUT_SLOTS; k++) {
    let element = lane + k * ${last}_STRIDE;
    if element < ${last}_OUTPUT_LENGTH { sink[row * ${last}_OUTPUT_LENGTH + element] = result[k]; }
  }
}`;
}

export async function bindHost(device: GPUDevice, code: string, buffers: GPUBuffer[], workgroups: number) {
  let pipeline!: GPUComputePipeline;
  await guarded(device, () => {
    pipeline = device.createComputePipeline({
      layout: "auto",
      compute: { module: device.createShaderModule({ code }) },
    });
  });
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return {
    encode(pass: GPUComputePassEncoder) {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(workgroups);
    },
  };
}

export async function runHost(
  device: GPUDevice,
  code: string,
  arrays: (Float32Array | Float64Array)[],
  workgroups: number,
) {
  const buffers = arrays.map((array) => {
    const buffer = device.createBuffer({ size: array.byteLength, usage: STORAGE | COPY_SRC | COPY_DST });
    upload(device, buffer, array);
    return buffer;
  });
  const host = await bindHost(device, code, buffers, workgroups);
  submit(device, (encoder) => {
    const pass = encoder.beginComputePass();
    host.encode(pass);
    pass.end();
  });
  const bytes = await readBuffer(device, buffers[1]);
  for (const buffer of buffers) buffer.destroy();
  return bytes;
}

/** The relative error of the descriptors' functions, called one after another in one shader. */
export async function functionError(
  device: GPUDevice,
  descriptors: Descriptor[],
  { arithmetic, ...options }: Partial<FunctionOptions> & { arithmetic?: ArithmeticName } = {},
): Promise<number> {
  const ports = [resolve(descriptors[0]).input, resolve(descriptors.at(-1)).output];
  const double = descriptors[0].precision === "f64";
  const Numbers = double ? Float64Array : Float32Array;
  const keys = descriptors.map((descriptor) => JSON.stringify(descriptor));
  const calls = keys.map((key) => `step${keys.indexOf(key)}`);
  const functions = new Set(
    descriptors.map((each, place) => compileFunction(each, { ...options, name: calls[place] })),
  );
  const prelude = double ? await f64Prelude(device, { arithmetic, accuracy: descriptors[0].accuracy }) : "";
  const types = ports.map(({ complex }) => (double ? ["Real", "Complex"] : ["f32", "vec2f"])[Number(complex)]);
  const code = hostShader(prelude + [...functions].join(""), calls, types, options.level);

  const random = seededRandom(1);
  const draw = () => Numbers.of(2 * random() - 1)[0];
  const inputs = [0, 1].map(() => {
    const { shape, re, im } = zeros(ports[0].shape.map((size) => (typeof size === "number" ? size : 1)));
    return { shape, re: re.map(draw), im: ports[0].complex ? im.map(draw) : im };
  });
  const outputs = inputs.map((input) => descriptors.reduce((tensor, job) => reference(job, tensor), input));
  const [given, expected] = [inputs, outputs].map((tensors, side) =>
    tensors.flatMap(({ shape, re, im }) =>
      Array.from({ length: sizeOf(shape) }, (_, at) => (ports[side].complex ? [re[at], im[at]] : [re[at]])).flat(),
    ),
  );
  const poison = new Numbers(expected.length).fill(Number.NaN);
  const actual = new Numbers(await runHost(device, code, [Numbers.from(given), poison], inputs.length));
  const norm = (values: number[]) => Math.sqrt(values.reduce((total, value) => total + value * value, 0));
  return norm(expected.map((value, at) => value - actual[at])) / norm(expected);
}
