// A 32768-point FFT in place, a kernel of your own, and the inverse, all in one compute pass.
import { plan, readBuffer, verify } from "fftgen";
import { requestDevice } from "fftgen/node";

const N = 32768;
const device = await requestDevice();
const buffer = device.createBuffer({ size: 8 * N, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST });
const signal = Float32Array.from({ length: 2 * N }, () => Math.random() - 0.5);
device.queue.writeBuffer(buffer, 0, signal);

const forward = (await plan(device, { op: "fft", shape: [N], inPlace: true })).bind({ input: buffer });
const inverse = (await plan(device, { op: "ifft", shape: [N], inPlace: true })).bind({ input: buffer });

// Negating every other bin rotates the signal by half its length.
const code = `
  @group(0) @binding(0) var<storage, read_write> bins: array<vec2f>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { bins[2 * id.x + 1] *= -1; }`;
const pipeline = device.createComputePipeline({
  layout: "auto",
  compute: { module: device.createShaderModule({ code }) },
});
const entries = [{ binding: 0, resource: { buffer } }];

const encoder = device.createCommandEncoder();
const pass = encoder.beginComputePass();
forward.encode(pass);
pass.setPipeline(pipeline);
pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
pass.dispatchWorkgroups(N / 2 / 64);
inverse.encode(pass);
pass.end();
device.queue.submit([encoder.finish()]);

const result = new Float32Array(await readBuffer(device, buffer));
const worst = result.reduce((most, value, index) => Math.max(most, Math.abs(value - signal[(index + N) % (2 * N)])), 0);
console.log(`largest difference from the rotated signal = ${worst.toExponential(1)}`);

// Had that been wrong, this would say whose fault it was: it checks a binding on what its buffer holds now.
console.log(`the forward transform passed: ${(await verify(forward)).passed}`);
console.log(`the inverse transform passed: ${(await verify(inverse)).passed}`);
