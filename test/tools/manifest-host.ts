/** A host for `--format wgsl` that knows only the manifest's documentation. It imports nothing of fftgen. */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

type Size = number | string | [string, Size, Size];

function evaluate(size: Size, parameters: Record<string, number>): number {
  if (!Array.isArray(size)) return typeof size === "string" ? parameters[size] : size;
  const [a, b] = [evaluate(size[1], parameters), evaluate(size[2], parameters)];
  return { "+": a + b, "-": a - b, "*": a * b, "/": Math.floor(a / b), min: Math.min(a, b), max: Math.max(a, b) }[
    size[0]
  ] as number;
}

/** `data` is by buffer name. Resolves to the bytes of the buffer `output`, which start as NaN unless `data` fills them. */
export async function runManifest(
  device: GPUDevice,
  path: string,
  data: Record<string, BufferSource>,
  parameters = {},
  output = "output",
): Promise<ArrayBuffer> {
  const manifest = JSON.parse(readFileSync(path, "utf8"));
  if (![1, 2].includes(manifest.format)) throw new Error(`Unknown format ${manifest.format}`);
  const beside = (name: string) => readFileSync(join(dirname(path), name));
  const number = (size: Size) => evaluate(size, parameters);
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  function createBuffer(bytes: number, content?: BufferSource) {
    const buffer = device.createBuffer({
      size: Math.ceil(bytes / 16) * 16 || 16,
      usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST,
    });
    if (content) device.queue.writeBuffer(buffer, 0, content);
    return buffer;
  }

  device.pushErrorScope("validation");
  const variant = manifest.variants.find(
    ({ vendors, limits }) =>
      (vendors?.includes(device.adapterInfo.vendor) ?? true) &&
      Object.keys(limits).every((name) => device.limits[name] >= limits[name]),
  );
  const buffers: Record<string, GPUBuffer> = {};
  for (const { name, bytes, file } of variant.buffers) {
    const poison = name === output ? new Uint8Array(number(bytes)).fill(255) : undefined;
    buffers[name] = createBuffer(number(bytes), file ? beside(file) : (data[name] ?? poison));
  }

  /** Makes the pipeline and the bind group once, and gives a function that records the dispatch. */
  function prepare({ shader, uniforms, bindings, workgroups }) {
    const types = ["uniform", ...bindings.map(({ writable }) => (writable ? "storage" : "read-only-storage"))];
    const layout = device.createBindGroupLayout({
      entries: types.map((type, binding) => ({ binding, visibility: GPUShaderStage.COMPUTE, buffer: { type } })),
    });
    const module = device.createShaderModule({ code: beside(shader).toString() });
    const entries = bindings.map(({ binding, buffer, offset, size }) => ({
      binding,
      resource:
        number(size) > 0 ? { buffer: buffers[buffer], offset, size: number(size) } : { buffer: createBuffer(256) },
    }));
    entries.push({ binding: 0, resource: { buffer: createBuffer(256, Uint32Array.from(uniforms, number)) } });
    const pipeline = device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module, entryPoint: "main" },
    });
    const group = device.createBindGroup({ layout, entries });
    const count = number(workgroups);
    return (pass: GPUComputePassEncoder) => {
      if (count <= 0) return;
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      const rows = Math.ceil(count / 65535);
      pass.dispatchWorkgroups(Math.ceil(count / rows), rows);
    };
  }

  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  function play(dispatches, sequence = dispatches.keys()) {
    const prepared = dispatches.map(prepare);
    for (const index of sequence) prepared[index](pass);
  }
  play(variant.setup, variant.setupSequence);
  play(variant.dispatches, variant.sequence);
  pass.end();

  const result = variant.buffers.find(({ name }) => name === (manifest.descriptor.inPlace ? "input" : output));
  const readable = device.createBuffer({ size: number(result.bytes), usage: MAP_READ | COPY_DST });
  encoder.copyBufferToBuffer(buffers[result.name], 0, readable, 0, readable.size);
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  await readable.mapAsync(GPUMapMode.READ);
  return readable.getMappedRange().slice(0);
}
