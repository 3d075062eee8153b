/** Writes the compute shader for one pass. */
import type { Size } from "../../runtime/program.ts";

import type { Pass } from "../recipe/steps.ts";
import { Kernel, type KernelSettings } from "./context.ts";
import { bufferOf, load, store } from "./memory.ts";
import { takeTile } from "./order.ts";
import type { NamedBinding, Resources } from "./resources.ts";
import { Tile } from "./tile.ts";

export interface Shader {
  /** Without the prelude's declarations and the hooks. */
  code: string;
  resources: Resources;
  uniforms: Size[];
  bindings: NamedBinding[];
  workgroups: Size;
  invocations: number;
  workgroupBytes: number;
}

/** Declares the exchange array, now that its size is known, and gives the bytes of all workgroup variables. */
export function declareWorkgroupMemory({ resources, exchangeSize, settings, pass }: Kernel): number {
  const exponentBytes = resources.workgroupVariables.length * Math.ceil(pass.linesPerTile / 4) * 16;
  if (exchangeSize > 0) resources.workgroupVariables.push(`var<workgroup> fft_exchange: array<Real, ${exchangeSize}>;`);
  return exponentBytes + Math.ceil((exchangeSize * (settings.double ? 8 : 4)) / 16) * 16;
}

export function writeShader(pass: Pass, settings: KernelSettings, descending: boolean): Shader {
  const kernel = new Kernel(pass, settings);
  const { printer, resources } = kernel;
  const workgroups = takeTile(kernel, descending);
  if (settings.double) printer.line(`fft_start(${resources.uniform(0, "zero")});`);
  if (pass.sink.format === "f16") printer.line(`fft_probe_half(${resources.uniform(0, "zero")});`);

  kernel.loadsPending = kernel.threads > 1 && bufferOf(kernel, pass.source) === bufferOf(kernel, pass.sink);
  const tile = new Tile(kernel, (at) => load(kernel, pass.source, at));
  for (const step of pass.steps) tile.apply(step);
  tile.finish((at, value) => store(kernel, pass.sink, at, value));

  const workgroupBytes = declareWorkgroupMemory(kernel);
  const { declarations, uniforms, bindings } = resources.finish(printer.code);
  const code = `${declarations.join("\n")}

@compute @workgroup_size(${kernel.threads})
fn main(
  @builtin(local_invocation_index) thread: u32,
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
${printer.code}
}
`;
  return { code, resources, uniforms, bindings, workgroups, invocations: kernel.threads, workgroupBytes };
}
