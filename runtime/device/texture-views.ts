import { kindOf } from "../checks.ts";
import { BindingError } from "../errors.ts";

const TEXTURE_USAGE = { TEXTURE_BINDING: 4, STORAGE_BINDING: 8 };

/** Checks a texture and makes a view of it. A view has no properties to check, and is returned as it is. */
export function viewOf(
  name: string,
  value: unknown,
  usage: keyof typeof TEXTURE_USAGE,
  dimension: GPUTextureViewDimension,
): GPUTextureView {
  if (kindOf(value) === "GPUTextureView") return value as GPUTextureView;
  const texture = value as (GPUTexture & { textureBindingViewDimension?: string }) | undefined;
  if (!texture?.createView) throw new BindingError(`${name} is ${kindOf(value)}: pass a GPUTexture or a view of one.`);
  if (!(texture.usage & TEXTURE_USAGE[usage])) {
    throw new BindingError(`${name} has usage ${texture.usage}: add GPUTextureUsage.${usage}.`);
  }
  // Only compatibility mode sets this property. It defaults to "2d" for a texture of one layer.
  if ((texture.textureBindingViewDimension ?? dimension) !== dimension) {
    throw new BindingError(
      `${name} cannot be bound in compatibility mode: create it with textureBindingViewDimension: "${dimension}".`,
    );
  }
  // A storage binding takes exactly one mip level.
  return texture.createView({ dimension, mipLevelCount: usage === "STORAGE_BINDING" ? 1 : undefined });
}
