/** Fills a canvas from a WGSL `fn paint(uv: vec2f) -> vec3f`, whose resources are in group 0. */

const FRAME = /* wgsl */ `
struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@vertex fn vertex(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(f32(index & 1), f32(index >> 1)) * 2;
  return Corner(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), uv);
}
@fragment fn fragment(corner: Corner) -> @location(0) vec4f { return vec4f(paint(corner.uv), 1); }

fn heat(level: f32) -> vec3f {
  var stops = array(vec3f(0.02, 0.015, 0.06), vec3f(0.29, 0.07, 0.44), vec3f(0.72, 0.2, 0.48), vec3f(0.98, 0.55, 0.25), vec3f(1, 0.98, 0.75));
  let place = saturate(level) * 3.999;
  return mix(stops[u32(place)], stops[u32(place) + 1], fract(place));
}`;

export function painter(device: GPUDevice, canvas: HTMLCanvasElement, code: string, resources: GPUBindingResource[]) {
  const format = navigator.gpu.getPreferredCanvasFormat();
  const context = canvas.getContext("webgpu") as GPUCanvasContext;
  context.configure({ device, format });
  const module = device.createShaderModule({ code: FRAME + code });
  const pipeline = device.createRenderPipeline({
    layout: "auto",
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return (encoder: GPUCommandEncoder): void => {
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.draw(3);
    pass.end();
  };
}

/** A texture that a transform can write and a shader can read. */
export const resultTexture = (device: GPUDevice, size: number[], format: GPUTextureFormat = "r32float"): GPUTexture =>
  device.createTexture({ size, format, usage: GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING });

export const writableBuffer = (device: GPUDevice, size: number, usage = GPUBufferUsage.STORAGE): GPUBuffer =>
  device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
