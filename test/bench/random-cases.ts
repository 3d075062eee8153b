/** Seeded f32 shapes from every group, which nobody tuned for. Lengths are drawn evenly in their logarithm. */
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { sizeOf } from "../../compiler/reference/index.ts";
import { type Case, elementBytes } from "./cases.ts";

const INPUT_BYTES = 2 ** 28;

export function largestFactor(n: number): number {
  for (let factor = 2; factor * factor <= n; factor++) if (n % factor === 0) return largestFactor(n / factor);
  return n;
}

export function lengthDraws(random: () => number) {
  const oneOf = <T>(...choices: T[]): T => choices[Math.floor(random() * choices.length)];
  const anyLength = (least: number, most: number) => Math.round(least * (most / least) ** random());
  function lengthWhere(least: number, most: number, fits: (factor: number) => boolean): number {
    let n = anyLength(least, most);
    while (!fits(largestFactor(n))) n++;
    return n;
  }
  return { oneOf, anyLength, lengthWhere };
}

export function randomCases(count: number, random: () => number): Case[] {
  const { oneOf, anyLength, lengthWhere } = lengthDraws(random);
  const smooth = (least: number, most: number) => lengthWhere(least, most, (factor) => factor <= 13);
  const lengths = (rank: number, most: number) => Array.from({ length: rank }, () => smooth(8, most));
  const lineOrImage = (most: number) => (random() < 0.7 ? [smooth(32, most)] : lengths(2, 2048));

  function batched(op: Descriptor["op"], sizes: number[], more: Partial<Descriptor> = {}): Descriptor {
    const entry = op === "irfft" ? sizes.with(-1, (sizes.at(-1) >> 1) + 1) : sizes;
    const descriptor = { op, shape: entry, axes: sizes.map((_, axis) => axis + 1), ...more };
    const batch = Math.max(1, Math.floor(INPUT_BYTES / (sizeOf(entry) * elementBytes(descriptor))));
    return { ...descriptor, shape: [batch, ...entry], ...(op === "irfft" && { s: sizes }) };
  }
  function convolution(): Descriptor {
    const sizes = lineOrImage(2 ** 16);
    const mode = oneOf("circular", "circular", "full", "same", "valid");
    const taps = mode === "circular" ? sizes : sizes.map((size) => anyLength(3, size / 2));
    return batched("convolve", sizes, { mode, complex: random() < 0.3, kernelShape: [1, ...taps] });
  }
  function spectrogram(): Descriptor {
    const frame = smooth(128, 4096);
    const framing = { axes: [1], frame, hop: frame >> oneOf(1, 2), window: "hann" } satisfies Partial<Descriptor>;
    if (random() < 0.6) return { op: "stft", shape: [128, 2 ** 19], ...framing, output: { value: "power" } };
    const bins = (frame >> 1) + 1;
    return { op: "istft", shape: [128, Math.floor(2 ** 18 / bins), bins], ...framing };
  }
  function interleaved(): Descriptor {
    const sizes = lineOrImage(2 ** 16);
    return batched(oneOf("fft", "rfft"), [...sizes, oneOf(2, 3, 4)], { axes: sizes.map((_, axis) => axis + 1) });
  }

  const draws: Record<string, () => Descriptor> = {
    smooth: () => batched("fft", [smooth(16, 2 ** 14)]),
    long: () => batched("fft", [smooth(2 ** 14 + 1, 2 ** 23)]),
    prime: () => batched("fft", [lengthWhere(37, 2 ** 20, (factor) => factor > 31)]),
    rank: () => batched("fft", lengths(...oneOf<[number, number]>([2, 2048], [2, 2048], [3, 256], [3, 256], [4, 48]))),
    real: () => batched(oneOf("rfft", "rfft", "irfft", "dct"), random() < 0.8 ? lineOrImage(2 ** 20) : lengths(3, 256)),
    channels: interleaved,
    fused: () => oneOf(convolution, convolution, spectrogram)(),
  };
  const groups = Object.keys(draws);
  return Array.from({ length: count }, (_, index) => {
    const group = groups[index % groups.length];
    const descriptor = draws[group]();
    const sizes = descriptor.frame ? [descriptor.frame] : (descriptor.s ?? descriptor.shape.slice(1));
    return { group, name: `${descriptor.op} ${sizes.join("x")}`, descriptor };
  }).sort((a, b) => groups.indexOf(a.group) - groups.indexOf(b.group));
}
