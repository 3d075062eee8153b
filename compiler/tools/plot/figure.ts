/** Draws a chart as SVG, and renders it to PNG with a font of its own, so that it looks the same on any machine. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { type RGBColor, rgb } from "d3-color";
import { type ScaleLinear, scaleLinear, scaleSequential } from "d3-scale";
import { interpolateInferno, schemeCategory10 } from "d3-scale-chromatic";
import { line } from "d3-shape";
import { encode } from "fast-png";

export interface Axis {
  label: string;
  from: number;
  to: number;
  /** Whether it counts something, so that its ticks are whole numbers. */
  whole?: boolean;
}

/** Rows of values at evenly spaced cells, which together cover `x`, and for an image `y`, from end to end. */
export interface Chart {
  title: string;
  x: Axis;
  /** An image's vertical axis. Without it, each row is a line. */
  y?: Axis;
  value: Axis;
  /** NaN marks a cell with nothing to draw. */
  rows: Float64Array[];
  /** One for each line. */
  legend: string[];
  /** A warning under the title. */
  note?: string;
}

const [WIDTH, HEIGHT] = [1200, 680];
const [LEFT, TOP] = [100, 60];
export const AREA = { width: 960, height: 540 };
const [RIGHT, BOTTOM] = [LEFT + AREA.width, TOP + AREA.height];
export const LINE_COLOURS = schemeCategory10.slice(0, 4);
/** For a cell of an image that holds NaN. The colour map has no grey. */
const MISSING_COLOUR = "#999";
const TICK_COUNT = 8;

/** From an axis's values to pixels. Silence in decibels is minus infinity, which lands on the low end. */
const scaleOf = ({ from, to }: Axis, pixels: [number, number]): ScaleLinear<number, number> =>
  scaleLinear([from, to], pixels).clamp(true);

function text(content: string, x: number, y: number, anchor: string, extra = ""): string {
  const escaped = content.replace(/\p{C}/gu, " ").replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return `<text x="${x}" y="${y}" text-anchor="${anchor}" ${extra}>${escaped}</text>`;
}

const rule = (path: string, colour = "#444", width = 1): string =>
  `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-linejoin="round" stroke-linecap="round"/>`;

function marks(axis: Axis, pixels: [number, number]): { at: number; label: string }[] {
  const scale = scaleOf(axis, pixels);
  return scale
    .ticks(TICK_COUNT)
    .filter((value) => !axis.whole || Number.isInteger(value))
    .map((value) => {
      const extreme = value !== 0 && (Math.abs(value) >= 1e8 || Math.abs(value) < 1e-4);
      const short = Number(value.toPrecision(10));
      return { at: scale(value), label: extreme ? short.toExponential() : String(short) };
    });
}

function horizontalAxis(axis: Axis): string[] {
  const drawn = marks(axis, [LEFT, RIGHT]).flatMap(({ at: x, label }) => {
    return [rule(`M${x} ${BOTTOM}v6`), text(label, x, BOTTOM + 26, "middle")];
  });
  return [...drawn, text(axis.label, (LEFT + RIGHT) / 2, BOTTOM + 58, "middle", 'font-size="18"')];
}

/** `side` is -1 for labels on the left of `x`, and 1 for the right. */
function verticalAxis(axis: Axis, x: number, side: number): string[] {
  const drawn = marks(axis, [BOTTOM, TOP]).flatMap(({ at: y, label }) => {
    return [rule(`M${x} ${y}h${6 * side}`), text(label, x + 10 * side, y + 5, side < 0 ? "end" : "start")];
  });
  const turned = `font-size="18" transform="translate(${x + 74 * side + 6} ${(TOP + BOTTOM) / 2}) rotate(-90)"`;
  return [...drawn, text(axis.label, 0, 0, "middle", turned)];
}

/** The first row goes at the bottom. */
function image(rows: Float64Array[], { from, to }: Axis, x: number, width: number): string {
  const colourOf = scaleSequential([from, to], interpolateInferno).clamp(true).unknown(MISSING_COLOUR);
  const parsed = new Map<string, RGBColor>();
  const data = new Uint8Array(3 * rows.length * rows[0].length);
  let at = 0;
  for (const row of rows.toReversed())
    for (const value of row) {
      const colour = colourOf(value);
      if (!parsed.has(colour)) parsed.set(colour, rgb(colour));
      const { r, g, b } = parsed.get(colour) as RGBColor;
      data[at++] = r;
      data[at++] = g;
      data[at++] = b;
    }
  const png = Buffer.from(encode({ width: rows[0].length, height: rows.length, channels: 3, data })).toString("base64");
  return `<image x="${x}" y="${TOP}" width="${width}" height="${AREA.height}" preserveAspectRatio="none" image-rendering="optimizeSpeed" href="data:image/png;base64,${png}"/>`;
}

function heatMap({ rows, value }: Chart, y: Axis): string[] {
  const levels = Array.from({ length: 256 }, (_, level) => Float64Array.of(level));
  return [
    image(rows, value, LEFT, AREA.width),
    image(levels, { label: "", from: 0, to: 255 }, RIGHT + 20, 20),
    ...verticalAxis(y, LEFT, -1),
    ...verticalAxis(value, RIGHT + 40, 1),
  ];
}

function lines({ rows, value, legend }: Chart): string[] {
  const grid = marks(value, [BOTTOM, TOP]).map(({ at }) => rule(`M${LEFT} ${at}H${RIGHT}`, "#e4e4e4"));
  const xOf = scaleLinear([-0.5, rows[0].length - 0.5], [LEFT, RIGHT]);
  const pathOf = line<number>((_, cell) => xOf(cell), scaleOf(value, [BOTTOM, TOP])).defined(
    (level) => !Number.isNaN(level),
  );
  const curves = rows.map((row, index) => rule(pathOf(row) ?? "", LINE_COLOURS[index], 1.5));
  const key = legend.flatMap((label, index) => {
    const y = TOP + 12 + 24 * index;
    return [rule(`M${RIGHT + 14} ${y}h20`, LINE_COLOURS[index], 3), text(label, RIGHT + 42, y + 5, "start")];
  });
  return [...grid, ...curves, ...key, ...verticalAxis(value, LEFT, -1)];
}

const packaged = (specifier: string): Buffer => readFileSync(createRequire(import.meta.url).resolve(specifier));
let renderer: Promise<void> | undefined;

export async function renderChart(chart: Chart): Promise<Uint8Array> {
  const parts = [
    text(chart.title, LEFT, TOP - 28, "start", 'font-size="21"'),
    chart.note ? text(chart.note, LEFT, TOP - 7, "start", 'fill="#b00020"') : "",
    ...(chart.y ? heatMap(chart, chart.y) : lines(chart)),
    ...horizontalAxis(chart.x),
    rule(`M${LEFT} ${TOP}H${RIGHT}V${BOTTOM}H${LEFT}z`),
  ];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" font-family="Instrument Sans" font-size="15" fill="#222">${parts.join("")}</svg>`;
  renderer ??= initWasm(packaged("@resvg/resvg-wasm/index_bg.wasm"));
  await renderer;
  const fontBuffers = [packaged("@fontsource/instrument-sans/files/instrument-sans-latin-400-normal.woff2")];
  return new Resvg(svg, { background: "white", font: { fontBuffers } }).render().asPng();
}
