/** The CPU's cases: a batch of forward transforms over one axis or two. */
import type { Descriptor } from "../../../compiler/descriptor/schema.ts";
import { sizeOf } from "../../../compiler/reference/index.ts";
import { doubleNoise, noise } from "../../support/noise.ts";
import type { Case } from "../cases.ts";
import { largestFactor, lengthDraws } from "../random-cases.ts";

export type Floats = Float32Array | Float64Array;

/** What a peer is asked to do. */
export interface Task {
  batch: number;
  sizes: number[];
  real: boolean;
  double: boolean;
}

export function caseOf(group: string, { batch, sizes, real, double }: Task): Case {
  const op = real ? "rfft" : "fft";
  const layout = batch > 1 ? { shape: [batch, ...sizes], axes: sizes.map((_, axis) => axis + 1) } : { shape: sizes };
  return {
    group,
    name: `${op} ${batch > 1 ? `${batch} of ` : ""}${sizes.join("x")}${double ? " f64" : ""}`,
    descriptor: { op, ...layout, precision: double ? "f64" : "f32" },
  };
}

export function taskOf({ op, shape, axes = [...shape.keys()], precision }: Descriptor): Task {
  const leading = shape.length - axes.length;
  if (!["fft", "rfft"].includes(op) || axes.length > 2 || axes.some((axis, place) => axis !== leading + place)) {
    throw new Error("The CPU's peers take only fft and rfft, over the last axis or the last two.");
  }
  const [batch, sizes] = [sizeOf(shape.slice(0, leading)), shape.slice(leading)];
  return { batch, sizes, real: op === "rfft", double: precision === "f64" };
}

export const spectrumShape = ({ batch, sizes, real }: Task): number[] => [
  batch,
  ...(real ? sizes.with(-1, (sizes.at(-1) >> 1) + 1) : sizes),
];

export const floats = (double: boolean, length: number): Floats => new (double ? Float64Array : Float32Array)(length);

export const inputOf = ({ batch, sizes, real, double }: Task): Floats =>
  (double ? doubleNoise : noise)(batch * sizeOf(sizes) * (real ? 1 : 2));

/** Filled with NaN, so that a part which nothing writes shows. */
export const outputOf = (task: Task): Floats => floats(task.double, 2 * sizeOf(spectrumShape(task))).fill(Number.NaN);

export const POWERS: Case[] = [false, true].flatMap((real) =>
  Array.from({ length: 15 }, (_, index) =>
    caseOf(real ? "real" : "complex", { batch: 1, sizes: [64 << index], real, double: false }),
  ),
);

/** Lengths of each kind, drawn evenly in their logarithm. */
export function lengthKinds(random: () => number) {
  const { oneOf, anyLength, lengthWhere } = lengthDraws(random);
  return {
    power: (least: number, most: number) => 2 ** Math.round(Math.log2(anyLength(least, most))),
    smooth(least: number, most: number) {
      const largest = oneOf(5, 7, 13);
      return lengthWhere(least, most, (factor) => factor > 2 && factor <= largest);
    },
    prime(least: number, most: number) {
      let length = anyLength(least, most);
      while (largestFactor(length) < length) length++;
      return length;
    },
  };
}

/** Each group has complex and real transforms, in f32 and f64, in equal shares. */
export function drawnCases(count: number, random: () => number): Case[] {
  const { oneOf, anyLength } = lengthDraws(random);
  const { power, smooth, prime } = lengthKinds(random);
  const draws: Record<string, () => Pick<Task, "batch" | "sizes">> = {
    power: () => ({ batch: 1, sizes: [power(64, 2 ** 20)] }),
    smooth: () => ({ batch: 1, sizes: [smooth(64, 2 ** 19)] }),
    prime: () => ({ batch: 1, sizes: [prime(37, 2 ** 17)] }),
    batch: () => ({ batch: anyLength(4, 256), sizes: [oneOf(power, smooth)(16, 4096)] }),
    image() {
      const side = oneOf(power, smooth);
      return { batch: 1, sizes: [side(16, 1024), side(16, 1024)] };
    },
  };
  const groups = Object.keys(draws);
  return Array.from({ length: count }, (_, index) => {
    const [group, round] = [groups[index % groups.length], Math.floor(index / groups.length)];
    return caseOf(group, { ...draws[group](), double: round % 2 === 1, real: round % 4 >= 2 });
  }).sort((a, b) => groups.indexOf(a.group) - groups.indexOf(b.group));
}
