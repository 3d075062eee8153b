/** Reads what a page has drawn, as rows of numbers from 0 to 255. */
import { decode } from "fast-png";
import type { Page } from "puppeteer-core";

export type Rows = number[][];

const brightness = (red: number, green: number, blue: number) => (red + green + blue) / 3;

function rowsOf(png: Uint8Array, measure: typeof brightness): Rows {
  const { data, width, height, channels } = decode(png);
  const at = (index: number) => measure(data[index], data[index + 1], data[index + 2]);
  return Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => at((y * width + x) * channels)),
  );
}

/** The pixels of a 2-D canvas, at its own size. */
export async function canvasRows(page: Page, id: string, measure = brightness): Promise<Rows> {
  const url = await page.$eval(`canvas#${id}`, (canvas) => canvas.toDataURL());
  return rowsOf(Buffer.from(url.split(",")[1], "base64"), measure);
}

/** Any element as it appears on the screen, which takes longer. */
export const screenRows = async (page: Page, id: string): Promise<Rows> =>
  rowsOf(
    await (await page.$(`#${id}`)).screenshot({ optimizeForSpeed: true, captureBeyondViewport: false }),
    brightness,
  );

export const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
export const argMax = (values: number[]) => values.indexOf(Math.max(...values));
export const distance = (a: Rows, b: Rows) => mean(a.map((row, y) => mean(row.map((v, x) => Math.abs(v - b[y][x])))));
export const contrast = (rows: Rows) =>
  Math.max(...rows.map((row) => Math.max(...row))) - Math.min(...rows.map((row) => Math.min(...row)));
