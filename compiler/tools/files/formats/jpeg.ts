/** JPEG photographs, decoded by libjpeg's algorithms and turned upright as their Exif data says. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import decode, { init } from "@jsquash/jpeg/decode.js";
import type { StoredArray } from "../arrays/stored-array.ts";
import type { InputFile } from "../input-file.ts";
import type { OpenFiles } from "../open-files.ts";
import { checkPixels, readImageFile, storeImage } from "./image.ts";

/** The markers from 0xc0 to 0xcf start a frame, except for these three, which start tables. */
const TABLE_MARKERS = [0xc4, 0xc8, 0xcc];

/** The decoder tells nothing before it has allocated the image, and then gives RGBA whatever the file holds. */
function readFrameHeader(file: InputFile, bytes: Buffer): { width: number; height: number; channels: number } {
  for (let at = 2; at + 10 <= bytes.length && bytes[at] === 0xff; ) {
    const marker = bytes[at + 1];
    if (marker >> 4 === 0xc && !TABLE_MARKERS.includes(marker))
      return { height: bytes.readUInt16BE(at + 5), width: bytes.readUInt16BE(at + 7), channels: bytes[at + 9] };
    const isPadding = marker === 0xff;
    // The decoder gives these markers no length, so it would find another frame header than this loop does.
    if (marker < 0xc0 || (marker >= 0xd0 && marker <= 0xda)) break;
    at += isPadding ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
  throw file.damaged("it has no frame header");
}

export async function openJpeg(file: InputFile, files: OpenFiles): Promise<StoredArray> {
  const bytes = readImageFile(file);
  const { channels, ...claimed } = readFrameHeader(file, bytes);
  checkPixels(file, claimed.width, claimed.height);
  if (channels !== 1 && channels !== 3) throw file.error("is neither grey nor RGB. Convert it from CMYK to RGB.");
  await init({
    wasmBinary: readFileSync(createRequire(import.meta.url).resolve("@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm")),
    // After a warning libjpeg would go on, and fill in what is missing with grey.
    printErr(warning: string) {
      throw new Error(warning);
    },
  } as object);
  const { width, height, data } = await file.decoding(() =>
    decode(bytes.buffer as ArrayBuffer, { preserveOrientation: true }),
  );
  for (let pixel = 0; pixel < width * height; pixel++)
    for (let channel = 0; channel < channels; channel++) data[pixel * channels + channel] = data[4 * pixel + channel];
  return storeImage(file, files, { width, height, channels, data: data.subarray(0, width * height * channels) });
}
