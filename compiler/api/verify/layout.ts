/** Converts between the bytes that a layout describes and the reference's packed arrays. */
import { getFloat16, setFloat16 } from "@petamoriken/float16";
import { scalarBytes } from "../../../runtime/binding/job.ts";
import type { Port, Precision, SampleType } from "../../../runtime/program.ts";
import { sizeOf, type Tensor, zeros } from "../../reference/index.ts";

export interface ArrayLayout extends Pick<Port, "offset" | "complex" | "planar" | "pairs" | "type" | "texture"> {
  precision: Precision;
  shape: number[];
  strides: number[];
}

/** A copy of part of an array's storage: one view, or two if planar, beginning `origin` bytes in. */
export interface Snapshot {
  planes: DataView[];
  origin: number;
}

interface Codec {
  read(view: DataView, byte: number): number;
  write(view: DataView, byte: number, value: number): void;
}

const integerCodec = (name: "Uint8" | "Int8" | "Uint16" | "Int16" | "Int32"): Codec => ({
  read: (view, byte) => view[`get${name}`](byte, true),
  write: (view, byte, value) => view[`set${name}`](byte, Math.round(value), true),
});

export const CODECS: Record<Precision | "pairs" | SampleType, Codec> = {
  u8: integerCodec("Uint8"),
  i8: integerCodec("Int8"),
  u16: integerCodec("Uint16"),
  i16: integerCodec("Int16"),
  i32: integerCodec("Int32"),
  f16: {
    read: (view, byte) => getFloat16(view, byte, true),
    write: (view, byte, value) => setFloat16(view, byte, value, true),
  },
  f32: {
    read: (view, byte) => view.getFloat32(byte, true),
    write: (view, byte, value) => view.setFloat32(byte, value, true),
  },
  f64: {
    read: (view, byte) => view.getFloat64(byte, true),
    write: (view, byte, value) => view.setFloat64(byte, value, true),
  },
  pairs: {
    read: (view, byte) => view.getFloat32(byte, true) + view.getFloat32(byte + 4, true),
    write(view, byte, value) {
      view.setFloat32(byte, value, true);
      view.setFloat32(byte + 4, value - Math.fround(value), true);
    },
  },
};

const codecOf = ({ type, pairs, precision }: ArrayLayout): Codec => CODECS[type ?? (pairs ? "pairs" : precision)];

export const elementBytesOf = ({ precision, complex, planar, type }: ArrayLayout): number =>
  scalarBytes(type ?? precision) * (complex && !planar ? 2 : 1);

/** Visits each real part and then each imaginary one, with its element's row-major index. */
function eachScalar(
  layout: ArrayLayout,
  origin: number,
  visit: (plane: number, byte: number, part: "re" | "im", index: number) => void,
): void {
  const { shape, strides, planar } = layout;
  const [count, elementBytes] = [sizeOf(shape), elementBytesOf(layout)];
  for (const part of layout.complex ? (["re", "im"] as const) : (["re"] as const)) {
    const plane = Number(part === "im" && planar);
    const at = shape.map(() => 0);
    let byte = layout.offset * elementBytes - origin + (part === "im" && !planar ? elementBytes / 2 : 0);
    for (let index = 0; index < count; index++) {
      visit(plane, byte, part, index);
      for (let axis = shape.length - 1; axis >= 0; axis--) {
        byte += strides[axis] * elementBytes;
        if (++at[axis] < shape[axis]) break;
        byte -= shape[axis] * strides[axis] * elementBytes;
        at[axis] = 0;
      }
    }
  }
}

export function unpack(layout: ArrayLayout, { planes, origin }: Snapshot): Tensor {
  const [tensor, { read }] = [zeros(layout.shape), codecOf(layout)];
  eachScalar(layout, origin, (plane, byte, part, index) => {
    tensor[part][index] = read(planes[plane], byte);
  });
  return tensor;
}

/** Sets every number of the layout, and leaves the gaps between them alone. */
export function fill(layout: ArrayLayout, { planes, origin }: Snapshot, next: () => number): void {
  const { write } = codecOf(layout);
  eachScalar(layout, origin, (plane, byte) => write(planes[plane], byte, next()));
}

/** The first byte that differs outside the `layouts`, if any does. It erases the layouts from both snapshots. */
export function strayByte(before: Snapshot, after: Snapshot, layouts: ArrayLayout[]): number | undefined {
  for (const layout of layouts) for (const snapshot of [before, after]) fill(layout, snapshot, () => 0);
  for (const [plane, old] of before.planes.entries()) {
    const now = after.planes[plane];
    for (let byte = 0; byte < old.byteLength; byte += 2) {
      if (old.getUint16(byte) === now.getUint16(byte)) continue;
      return before.origin + byte + Number(old.getUint8(byte) === now.getUint8(byte));
    }
  }
  return undefined;
}
