/** Textures as ports. The last two axes are the rows and columns, and any before them the array layers. */
import { labelOf, type Operand } from "../binding/job.ts";
import type { Extension } from "../context.ts";
import { viewOf } from "../device/texture-views.ts";
import { type TextureLayout, viewSize } from "../device/view-size.ts";
import { BindingError, UnsupportedError } from "../errors.ts";
import { withUserResources } from "../host/user-resources.ts";
import type { Port, TextureFormat } from "../program.ts";

const viewDimension = "2d-array";

const textureLayout = ({ texture }: Port, writable: boolean): TextureLayout =>
  writable
    ? { storageTexture: { format: texture?.format as TextureFormat, viewDimension } }
    : { texture: { sampleType: "unfilterable-float", viewDimension } };

function checkSize({ name, shape }: Operand, actual: number[]): void {
  const layers = shape.slice(0, -2).reduce((product, size) => product * size, 1);
  const needed = [shape.at(-1) ?? 1, shape.at(-2) ?? 1, layers];
  if (actual.some((size, axis) => size < needed[axis])) {
    throw new BindingError(
      `${name} is too small: its width, height and layers are [${actual}], and the shape [${shape}] needs [${needed}].`,
    );
  }
}

export const textures: Extension = {
  textureLayout,
  withUserResources,

  textureView(device, operand, value, checks) {
    const { id, name, role, port, offset } = operand;
    const writable = role === "output";
    if (offset) {
      const option = name === id ? `${id}Offset` : `${role}Offsets.${port.name}`;
      throw new BindingError(`${name} is a texture, which takes no offset: remove ${option}.`);
    }
    const view = viewOf(name, value, writable ? "STORAGE_BINDING" : "TEXTURE_BINDING", viewDimension);
    if (view === value) {
      const check = viewSize(device, view, textureLayout(port, writable)).then((size) => checkSize(operand, size));
      // If the call is refused for another reason, nothing will await this.
      check.catch(() => {});
      checks.push(check);
      return view;
    }
    const { format, width, height, depthOrArrayLayers } = value as GPUTexture;
    if (format !== port.texture?.format) {
      throw new BindingError(`${name} has the format ${format}: plan for that, or pass ${port.texture?.format}.`);
    }
    checkSize(operand, [width, height, depthOrArrayLayers]);
    return view;
  },

  // A browser from before compatibility mode cannot be told from one that is in it, so only the failure shows.
  textureError(program, cause) {
    const port = Object.values(program.ports).find(
      ({ role, texture }) => role === "output" && texture?.format === "rg32float",
    );
    if (!port || !/rg32float.*storage/i.test(cause.message)) return;
    return new UnsupportedError(
      `Compatibility mode cannot write rg32float textures: use "rgba32float" for ${labelOf(program, port)}.texture.format.`,
      { cause },
    );
  },
};
