/** PNG images. Values are as the file has them: from 0 to 255, or to 65535 at 16 bits. */
import { createInflate } from "node:zlib";
import { type DecodedPng, decode, encode } from "fast-png";
import { onlyRealResult, type PrepareWriter } from "../arrays/result.ts";
import { readLine, type StoredArray } from "../arrays/stored-array.ts";
import type { InputFile } from "../input-file.ts";
import type { OpenFiles } from "../open-files.ts";
import { checkPixels, MOST_PIXELS, type Pixels, readImageFile, storeImage } from "./image.ts";

const SIGNATURE_BYTES = 8;
/** A chunk has its length and its name before its data, and its checksum after. */
const [CHUNK_HEAD_BYTES, CHUNK_TAIL_BYTES] = [8, 4];
/** The others say nothing of the pixels, and a colour profile may unpack to any size. */
const PIXEL_CHUNKS = ["IHDR", "IDAT", "IEND"];
/** In an image with no indices, these are only hints for a display. */
const PALETTE_CHUNKS = ["PLTE", "tRNS"];
const MOST_CHUNKS = 2 ** 18;
const CHANNELS_OF_COLOUR_TYPE: Record<number, number> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
/** For each pass over an interlaced image: its first column and row, and its steps across and down. */
const INTERLACED_PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

const nameOf = (chunk: Buffer): string => chunk.toString("latin1", 4, CHUNK_HEAD_BYTES);
const dataOf = (chunk: Buffer): Buffer => chunk.subarray(CHUNK_HEAD_BYTES, -CHUNK_TAIL_BYTES);

/** Whether the colour type in the header, which is the first chunk, says that pixels are indices into a palette. */
const isIndexed = (bytes: Buffer): boolean => bytes[SIGNATURE_BYTES + CHUNK_HEAD_BYTES + 9] === 3;

function pixelChunksOf(file: InputFile, bytes: Buffer): Buffer[] {
  const chunks: Buffer[] = [];
  const wanted = isIndexed(bytes) ? [...PIXEL_CHUNKS, ...PALETTE_CHUNKS] : PIXEL_CHUNKS;
  for (let at = SIGNATURE_BYTES, count = 0; count < MOST_CHUNKS; count++) {
    file.require(at + CHUNK_HEAD_BYTES, "its next chunk");
    const end = at + CHUNK_HEAD_BYTES + bytes.readUInt32BE(at) + CHUNK_TAIL_BYTES;
    file.require(end, "a chunk");
    const chunk = bytes.subarray(at, end);
    if ((nameOf(chunk) === "IHDR") !== (count === 0)) throw file.damaged("its header is misplaced");
    if (wanted.includes(nameOf(chunk))) chunks.push(chunk);
    if (nameOf(chunk) === "IEND") return chunks;
    at = end;
  }
  throw file.error(`has more than ${MOST_CHUNKS} chunks. Save it again.`);
}

/** The size of the pixel data before compression: each row of each pass has a byte that names its filter. */
function statedBytes(file: InputFile, header: Buffer): number {
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  const [depth, colourType, , , isInterlaced] = header.subarray(8);
  checkPixels(file, width, height);
  if (isInterlaced && depth < 8) throw file.error(`is interlaced at ${depth} bits. Save it without interlacing.`);
  let bytes = 0;
  for (const [column, row, across, down] of isInterlaced ? INTERLACED_PASSES : [[0, 0, 1, 1]]) {
    const rowBits = Math.ceil((width - column) / across) * CHANNELS_OF_COLOUR_TYPE[colourType] * depth;
    if (rowBits > 0) bytes += Math.ceil((height - row) / down) * (1 + Math.ceil(rowBits / 8));
  }
  return bytes;
}

/** The decoder would unpack any amount of data into memory, and fill in what is missing with black. */
async function checkPixelData(file: InputFile, chunks: Buffer[]): Promise<void> {
  let missing = statedBytes(file, dataOf(chunks[0]));
  file.allowUnpacking(missing, "save its pixels with np.save");
  const inflate = createInflate();
  inflate.end(Buffer.concat(chunks.filter((chunk) => nameOf(chunk) === "IDAT").map(dataOf)));
  for await (const piece of inflate) {
    missing -= piece.length;
    if (missing < 0) break;
  }
  if (missing !== 0) throw file.damaged("its pixel data does not fit its size");
}

/** Looks colours up in the palette, and widens values of under 8 bits so that white is 255. */
function pixelsOf({ width, height, channels, depth, data, palette }: DecodedPng): Pixels {
  if (!palette && depth >= 8) return { width, height, channels, data };
  const largest = 2 ** depth - 1;
  const colours = palette ?? Array.from({ length: largest + 1 }, (_, level) => [(level * 255) / largest]);
  const colourChannels = colours[0].length;
  const rowBytes = Math.ceil((width * depth) / 8);
  const wide = new Uint8Array(width * height * colourChannels);
  for (let row = 0, to = 0; row < height; row++) {
    for (let bit = 0; bit < width * depth; bit += depth) {
      const colour = colours[(data[row * rowBytes + (bit >> 3)] >> (8 - depth - (bit & 7))) & largest];
      if (!colour) throw new Error("a pixel's colour is not in its palette");
      for (const value of colour) wide[to++] = value;
    }
  }
  return { width, height, channels: colourChannels, data: wide };
}

export function openPng(file: InputFile, files: OpenFiles): Promise<StoredArray> {
  return file.decoding(async () => {
    const bytes = readImageFile(file);
    const chunks = pixelChunksOf(file, bytes);
    await checkPixelData(file, chunks);
    const image = decode(Buffer.concat([bytes.subarray(0, SIGNATURE_BYTES), ...chunks]), { checkCrc: true });
    if (isIndexed(bytes) && !image.palette) throw file.damaged("it has no palette");
    return storeImage(file, files, pixelsOf(image));
  });
}

/** A double of this size has no fraction, so a sum with it rounds to nearest even. */
const WHOLE = 1.5 * 2 ** 52;
const roundToEven = (value: number): number => value + WHOLE - WHOLE;

export const pngWriter: PrepareWriter = (results, { isDeepImage }, refuse) => {
  const { shape } = onlyRealResult(results, refuse);
  const [height, width, channels = 1] = shape;
  if (shape.length < 2 || shape.length > 3 || channels > 4 || shape.includes(0)) {
    refuse(
      `an image has the shape [height, width] or [height, width, 1 to 4], not [${shape.join(", ")}]. For a chart, use --plot`,
    );
  }
  if (width * height > MOST_PIXELS) refuse(`an image has at most ${MOST_PIXELS} pixels. Use .npy`);
  const depth = isDeepImage ? 16 : 8;
  const white = 2 ** depth - 1;
  return ([array], append) => {
    const values = new Float64Array(width * channels);
    const data = new (isDeepImage ? Uint16Array : Uint8Array)(height * values.length);
    let [clamped, brightest] = [0, 0];
    for (let row = 0, to = 0; row < height; row++) {
      readLine({ ...array, shape: [height, values.length] }, row, 0, values);
      for (let at = 0; at < values.length; at++) {
        const level = roundToEven(values[at]);
        if (!(level >= 0 && level <= white)) clamped++;
        if (level > brightest) brightest = level;
        data[to++] = Math.min(white, Math.max(0, level));
      }
    }
    append(encode({ width, height, channels, depth, data }));
    if (clamped > 0) return `${clamped} of ${data.length} values were NaN or outside 0 to ${white}, and were clamped.`;
    return brightest === 1 ? `the image is all but black, as white is ${white} and its largest value 1.` : undefined;
  };
};
