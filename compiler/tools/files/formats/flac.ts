/**
 * FLAC recordings. The decoder skips what it cannot read, so the samples are held to the count and the MD5 sum that the
 * file states, or else to the checksums of its frames.
 */
import { createHash } from "node:crypto";
import { type FLACDecodedAudio, FLACDecoder } from "@wasm-audio-decoders/flac";
import { nativeEncoding } from "../arrays/encodings.ts";
import { recordingOf, type StoredArray } from "../arrays/stored-array.ts";
import type { InputFile } from "../input-file.ts";
import type { OpenFiles } from "../open-files.ts";

/** The decoder gets no other widths right. */
const SAMPLE_BITS = [8, 16, 24];
const MOST_METADATA_BLOCKS = 10_000;
/** The decoder reads no longer frame, so this many bytes with no samples mean damage. */
const MOST_FRAME_BYTES = 2 ** 19;
/** A few bytes of silence decode to a whole frame, so the decoder is fed little at a time. */
const FEED_BYTES = 2 ** 10;
const ID3V1_BYTES = 128;

interface StreamInfo {
  sampleRate: number;
  channels: number;
  bits: number;
  /** 0 where the encoder wrote to a pipe. So is every byte of `md5`. */
  samples: number;
  md5: Buffer;
}

/** Where the stream starts and ends, less the ID3 tags that some programs put around it. */
function boundsOf(file: InputFile): [start: number, end: number] {
  const sizeBytes = file.head.startsWith("ID3") ? [...file.bytes(6, 4, "its tag")] : undefined;
  const start = sizeBytes ? 10 + sizeBytes.reduce((size, byte) => size * 128 + byte, 0) : 0;
  if (file.bytes(start, 4, "its header").toString("latin1") !== "fLaC")
    throw file.error("is audio in another format: export it as WAV or FLAC.");
  const tagStart = Math.max(start, file.size - ID3V1_BYTES);
  return [start, file.bytes(tagStart, 3, "its tag").toString("latin1") === "TAG" ? tagStart : file.size];
}

function readStreamInfo(file: InputFile, start: number): StreamInfo {
  const block = file.bytes(start + 8, 34, "its header");
  const fields = block.readUInt32BE(10);
  return {
    sampleRate: fields >>> 12,
    channels: ((fields >>> 9) & 7) + 1,
    bits: ((fields >>> 4) & 31) + 1,
    samples: (fields & 15) * 2 ** 32 + block.readUInt32BE(14),
    md5: block.subarray(18),
  };
}

/** The decoder would search the metadata for frames, and might find some in a cover picture. */
function firstFrameAfter(file: InputFile, start: number): number {
  for (let at = start + 4, blocks = 0; blocks < MOST_METADATA_BLOCKS; blocks++) {
    const header = file.bytes(at, 4, "its metadata");
    at += 4 + header.readUIntBE(1, 3);
    const isLast = header[0] >= 0x80;
    if (isLast) return at;
  }
  throw file.damaged("its metadata does not end");
}

/** Interleaved little-endian integers. The decoder has divided them by the largest one. */
function integersOf({ channelData, samplesDecoded, bitDepth }: FLACDecodedAudio): Buffer {
  const bytes = bitDepth / 8;
  const integers = Buffer.alloc(samplesDecoded * channelData.length * bytes);
  const largest = 2 ** (bitDepth - 1) - 1;
  for (const [channel, samples] of channelData.entries()) {
    for (let index = 0; index < samplesDecoded; index++) {
      const integer = Math.round(samples[index] * largest);
      const at = (index * channelData.length + channel) * bytes;
      for (let byte = 0; byte < bytes; byte++) integers[at + byte] = integer >> (8 * byte);
    }
  }
  return integers;
}

const CRC16_OF_BYTE = Uint16Array.from({ length: 256 }, (_, byte) => {
  let sum = byte << 8;
  for (let bit = 0; bit < 8; bit++) sum = (sum << 1) ^ (sum & 0x8000 ? 0x8005 : 0);
  return sum;
});

/** Each frame ends with its own CRC-16, which brings the sum back to 0. So the sum of any number of whole frames is 0. */
function areWholeFrames(file: InputFile, start: number, end: number): boolean {
  let sum = 0;
  for (const piece of file.pieces(start, end))
    for (const byte of piece) sum = ((sum << 8) & 0xffff) ^ CRC16_OF_BYTE[(sum >> 8) ^ byte];
  return sum === 0;
}

async function* decodeFrames(file: InputFile, start: number, end: number): AsyncGenerator<FLACDecodedAudio> {
  const decoder = new FLACDecoder();
  await decoder.ready;
  try {
    let undecodedBytes = 0;
    for (const piece of file.pieces(start, end, FEED_BYTES)) {
      const audio = await decoder.decode(piece);
      undecodedBytes = audio.samplesDecoded > 0 ? 0 : undecodedBytes + piece.length;
      if (undecodedBytes >= MOST_FRAME_BYTES - FEED_BYTES) throw file.damaged("a frame cannot be decoded");
      yield audio;
    }
    yield await decoder.flush();
  } finally {
    decoder.free();
  }
}

export async function openFlac(file: InputFile, files: OpenFiles): Promise<StoredArray> {
  const [start, end] = boundsOf(file);
  const { sampleRate, channels, bits, samples, md5 } = readStreamInfo(file, start);
  if (!SAMPLE_BITS.includes(bits))
    throw file.error(`has samples of ${bits} bits. Convert it to WAV, as with \`flac -d\`.`);
  if (sampleRate === 0) throw file.damaged("its sample rate is 0");
  const bytes = bits / 8;
  const allow = (count: number): void => file.allowUnpacking(count * channels * bytes, "convert it to WAV");
  allow(samples);
  const firstFrame = firstFrameAfter(file, start);
  if (samples === 0 && !areWholeFrames(file, firstFrame, end))
    throw file.damaged("a frame does not match its checksum");
  const unpacked = files.temporary(file.path);
  const hash = createHash("md5");
  let decoded = 0;
  await file.decoding(async () => {
    for await (const audio of decodeFrames(file, firstFrame, end)) {
      if (audio.errors.length > 0) throw file.damaged("a frame cannot be decoded");
      if (audio.samplesDecoded === 0) continue;
      if (audio.channelData.length !== channels || audio.bitDepth !== bits)
        throw file.damaged("a frame contradicts its header");
      decoded += audio.samplesDecoded;
      allow(decoded);
      const integers = integersOf(audio);
      hash.update(integers);
      unpacked.append(integers);
    }
  });
  if (samples > 0 && decoded !== samples) throw file.damaged(`it states ${samples} samples, but has ${decoded}`);
  if (md5.some(Boolean) && !md5.equals(hash.digest())) throw file.damaged("its samples do not match their checksum");
  const encoding = nativeEncoding(bytes === 1 ? "signedpcm" : "pcm", bytes);
  return { file: unpacked, start: 0, ...recordingOf(channels, decoded), complex: false, encoding, sampleRate };
}
