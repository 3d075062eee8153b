/** `npm run bench:chart -- RESULTS.json CHART.svg`: draws the listed cases, and prints every table as Markdown. */
import { readFileSync, writeFileSync } from "node:fs";
import { cell, formatSection, type Report, type Row } from "./report.ts";

const [WIDTH, LEFT, RIGHT, TOP, LINE] = [860, 190, 80, 84, 15];
const [OURS, THEIRS, LOSS, INK, GRID] = ["#1667c9", "#8a929c", "#d1432f", "#24292f", "#e3e6ea"];

const escaped = (words: string) => words.replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const label = (x: number, y: number, words: string, style = "") =>
  `<text x="${x}" y="${y + 4}" ${style}>${escaped(words)}</text>`;
const dot = (x: number, y: number, fill: string) => `<circle cx="${x}" cy="${y}" r="4" fill="${fill}"/>`;
const line = (x1: number, y1: number, x2: number, y2: number, stroke: string, width = 1) =>
  `<line x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}" stroke="${stroke}" stroke-width="${width}"/>`;

/** One line per case on a logarithmic axis of copies, from cuFFT's dot to ours. */
function chart(rows: Row[], adapter: string): string {
  const copies = rows.flatMap((row) => [row.copies, row.cufftCopies]).filter(Number.isFinite) as number[];
  const least = Math.min(1, ...copies) * 0.92;
  const most = 2 ** Math.ceil(Math.log2(Math.max(2, ...copies)));
  const x = (value: number) =>
    Math.round(LEFT + ((WIDTH - LEFT - RIGHT) * Math.log(value / least)) / Math.log(most / least));

  const marks: string[] = [];
  let y = TOP;
  for (const [index, row] of rows.entries()) {
    if (row.group !== rows[index - 1]?.group) {
      y += LINE / 2;
      marks.push(label(12, y, String(row.group), 'font-weight="bold"'));
    }
    marks.push(label(LEFT - 8, y, String(row.name), 'text-anchor="end"'));
    const [ours, theirs, speedUp] = [row.copies, row.cufftCopies, row.speedUp] as number[];
    const colour = speedUp < 0.995 ? LOSS : OURS;
    if (theirs) marks.push(line(x(ours), y, x(theirs), y, `${colour}55`, 3), dot(x(theirs), y, THEIRS));
    if (speedUp) marks.push(label(WIDTH - 12, y, `${speedUp.toFixed(2)}x`, `text-anchor="end" fill="${colour}"`));
    marks.push(dot(x(ours), y, colour));
    y += LINE;
  }
  const ticks = Array.from({ length: Math.log2(most) + 1 }, (_, power) => 2 ** power);
  const legend = Object.entries({ fftgen: OURS, "fftgen, where slower": LOSS, cuFFT: THEIRS });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + 8}" viewBox="0 0 ${WIDTH} ${y + 8}" font-family="sans-serif" font-size="11" fill="${INK}">`,
    "<title>Time of each case in plain copies, beside cuFFT</title>",
    '<rect width="100%" height="100%" fill="white"/>',
    label(12, 18, "Time in plain copies of the input: 1 is the memory's limit", 'font-size="15" font-weight="bold"'),
    label(12, 40, adapter),
    ...legend.map(([name, fill], index) => {
      const left = WIDTH - [290, 220, 60][index];
      return dot(left, 40, fill) + label(left + 9, 40, name);
    }),
    ...ticks.map(
      (tick) => line(x(tick), TOP - 4, x(tick), y, GRID) + label(x(tick), TOP - 16, cell(tick), 'text-anchor="middle"'),
    ),
    label(WIDTH - 12, TOP - 16, "speed-up", 'text-anchor="end"'),
    ...marks,
    "</svg>\n",
  ].join("\n");
}

const [source, destination] = process.argv.slice(2);
if (!source) throw new Error("Usage: npm run bench:chart -- RESULTS.json [CHART.svg]");
const report: Report = JSON.parse(readFileSync(source, "utf8"));
if (report.format !== 1) throw new Error(`${source} is not the output of \`npm run bench\`, format 1.`);
if (destination) {
  const rows = (report.sections.cases ?? report.sections.random)?.rows.filter((row) => row.copies && !row.failure);
  if (!rows?.length) throw new Error(`${source} holds nothing to draw: run the mode "cases" or "random".`);
  writeFileSync(destination, chart(rows, report.adapter));
}
console.log(Object.values(report.sections).map(formatSection).join("\n\n"));
