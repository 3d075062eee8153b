/** The ways in which files store one real number. */
import { getFloat16 } from "@petamoriken/float16";

export interface Encoding {
  /** NumPy's letter and byte count, such as `f4`; or for audio samples, which are scaled to 1, `pcm2`, `mulaw1` and so on. */
  name: string;
  bytes: number;
  littleEndian: boolean;
  decode: Decoder;
}

type Decoder = (view: DataView, at: number, littleEndian: boolean) => number;

/** G.711 stores a sample as a sign, a 3-bit exponent and a 4-bit mantissa, which expand to 16 bits. */
function muLaw(stored: number): number {
  const [code, bias] = [~stored, 0x84];
  const magnitude = ((((code & 15) << 3) + bias) << ((code >> 4) & 7)) - bias;
  return (code & 0x80 ? 0 - magnitude : magnitude) / 2 ** 15;
}

function aLaw(stored: number): number {
  const code = stored ^ 0x55;
  const [exponent, mantissa] = [(code >> 4) & 7, ((code & 15) << 4) + 8];
  const magnitude = exponent === 0 ? mantissa : (mantissa + 0x100) << (exponent - 1);
  return (code & 0x80 ? magnitude : -magnitude) / 2 ** 15;
}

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
  pcm8: (view, at, little) => Number(view.getBigInt64(at, little)) / 2 ** 63,
  // 8-bit samples are unsigned and wider ones signed, except in raw data and SigMF, which have both.
  signedpcm1: (view, at) => view.getInt8(at) / 2 ** 7,
  unsignedpcm2: (view, at, little) => view.getUint16(at, little) / 2 ** 15 - 1,
  unsignedpcm4: (view, at, little) => view.getUint32(at, little) / 2 ** 31 - 1,
  // ALSA's S24 format: 24 bits at the low end of 4 bytes.
  lowpcm4: (view, at, little) => (view.getInt32(at, little) << 8) / 2 ** 31,
  mulaw1: (view, at) => muLaw(view.getUint8(at)),
  alaw1: (view, at) => aLaw(view.getUint8(at)),
};

export function encodingOf(kind: string, bytes: number, littleEndian: boolean): Encoding | undefined {
  const name = `${kind}${bytes}`;
  return name in DECODERS ? { name, bytes, littleEndian, decode: DECODERS[name] } : undefined;
}

/** For the data that fftgen itself puts in a file, which is little-endian. */
export const nativeEncoding = (kind: string, bytes: number): Encoding => encodingOf(kind, bytes, true) as Encoding;
