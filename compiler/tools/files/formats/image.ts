/** What PNG and JPEG have in common. Their decoders need the whole image in memory, so its size is limited. */
import { LimitError } from "../../../../runtime/errors.ts";
import { nativeEncoding } from "../arrays/encodings.ts";
import type { StoredArray } from "../arrays/stored-array.ts";
import type { InputFile } from "../input-file.ts";
import type { OpenFiles } from "../open-files.ts";

export const MOST_PIXELS = 2 ** 26;
const MOST_IMAGE_FILE_BYTES = 2 ** 30;

export interface Pixels {
  width: number;
  height: number;
  channels: number;
  data: Uint8Array | Uint8ClampedArray | Uint16Array;
}

export function readImageFile(file: InputFile): Buffer {
  if (file.size > MOST_IMAGE_FILE_BYTES)
    throw new LimitError(`${file.path} has ${file.size} bytes; the limit for an image is ${MOST_IMAGE_FILE_BYTES}.`);
  return file.bytes(0, file.size, "its pixels");
}

/** Call it with what the header claims, before decoding. */
export function checkPixels(file: InputFile, width: number, height: number): void {
  if (width * height === 0) throw file.damaged("it has no pixels");
  if (width * height <= MOST_PIXELS) return;
  throw new LimitError(
    `${file.path} claims ${width}x${height} pixels; the limit is ${MOST_PIXELS}. If it is not damaged, save its pixels with np.save.`,
  );
}

/** The shape is [height, width, channels], or [height, width] for a grey image. */
export function storeImage(
  source: InputFile,
  files: OpenFiles,
  { width, height, channels, data }: Pixels,
): StoredArray {
  const file = files.temporary(source.path);
  file.append(data);
  const shape = channels === 1 ? [height, width] : [height, width, channels];
  const encoding = nativeEncoding("u", data.BYTES_PER_ELEMENT);
  return { file, start: 0, shape, complex: false, encoding, columnMajor: false, kind: "image" };
}
