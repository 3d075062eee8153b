/** Samples with no header, of a type that is named as in SigMF. */
import { FileError } from "../../../../runtime/errors.ts";
import { clip } from "../../../descriptor/options.ts";
import { encodingOf } from "../arrays/encodings.ts";
import { recordingOf, type StoredArray } from "../arrays/stored-array.ts";
import type { InputFile } from "../input-file.ts";

type SampleType = Pick<StoredArray, "complex" | "encoding">;

/** Integers are scaled so that full scale is 1, as in a WAV file. */
const KINDS: Record<string, string> = {
  f16: "f",
  f32: "f",
  f64: "f",
  i8: "signedpcm",
  i16: "pcm",
  i24: "pcm",
  i32: "pcm",
  u8: "pcm",
  u16: "unsignedpcm",
  u32: "unsignedpcm",
};

/** Takes SigMF's `ci16_le`, and shorter forms such as `f32` or ffmpeg's `s16le`. `origin` is for the message. */
export function sampleTypeOf(name: string, origin: string): SampleType {
  const [, domain, letter, bits, order] = /^([rc]?)([fisu])(\d+)(?:_?(le|be))?$/.exec(name.toLowerCase()) ?? [];
  const kind = KINDS[`${letter === "s" ? "i" : letter}${bits}`];
  const encoding = encodingOf(kind, Number(bits) / 8, order !== "be");
  if (encoding) return { complex: domain === "c", encoding };
  throw new FileError(
    `${origin} is ${JSON.stringify(clip(name))}, but a type of samples is one of ${Object.keys(KINDS).join(", ")}, with c in front for I/Q pairs and _be after it for big-endian, as in ci16_be.`,
  );
}

export function openRaw(file: InputFile, type: SampleType, channels: number, start = 0, end = file.size): StoredArray {
  const frameBytes = channels * type.encoding.bytes * (type.complex ? 2 : 1);
  if (end <= start) throw file.error("has no samples.");
  if ((end - start) % frameBytes !== 0) {
    throw file.error(
      `has ${end - start} bytes of samples, which is no multiple of the ${frameBytes} that each instant takes. It is truncated, or has another type or number of channels.`,
    );
  }
  return { file, start, ...type, ...recordingOf(channels, (end - start) / frameBytes) };
}
