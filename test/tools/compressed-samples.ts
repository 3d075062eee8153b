/** Writers of PNG, JPEG, FLAC and .npz files. All but JPEG's share no code with the readers. */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { crc32, deflateSync } from "node:zlib";
import encode, { init } from "@jsquash/jpeg/encode.js";
import { PYTHON } from "../support/python/python.ts";

/** Packs fields of [value, bits], most significant bit first, and pads the last byte. */
function packBits(fields: number[][]): Buffer {
  const text = fields.map(([value, bits]) => BigInt.asUintN(bits, BigInt(value)).toString(2).padStart(bits, "0"));
  return Buffer.from((text.join("").match(/.{1,8}/g) ?? []).map((byte) => Number.parseInt(byte.padEnd(8, "0"), 2)));
}

const bigEndian = (bits: number, ...values: number[]) => packBits(values.map((value) => [value, bits]));

export function pngChunk(name: string, data: Uint8Array): Buffer {
  const body = Buffer.concat([Buffer.from(name), data]);
  return Buffer.concat([bigEndian(32, data.length), body, bigEndian(32, crc32(body))]);
}

/** `rows` are the stored rows of samples: for an interlaced image, those of each pass. */
export function png(
  [height, width]: number[],
  rows: number[][] | Buffer,
  { depth = 8, colourType = 0, interlaced = 0, chunks = [] as Buffer[] } = {},
): Buffer {
  const header = Buffer.concat([bigEndian(32, width, height), Buffer.of(depth, colourType, 0, 0, interlaced)]);
  const data = Array.isArray(rows)
    ? Buffer.concat(rows.flatMap((row) => [Buffer.of(0), bigEndian(depth, ...row)]))
    : rows;
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    pngChunk("IHDR", header),
    ...chunks,
    pngChunk("IDAT", deflateSync(data)),
    pngChunk("IEND", Buffer.of()),
  ]);
}

export async function jpeg([height, width]: number[], rgb: number[], { grey = false } = {}): Promise<Buffer> {
  const wasm = createRequire(import.meta.url).resolve("@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm");
  await init({ wasmBinary: readFileSync(wasm) });
  const data = Uint8ClampedArray.from({ length: 4 * width * height }, (_, at) => rgb[at - (at >> 2)]);
  return Buffer.from(await encode({ data, width, height }, { quality: 100, color_space: grey ? 1 : 3 }));
}

function crc(bytes: Buffer, bits: number, polynomial: number): Buffer {
  let sum = 0;
  for (const byte of bytes) {
    sum ^= byte << (bits - 8);
    for (let bit = 0; bit < 8; bit++) sum = ((sum << 1) ^ (sum >> (bits - 1) ? polynomial : 0)) % 2 ** bits;
  }
  return bigEndian(bits, sum);
}

const FLAC_BLOCK = 64;

/** Frames hold their samples verbatim. `stated` is the header's count, and 0 leaves it and the MD5 sum open. */
export function flac(channels: number[][], { bits = 16, stated = channels[0].length } = {}): Buffer {
  const frames = Array.from({ length: Math.ceil(channels[0].length / FLAC_BLOCK) }, (_, number) => {
    const blocks = channels.map((samples) => samples.slice(number * FLAC_BLOCK, (number + 1) * FLAC_BLOCK));
    const sizeCode = { 8: 1, 12: 2, 16: 4, 20: 5, 24: 6, 32: 7 }[bits];
    const head = Buffer.of(
      0xff,
      0xf8,
      0x64,
      ((channels.length - 1) << 4) | (sizeCode << 1),
      number,
      blocks[0].length - 1,
    );
    const subframes = blocks.flatMap((block) => [[2, 8], ...block.map((sample) => [sample, bits])]);
    const frame = Buffer.concat([head, crc(head, 8, 0x07), packBits(subframes)]);
    return Buffer.concat([frame, crc(frame, 16, 0x8005)]);
  });
  const hash = createHash("md5");
  for (const index of channels[0].keys())
    for (const samples of channels) hash.update(bigEndian(8 * Math.ceil(bits / 8), samples[index]).reverse());
  return Buffer.concat([
    Buffer.from("fLaC\x80\0\0\x22", "latin1"),
    bigEndian(16, FLAC_BLOCK, FLAC_BLOCK, 0, 0, 0),
    packBits([
      [8000, 20],
      [channels.length - 1, 3],
      [bits - 1, 5],
      [stated, 36],
    ]),
    stated === 0 ? Buffer.alloc(16) : hash.digest(),
    ...frames,
  ]);
}

/** Runs a script in the current folder, with NumPy as `np`, and gives what it printed. */
export const python = (script: string): string =>
  execFileSync(PYTHON, ["-c", `import numpy as np\n${script}`], { encoding: "utf8" }).trim();
