/** Reduces a result of any size to a chart's cells as it streams past, keeping each cell's extremes so no peak is lost. */

import { extent } from "d3-array";
import type { Problem } from "../../descriptor/problem.ts";
import { productOf } from "../../math/number-theory.ts";
import type { Floats } from "../files/arrays/stored-array.ts";
import { AREA, type Axis, type Chart } from "./figure.ts";
import { layOut, type PlotGeometry } from "./layout.ts";

/** How far below its peak a picture in decibels reaches. */
const DECIBEL_RANGE = { image: 100, lines: 140 };

/** `Math.hypot` is several times as slow, and needed only where the squares leave the range of doubles. */
function magnitudeOf(re: number, im: number): number {
  const power = re * re + im * im;
  return power > 1e-300 && power < 1e300 ? Math.sqrt(power) : Math.hypot(re, im);
}

export class Downsampler {
  readonly #shape: number[];
  readonly #complex: boolean;
  readonly #layout: PlotGeometry;
  /** A cell that no finite value has reached is NaN. */
  readonly #lows: Float64Array[];
  readonly #highs: Float64Array[];
  /** How many values of the result have been added. */
  #seen = 0;
  /** How many values in the plotted slice were NaN or infinite. */
  #notFinite = 0;

  constructor(problem: Problem, shape: number[], sampleRate?: number) {
    this.#shape = shape;
    this.#complex = problem.output.complex;
    this.#layout = layOut(problem, shape, sampleRate);
    const cells = (): Float64Array[] =>
      Array.from({ length: Math.min(shape[this.#layout.up] ?? 1, AREA.height) }, () =>
        new Float64Array(Math.min(shape[this.#layout.across], AREA.width)).fill(Number.NaN),
      );
    this.#lows = cells();
    this.#highs = cells();
  }

  /** Takes the next values of the row-major result. */
  add(values: Floats): void {
    const shape = this.#shape;
    const { across, up } = this.#layout;
    const [columns, rows] = [shape[across], shape[up] ?? 1];
    const [columnStride, rowStride] = [across, up].map((axis) => productOf(shape.slice(axis + 1)));
    const count = values.length / (this.#complex ? 2 : 1);
    for (let row = 0; row < rows; row++) {
      const start = row * rowStride - this.#seen;
      const y = Math.floor((row * this.#highs.length) / rows);
      const [lows, highs] = [this.#lows[y], this.#highs[y]];
      const end = Math.min(columns, (count - start) / columnStride);
      for (let column = Math.max(0, Math.ceil(-start / columnStride)); column < end; column++) {
        const at = start + column * columnStride;
        const value = this.#complex ? magnitudeOf(values[2 * at], values[2 * at + 1]) : values[at];
        const x = Math.floor((column * highs.length) / columns);
        if (Number.isFinite(value)) {
          const isFirst = Number.isNaN(highs[x]);
          if (isFirst || value < lows[x]) lows[x] = value;
          if (isFirst || value > highs[x]) highs[x] = value;
        } else this.#notFinite++;
      }
    }
    this.#seen += count;
  }

  /** Says what is missing from the chart, if anything is. */
  get note(): string | undefined {
    if (this.#notFinite === 0) return undefined;
    const total = this.#shape[this.#layout.across] * (this.#shape[this.#layout.up] ?? 1);
    const count = this.#notFinite === total ? `All ${total}` : `${this.#notFinite} of ${total}`;
    return `${count} values to plot are NaN or infinite. One such input spreads to every result that depends on it.`;
  }

  chart(title: string): Chart {
    const { x, y, up, across, decibelsPerDecade } = this.#layout;
    const envelope = (row: Float64Array, line: number): Float64Array =>
      Float64Array.from([...row].flatMap((high, cell) => [this.#lows[line][cell], high]));
    const pooled = y || this.#shape[across] <= AREA.width ? this.#highs : this.#highs.map(envelope);
    const rows = pooled.map((row) =>
      decibelsPerDecade ? row.map((value) => decibelsPerDecade * Math.log10(value)) : row,
    );
    const sliced = this.#shape.some((size, axis) => size > 1 && axis !== across && axis !== up);
    const slice = this.#shape.map((_, axis) => (axis === across || axis === up ? ":" : 0)).join(", ");
    const legend = y || up < 0 ? [] : rows.map((_, line) => `Row ${line}`);
    return {
      title: sliced ? `${title}, at [${slice}]` : title,
      x,
      y,
      value: this.#valueAxis(rows),
      rows,
      legend,
      note: this.note,
    };
  }

  #valueAxis(rows: Float64Array[]): Axis {
    const { y, inDecibels, valueLabel: label } = this.#layout;
    const [least = 0, most = 0] = extent(rows.flatMap((row) => extent(row.filter(Number.isFinite)) as number[]));
    const from = inDecibels ? Math.max(least, most - DECIBEL_RANGE[y ? "image" : "lines"]) : least;
    // A flat result still needs a scale.
    if (most - from <= 1e-6 * Math.abs(most))
      return { label, from: from - (Math.abs(most) || 1), to: most + (Math.abs(most) || 1) };
    const margin = y ? 0 : (most - from) / 25;
    return { label, from: from - margin, to: most + margin };
  }
}
