/** Writes a result of [samples] or [channels, samples] as a WAV file of 32-bit floats, which cannot clip. */
import { bytesOf } from "../../../../runtime/device/gpu.ts";
import { onlyRealResult, type PrepareWriter } from "../arrays/result.ts";
import { readLine } from "../arrays/stored-array.ts";

const FLOAT_FORMAT = 3;
const SAMPLE_BYTES = 4;
const MOST_CHANNELS = 256;
const LARGEST_FIELD = 0xffffffff;
const SAMPLES_AT_A_TIME = 2 ** 18;

const shorts = (...values: number[]): Uint8Array => bytesOf(Uint16Array.from(values));
const words = (...values: number[]): Uint8Array => bytesOf(Uint32Array.from(values));
const longs = (...values: number[]): Uint8Array => new Uint8Array(BigUint64Array.from(values, BigInt).buffer);

function chunk(name: string, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(name), words(body.length), body]);
}

/** Sizes past 32 bits need RF64, which has them in a chunk of its own. */
export function wavHeader(channels: number, samples: number, sampleRate: number): Buffer {
  const frameBytes = channels * SAMPLE_BYTES;
  const dataBytes = samples * frameBytes;
  const rates = words(sampleRate, Math.min(sampleRate * frameBytes, LARGEST_FIELD));
  const description = Buffer.concat([
    chunk("fmt ", shorts(FLOAT_FORMAT, channels), rates, shorts(frameBytes, 8 * SAMPLE_BYTES, 0)),
    chunk("fact", words(Math.min(samples, LARGEST_FIELD))),
    Buffer.from("data"),
  ]);
  const formBytes = "WAVE".length + description.length + 4 + dataBytes;
  if (formBytes < LARGEST_FIELD)
    return Buffer.concat([Buffer.from("RIFF"), words(formBytes), Buffer.from("WAVE"), description, words(dataBytes)]);
  const sizesChunk = (total: number): Buffer => chunk("ds64", longs(total, dataBytes, samples), words(0));
  const [sizes, unknown] = [sizesChunk(formBytes + sizesChunk(0).length), words(LARGEST_FIELD)];
  return Buffer.concat([Buffer.from("RF64"), unknown, Buffer.from("WAVE"), sizes, description, unknown]);
}

export const wavWriter: PrepareWriter = (results, { sampleRate }, refuse) => {
  const { shape } = onlyRealResult(results, refuse);
  const [samples, channels = 1] = shape.toReversed();
  if (shape.length < 1 || shape.length > 2 || channels < 1 || channels > MOST_CHANNELS) {
    refuse(
      `a recording has the shape [samples] or [1 to ${MOST_CHANNELS} channels, samples], not [${shape.join(", ")}]. Use .npy`,
    );
  }
  if (sampleRate === undefined) return refuse("the inputs give no one sample rate. Add --sample-rate");
  if (!Number.isInteger(sampleRate) || sampleRate > LARGEST_FIELD)
    refuse(`its sample rate is a whole number below 2^32, not ${sampleRate}. Give one with --sample-rate`);
  return ([array], append) => {
    append(wavHeader(channels, samples, sampleRate));
    const line = new Float32Array(Math.ceil(SAMPLES_AT_A_TIME / channels));
    const frames = new Float32Array(line.length * channels);
    for (let first = 0; first < samples; first += line.length) {
      const count = Math.min(line.length, samples - first);
      for (let channel = 0; channel < channels; channel++) {
        readLine(array, channel, first, line.subarray(0, count));
        for (let index = 0; index < count; index++) frames[index * channels + channel] = line[index];
      }
      append(bytesOf(frames.subarray(0, count * channels)));
    }
    return undefined;
  };
};
