/** The ways in which files store one real number. */
import { getFloat16 } from "@petamoriken/float16";

export interface Encoding {
  /** NumPy's letter and byte count, such as `f4`; `pcm` for scaled audio samples. */
  name: string;
  bytes: number;
  littleEndian: boolean;
  decode: Decoder;
}

type Decoder = (view: DataView, at: number, littleEndian: boolean) => number;

const DECODERS: Record<string, Decoder> = {
  b1: (view, at) => (view.getUint8(at) ? 1 : 0),
  i1: (view, at) => view.getInt8(at),
  u1: (view, at) => view.getUint8(at),
  i2: (view, at, little) => view.getInt16(at, little),
  u2: (view, at, little) => view.getUint16(at, little),
  i4: (view, at, little) => view.getInt32(at, little),
  u4: (view, at, little) => view.getUint32(at, little),
  i8: (view, at, little) => Number(view.getBigInt64(at, little)),
  u8: (view, at, little) => Number(view.getBigUint64(at, little)),
  f2: (view, at, little) => getFloat16(view, at, little),
  f4: (view, at, little) => view.getFloat32(at, little),
  f8: (view, at, little) => view.getFloat64(at, little),
  // Full scale is 1. Samples of fewer bits than their container fill its high end, so the container sets the scale.
  pcm1: (view, at) => view.getUint8(at) / 128 - 1,
  pcm2: (view, at, little) => view.getInt16(at, little) / 2 ** 15,
  pcm3: (view, at, little) =>
    (view.getInt16(little ? at + 1 : at, little) * 256 + view.getUint8(little ? at : at + 2)) / 2 ** 23,
  pcm4: (view, at, little) => view.getInt32(at, little) / 2 ** 31,
};

export function encodingOf(kind: string, bytes: number, littleEndian: boolean): Encoding | undefined {
  const name = `${kind}${bytes}`;
  return name in DECODERS ? { name, bytes, littleEndian, decode: DECODERS[name] } : undefined;
}
