/** WAV recordings (RIFF, big-endian RIFX, and RF64 for long ones), as an array of [channels, samples] or [samples]. */

import { type Encoding, encodingOf } from "../arrays/encodings.ts";
import { recordingOf, type StoredArray } from "../arrays/stored-array.ts";
import { BUFFER_BYTES, type InputFile } from "../input-file.ts";

const KINDS: Record<number, string> = { 1: "pcm", 3: "f", 6: "alaw", 7: "mulaw" };
const EXTENSIBLE = 0xfffe;
const MOST_CHUNKS = 10_000;
/** What ffmpeg, SoX, GStreamer and arecord put for the data's size when they write to a pipe and cannot go back to fix it. */
const UNKNOWN_SIZES = [0xffffffff, 0x7fffffff, 0x7ffff000, 0x7fff0000, 0x80000000];
/** How far from the end of a piped recording its tags may start. */
const MOST_TAG_BYTES = 2 ** 16;

interface Format {
  channels: number;
  sampleRate: number;
  encoding: Encoding;
  /** The samples have 24 bits or fewer, in 4 bytes each. */
  isPadded: boolean;
}

const unsigned = (bytes: Buffer, at: number, length: number, littleEndian: boolean): number =>
  littleEndian ? bytes.readUIntLE(at, length) : bytes.readUIntBE(at, length);

function readFormat(file: InputFile, start: number, size: number, littleEndian: boolean): Format {
  const chunk = file.bytes(start, Math.min(size, 40), "its format chunk");
  const field = (at: number, length: number): number => {
    if (at + length > size) throw file.error(`has a damaged WAV header: its format chunk has only ${size} bytes.`);
    return unsigned(chunk, at, length, littleEndian);
  };
  const tag = field(0, 2) === EXTENSIBLE ? field(24, 4) : field(0, 2);
  const [channels, sampleRate, frameBytes, bits] = [field(2, 2), field(4, 4), field(12, 2), field(14, 2)];
  if (!(tag in KINDS)) {
    throw file.error(`holds compressed audio (WAV format 0x${tag.toString(16)}). Export it as PCM or float samples.`);
  }
  const encoding = encodingOf(KINDS[tag], frameBytes / channels, littleEndian);
  const sampleBytes = Math.ceil(bits / 8);
  const isPadded = encoding?.name === "pcm4" && sampleBytes === 3;
  if (!encoding || sampleRate === 0 || (sampleBytes !== encoding.bytes && !isPadded)) {
    throw file.error(
      `has an unusable WAV header: ${channels} channels of ${bits} bits in frames of ${frameBytes} bytes, at ${sampleRate} Hz. Export it as 8- to 32-bit PCM or as float samples.`,
    );
  }
  return { channels, sampleRate, encoding, isPadded };
}

/**
 * The standard puts padded samples at the high end of their 4 bytes, and arecord at the low end, under the same header.
 * The samples tell which: at the low end, the top byte is only padding or sign, and the bottom byte is in use.
 */
function fillsLowEnd(file: InputFile, start: number, end: number, littleEndian: boolean): boolean {
  let usesBottomByte = false;
  for (let position = start; position < end; position += BUFFER_BYTES) {
    const length = Math.min(BUFFER_BYTES, end - position);
    const first = file.load(position, length);
    for (let at = first; at < first + length; at += 4) {
      const word = file.view.getInt32(at, littleEndian);
      const isTopByteSpare = word >> 24 === 0 || word >> 23 === -1;
      if (!isTopByteSpare) return false;
      usesBottomByte ||= (word & 0xff) !== 0;
    }
  }
  return usesBottomByte;
}

/** A recording of unknown size runs to the end of the file, or to the tags that GStreamer appends there. */
function endOfRecording(file: InputFile, start: number): number {
  const tailStart = Math.max(start, file.size - MOST_TAG_BYTES);
  const tail = file.bytes(tailStart, file.size - tailStart, "its recording");
  const at = tail.lastIndexOf("LIST");
  const isTagChunk =
    at >= 0 &&
    tail.toString("latin1", at + 8, at + 12) === "INFO" &&
    at + 8 + tail.readUInt32LE(at + 4) === tail.length;
  return isTagChunk ? tailStart + at : file.size;
}

export function openWav(file: InputFile): StoredArray {
  const head = file.bytes(0, 8, "its header");
  const littleEndian = head.toString("latin1", 0, 4) !== "RIFX";
  const declaredEnd = 8 + unsigned(head, 4, 4, littleEndian);
  let format: Format | undefined;
  let longSize: number | undefined;
  for (let at = 12, chunks = 0; at + 8 <= file.size && chunks < MOST_CHUNKS; chunks++) {
    const header = file.bytes(at, 8, "a chunk");
    const name = header.toString("latin1", 0, 4);
    const size = unsigned(header, 4, 4, littleEndian);
    const start = at + 8;
    if (name === "ds64") longSize = Number(file.bytes(start + 8, 8, "its size chunk").readBigUInt64LE());
    if (name === "fmt ") format = readFormat(file, start, size, littleEndian);
    if (name === "data") {
      if (!format) throw file.error("has a damaged WAV header: no format chunk comes before its samples.");
      const { channels, sampleRate, isPadded } = format;
      const frameBytes = channels * format.encoding.bytes;
      const rest = file.size - start;
      const stated = longSize ?? size;
      const isPlaceholder = UNKNOWN_SIZES.some((unknown) => Math.abs(stated - unknown) < frameBytes);
      // A real size may equal a placeholder, but then the file's own size was filled in too.
      const wasFinished = Boolean(longSize) || declaredEnd === file.size;
      const isUnknown = (stated === 0 || isPlaceholder) && !wasFinished;
      const bytes = isUnknown || (isPlaceholder && stated > rest) ? endOfRecording(file, start) - start : stated;
      file.require(start + bytes, "its recording");
      const samples = Math.floor(bytes / frameBytes);
      const isLow = isPadded && fillsLowEnd(file, start, start + samples * frameBytes, littleEndian);
      const encoding = isLow ? (encodingOf("lowpcm", 4, littleEndian) as Encoding) : format.encoding;
      return { file, start, ...recordingOf(channels, samples), complex: false, encoding, sampleRate };
    }
    // Chunks are padded to an even length.
    at = start + size + (size % 2);
  }
  throw file.error("is truncated or damaged: it has no chunk of samples.");
}
