/** The strongest frequencies of a result that is a spectrum along one axis. */
import type { Problem } from "../../descriptor/problem.ts";
import { refuse } from "../../descriptor/refuse.ts";
import { productOf } from "../../math/number-theory.ts";
import type { Floats } from "../files/arrays/stored-array.ts";
import { hertzOf, type Sampling, type SpectrumAxis, spectrumAxisOf } from "./spectrum.ts";

export interface Peak {
  bin: number;
  hertz?: number;
  /** The root mean square over all other axes, such as frames and channels. */
  magnitude: number;
}

const POWER_OF: Record<string, (value: number) => number> = {
  magnitude: (value) => value * value,
  power: (value) => value,
  db: (value) => 10 ** (value / 10),
};

/** Sums each bin's power as the result streams past. */
export class PeakFinder {
  readonly #problem: Problem;
  readonly #spectrum: SpectrumAxis;
  readonly #stride: number;
  readonly #power: Float64Array;
  /** How many values of the result have been added. */
  #seen = 0;

  constructor(problem: Problem, shape: number[]) {
    const spectrum = spectrumAxisOf(problem);
    if (!spectrum || problem.value === "phase") {
      refuse(
        "--peaks",
        "needs the strength of a spectrum along one axis: an fft, rfft or stft with no filterbank or phase. Name the axis in --axes.",
      );
    }
    this.#problem = problem;
    this.#spectrum = spectrum;
    this.#stride = productOf(shape.slice(spectrum.axis + 1));
    this.#power = new Float64Array(shape[spectrum.axis]);
  }

  /** Takes the next values of the row-major result. */
  add(values: Floats): void {
    const { output, value } = this.#problem;
    const [power, powerOf] = [this.#power, POWER_OF[value]];
    const count = values.length / (output.complex ? 2 : 1);
    const [stride, { complex }] = [this.#stride, output];
    let index = Math.floor(this.#seen / stride) % power.length;
    for (let at = 0, inBin = this.#seen % stride; at < count; at++) {
      power[index] += complex ? values[2 * at] ** 2 + values[2 * at + 1] ** 2 : powerOf(values[at]);
      if (++inBin < stride) continue;
      inBin = 0;
      if (++index === power.length) index = 0;
    }
    this.#seen += count;
  }

  /** The local maxima, strongest first. The negative frequencies of a real signal only mirror the others. */
  strongest(count: number, isRealSignal: boolean, sampling: Sampling): Peak[] {
    const power = this.#power;
    const { binAt, length } = this.#spectrum;
    const binOf = (index: number): number => (isRealSignal && 2 * binAt(index) === -length ? length / 2 : binAt(index));
    const isCounted = (index: number): boolean => !isRealSignal || binOf(index) >= 0;
    // A full spectrum is a circle, and half of one has two ends.
    const neighbour = (index: number, step: number): number => {
      const next = power.length === length ? (index + step + length) % length : index + step;
      return next !== index && isCounted(next) ? (power[next] ?? 0) : 0;
    };
    let maxima: number[] = [];
    const strongestSoFar = (): number[] => maxima.sort((a, b) => power[b] - power[a]).slice(0, count);
    // Noise has a maximum in every third bin, so those that can no longer be among the strongest are dropped early.
    for (let index = 0, weakest = 0; index < power.length; index++) {
      const level = power[index];
      if (!Number.isFinite(level))
        refuse(
          "--peaks",
          "found NaN or infinity in the spectrum. One such input spreads to every frequency: remove it.",
        );
      const isMaximum = level > weakest && level > neighbour(index, -1) && level >= neighbour(index, 1);
      if (isMaximum && isCounted(index)) maxima.push(index);
      if (maxima.length < 2 * count) continue;
      maxima = strongestSoFar();
      weakest = power[maxima[count - 1]];
    }
    const [spectra, hertz] = [this.#seen / power.length, hertzOf(this.#spectrum, sampling)];
    return strongestSoFar().map((index) => ({
      bin: binOf(index),
      hertz: hertz?.(binOf(index)),
      magnitude: Math.sqrt(power[index] / spectra),
    }));
  }
}
