/** Textures as ports. The last two axes are the rows and columns, and any before them the array layers. */
import { kindOf } from "../binding/checks.ts";
import { BindingError } from "../errors.ts";
import type { Extension } from "../extension.ts";
import type { TextureFormat } from "../program.ts";

const TEXTURE_USAGE = { TEXTURE_BINDING: 4, STORAGE_BINDING: 8 };

/** A view is taken on trust, as nothing can be read from it. A texture is checked, and `dimension` of it viewed. */
export function viewOf(
  name: string,
  value: unknown,
  usage: keyof typeof TEXTURE_USAGE,
  dimension?: GPUTextureViewDimension,
): GPUTextureView {
  if (kindOf(value) === "GPUTextureView") return value as GPUTextureView;
  const texture = value as GPUTexture | undefined;
  if (!texture?.createView) throw new BindingError(`${name} is ${kindOf(value)}: pass a GPUTexture or a view of one.`);
  if (!(texture.usage & TEXTURE_USAGE[usage])) {
    throw new BindingError(`${name} has usage ${texture.usage}: add GPUTextureUsage.${usage}.`);
  }
  // A storage binding takes exactly one level.
  return texture.createView({ dimension, mipLevelCount: usage === "STORAGE_BINDING" ? 1 : undefined });
}

export const textures: Extension = {
  textureLayout(program, resource) {
    const viewDimension = "2d-array";
    if (resource === "input") return { texture: { sampleType: "unfilterable-float", viewDimension } };
    return { storageTexture: { format: program.output.texture?.format as TextureFormat, viewDimension } };
  },

  textureView({ name, role, port, shape, offset }, value) {
    if (offset) throw new BindingError(`${name} is a texture, which takes no offset: remove ${role}Offset.`);
    const view = viewOf(name, value, role === "input" ? "TEXTURE_BINDING" : "STORAGE_BINDING", "2d-array");
    if (view === value) return view;
    const { format, width, height, depthOrArrayLayers } = value as GPUTexture;
    if (format !== port.texture?.format) {
      throw new BindingError(`${name} has the format ${format}: plan for that, or pass ${port.texture?.format}.`);
    }
    const layers = shape.slice(0, -2).reduce((product, size) => product * size, 1);
    const needed = [shape.at(-1) ?? 1, shape.at(-2) ?? 1, layers];
    const actual = [width, height, depthOrArrayLayers];
    if (actual.some((size, axis) => size < needed[axis])) {
      throw new BindingError(
        `${name} is too small: its width, height and layers are [${actual}], and the shape [${shape}] needs [${needed}].`,
      );
    }
    return view;
  },
};
