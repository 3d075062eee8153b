/** One transform at a time, where the cost of a dispatch and of `encode` outweighs the memory's. */
import { plan } from "../../../compiler/api/plan.ts";
import type { Mode } from "../bench.ts";
import type { Case } from "../cases.ts";
import { emptyBuffer } from "../data.ts";
import { bindRandom, measure } from "../measure.ts";
import { CHECK_COLUMNS, meanLine } from "../report.ts";
import { medianMilliseconds } from "../wall-time.ts";

const SHAPES = [[64], [256], [1000], [1021], [1024], [2039], [2048], [3375], [4093], [4096], [256, 256], [512, 512]];
const ENCODES = 500;

const IDLE_SHADER = `
@group(0) @binding(0) var<uniform> index: u32;
@group(0) @binding(1) var<storage, read> source: array<f32>;
@group(0) @binding(2) var<storage, read_write> result: array<f32>;
@compute @workgroup_size(1) fn main() { result[0] = source[index]; }`;

/** So many dispatches, each with its own pipeline and bind group, as one would record them by hand. */
function handWritten(device: GPUDevice, count: number) {
  const steps = Array.from({ length: count }, (_, step) => {
    const module = device.createShaderModule({ code: `${IDLE_SHADER} // ${step}` });
    const pipeline = device.createComputePipeline({ layout: "auto", compute: { module } });
    const uniform = device.createBuffer({ size: 16, usage: GPUBufferUsage.UNIFORM });
    const buffers = [uniform, emptyBuffer(device, 16), emptyBuffer(device, 16)];
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    return { pipeline, group: device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }) };
  });
  return {
    encode(pass: GPUComputePassEncoder) {
      for (const { pipeline, group } of steps) {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        pass.dispatchWorkgroups(1);
      }
    },
  };
}

async function encodeTimes(device: GPUDevice, each: Case) {
  const fft = await plan(device, each.descriptor);
  const owned = [fft];
  const rivals = [await bindRandom(fft, each, owned), handWritten(device, fft.variant.sequence.length)];
  const works = rivals.map((rival) => () => {
    const pass = device.createCommandEncoder().beginComputePass();
    for (let count = 0; count < ENCODES; count++) rival.encode(pass);
    pass.end();
  });
  const [encodeUs, byHandUs] = (await medianMilliseconds(works, 100)).map((ms) => (1000 * ms) / ENCODES);
  for (const resource of owned) resource.destroy();
  return { encodeUs, byHandUs, overHand: encodeUs / byHandUs };
}

export const small: Mode = async (bench) => {
  const cases = SHAPES.map(
    (shape): Case => ({ group: "small", name: `fft ${shape.join("x")}`, descriptor: { op: "fft", shape } }),
  );
  const rows = await measure({ ...bench, luma: false }, cases);
  for (const [index, row] of rows.entries())
    if (!row.failure) Object.assign(row, await encodeTimes(bench.device, cases[index]));
  return {
    title: "One transform, back to back",
    columns: {
      name: "Case",
      dispatches: "Dispatches",
      us: "GPU, us",
      cufftUs: "cuFFT, us",
      speedUp: "Speed-up",
      encodeUs: "`encode`, CPU us",
      byHandUs: "By hand, CPU us",
      ...CHECK_COLUMNS,
    },
    rows,
    summary: meanLine("CPU time of `encode` over the same calls by hand", rows, "overHand"),
  };
};
