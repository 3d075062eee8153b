/** The bind group layout of the resources that a hook declares. */
import type { TemplateInfo, VariableInfo } from "wgsl_reflect";
import type { HookResource } from "../../../runtime/program.ts";
import { hasPlainSize } from "../reflection.ts";
import type { Token } from "../tokens.ts";

export type BindingLayout = HookResource["layout"];

const SAMPLE_TYPES: Record<string, GPUTextureSampleType> = { f32: "unfilterable-float", i32: "sint", u32: "uint" };
const ACCESS: Record<string, GPUStorageTextureAccess> = {
  read: "read-only",
  write: "write-only",
  read_write: "read-write",
};

/** Whether the texture may meet a sampler. If not, it can also have a format that no sampler filters, as rg32float. */
export function maySample(texture: string, bodies: readonly Token[]): boolean {
  return bodies.some(
    ({ text, scoped }, place) =>
      scoped && text === texture && !/^texture(Load|Dimensions|Num)/.test(bodies[place - 2]?.text),
  );
}

function textureLayout({ type, access }: VariableInfo, sampled: boolean): Partial<BindingLayout> {
  const { name, format } = type as TemplateInfo;
  if (name === "texture_external") return { externalTexture: {} };
  const viewDimension = name.match(/(\dd|cube)(_array)?$/)?.[0].replace("_", "-") as GPUTextureViewDimension;
  if (name.includes("storage"))
    return { storageTexture: { format: format?.name as GPUTextureFormat, access: ACCESS[access], viewDimension } };
  const sampleType = !format ? "depth" : sampled && format.name === "f32" ? "float" : SAMPLE_TYPES[format.name];
  return { texture: { sampleType, viewDimension, multisampled: name.includes("multisampled") } };
}

export function layoutOf(variable: VariableInfo, uniform: boolean, sampled: boolean): BindingLayout {
  const { binding, type, access } = variable;
  if (!type.isStruct && type.name.startsWith("texture_")) return { binding, ...textureLayout(variable, sampled) };
  if (/^sampler(_comparison)?$/.test(type.name))
    return { binding, sampler: { type: type.name === "sampler" ? "filtering" : "comparison" } };
  const kind = uniform ? "uniform" : access === "read" ? "read-only-storage" : "storage";
  return { binding, buffer: { type: kind, ...(hasPlainSize(type) && { minBindingSize: type.size }) } };
}
