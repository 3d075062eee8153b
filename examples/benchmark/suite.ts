/** One or two transforms of each kind, each with as large a batch as fits the chosen size. */
import type { Descriptor } from "../../compiler/descriptor/schema.ts";

export interface Case {
  name: string;
  descriptor: Descriptor;
}

const KINDS: [name: string, op: Descriptor["op"], shape: number[], more?: Partial<Descriptor>][] = [
  ["FFT 64", "fft", [64]],
  ["FFT 1000", "fft", [1000]],
  ["FFT 1024", "fft", [1024]],
  ["FFT 4096", "fft", [4096]],
  ["FFT 65,536", "fft", [65536]],
  ["FFT 1,048,576", "fft", [2 ** 20]],
  ["Prime 1021", "fft", [1021]],
  ["Prime 10,007", "fft", [10007]],
  ["FFT 256×256", "fft", [256, 256]],
  ["FFT 64×64×64", "fft", [64, 64, 64]],
  ["Real 1024", "rfft", [1024]],
  ["Real 1080×1920", "rfft", [1080, 1920]],
  ["DCT 8×8", "dct", [8, 8]],
  ["Convolve 4096", "convolve", [4096], { mode: "circular", complex: true, kernelShape: [1, 4096] }],
  ["FFT 1024 in f64", "fft", [1024], { precision: "f64" }],
];

/** The cases for so many bytes of input. A kind is left out if one transform of it is larger. */
export const suiteFor = (bytes: number): Case[] =>
  KINDS.flatMap(([name, op, shape, more = {}]) => {
    const elementBytes = (more.precision === "f64" ? 8 : 4) * (op === "fft" || more.complex ? 2 : 1);
    const batch = Math.floor(bytes / shape.reduce((product, size) => product * size, elementBytes));
    const axes = shape.map((_, axis) => axis + 1);
    return batch > 0 ? [{ name, descriptor: { op, shape: [batch, ...shape], axes, ...more } }] : [];
  });
