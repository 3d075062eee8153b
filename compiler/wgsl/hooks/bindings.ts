/** The bind group layout of the resources that a hook declares. */
import type { HookResource } from "../../../runtime/program.ts";
import type { Variable } from "../reader/reflection.ts";
import type { Token } from "../reader/tokens.ts";
import type { Type } from "../reader/types.ts";

export type BindingLayout = HookResource["layout"];

const SAMPLE_TYPES: Record<string, GPUTextureSampleType> = { f32: "unfilterable-float", i32: "sint", u32: "uint" };
const ACCESS: Record<string, GPUStorageTextureAccess> = {
  read: "read-only",
  write: "write-only",
  read_write: "read-write",
};
const BUFFER_SCALARS = ["f32", "f64", "i32", "u32"] as const;
const UNSAMPLED_USE = /^texture(Load|Dimensions|Num)/;

export const isSampler = ({ name }: Type): boolean => name === "sampler" || name === "sampler_comparison";

/** Whether the texture may be used with a sampler. If not, it may have an unfilterable format, such as rg32float. */
export function maySample(texture: string, functions: readonly Token[]): boolean {
  return functions.some(
    ({ text, scoped }, place) => scoped && text === texture && !UNSAMPLED_USE.test(functions[place - 2]?.text),
  );
}

function textureLayout({ name, parameters: [format, access] }: Type, sampled: boolean): Partial<BindingLayout> {
  if (name === "texture_external") return { externalTexture: {} };
  const viewDimension = name.match(/(\dd|cube)(_array)?$/)?.[0].replace("_", "-") as GPUTextureViewDimension;
  if (name.includes("storage"))
    return { storageTexture: { format: format as GPUTextureFormat, access: ACCESS[access], viewDimension } };
  const sampleType = !format ? "depth" : sampled && format === "f32" ? "float" : SAMPLE_TYPES[format];
  return { texture: { sampleType, viewDimension, multisampled: name.includes("multisampled") } };
}

/** Gives nothing for a variable that is no buffer, texture or sampler. */
export function layoutOf({ binding, type, space, writable }: Variable, sampled: boolean): BindingLayout | undefined {
  if (type.name.startsWith("texture_")) return { binding, ...textureLayout(type, sampled) };
  if (isSampler(type)) return { binding, sampler: { type: type.name === "sampler" ? "filtering" : "comparison" } };
  if (space !== "uniform" && space !== "storage") return undefined;
  const kind = space === "storage" && !writable ? "read-only-storage" : space;
  return { binding, buffer: { type: kind, ...(type.size > 0 && { minBindingSize: type.size }) } };
}

/** The type of a buffer's numbers, if they all have the same. */
export function scalarOf(type: Type): HookResource["scalar"] {
  const scalars = new Set<string | undefined>();
  // A set visits what is added to it meanwhile, and each struct only once.
  const types = new Set([type]);
  for (const { name, parameters, array, members } of types) {
    if (array) types.add(array.element);
    else if (members) for (const member of members.values()) types.add(member.type);
    else if (name === "Real" || name === "Complex") scalars.add("f64");
    else if (name === "atomic") scalars.add(parameters[0]);
    else scalars.add(/^(vec|mat)/.test(name) ? `${name.at(-1)}32` : name);
  }
  return scalars.size === 1 ? BUFFER_SCALARS.find((scalar) => scalars.has(scalar)) : undefined;
}
