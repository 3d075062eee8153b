/** Builds the example site as a user would, and reads what its pages draw. `SCREENSHOTS=folder` keeps pictures. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decode } from "fast-png";
import type { Browser, Page } from "puppeteer-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { outputOf } from "../support/program.ts";
import { wav } from "../tools/samples.ts";
import { launchChromium, serve } from "./browsers.ts";

const PATIENTLY = { timeout: 120_000, interval: 1000 };
const folder = mkdtempSync(join(tmpdir(), "fftgen-site-"));
let server: Awaited<ReturnType<typeof serve>>;
let browser: Browser;

beforeAll(async () => {
  await outputOf("npm", ["run", "build"]);
  await outputOf("npx", ["vite", "build", "examples", "--manifest", "--outDir", folder], {
    env: { NODE_ENV: "production" },
  });
  [server, browser] = await Promise.all([serve(folder), launchChromium()]);
});

afterAll(async () => {
  await Promise.all([browser?.close(), server?.close()]);
  rmSync(folder, { recursive: true });
});

const settled = (page: Page) => page.waitForSelector('body[aria-busy="false"], #problem:not(:empty)', { timeout: 0 });
const textOf = (page: Page, id: string) => page.$eval(`#${id}`, (element) => element.textContent);

async function open(name: string): Promise<Page> {
  const page = await browser.newPage();
  const complaints: string[] = [];
  // WebGPU's validation errors arrive as warnings.
  page.on("console", (message) => ["error", "warn"].includes(message.type()) && complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(String(error)));
  onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });
  await page.setViewport({ width: 1168, height: 780 });
  await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
  await page.goto(`${server.url}${name}/`);
  await settled(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  expect(await textOf(page, "problem")).toBe("");
  return page;
}

async function enter(page: Page, id: string, value: string): Promise<void> {
  const type = (input, text) => Object.assign(input, { value: text }).dispatchEvent(new Event("input"));
  await page.$eval(`#${id}`, type, value);
}

/** Rows of brightness from 0 to 255, less a margin where the element meets the page. */
async function brightness(page: Page, id: string): Promise<number[][]> {
  await settled(page);
  const { data, width, height, channels } = decode(await (await page.$(`#${id}`)).screenshot());
  const at = (index: number) => (data[index * channels] + data[index * channels + 1] + data[index * channels + 2]) / 3;
  return Array.from({ length: height - 4 }, (_, y) =>
    Array.from({ length: width - 4 }, (_, x) => at((y + 2) * width + x + 2)),
  );
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const argMax = (values: number[]) => values.indexOf(Math.max(...values));
const distance = (a: number[][], b: number[][]) =>
  mean(a.map((row, y) => mean(row.map((v, x) => Math.abs(v - b[y][x])))));
const roughness = (rows: number[][]) => distance(rows.slice(1), rows);
const sharpest = (rows: number[][]) =>
  Math.max(...rows.map((row) => Math.max(...row.slice(1).map((v, x) => Math.abs(v - row[x])))));

test("only the playground ships the compiler", () => {
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  const chunks = JSON.parse(read(".vite/manifest.json"));
  function loadsCompiler(page: string): boolean {
    const reached = new Set([page]);
    for (const name of reached) {
      const { imports = [], dynamicImports = [] } = chunks[name];
      for (const imported of [...imports, ...dynamicImports]) reached.add(imported);
    }
    return [...reached].some((name) => read(chunks[name].file).includes("Did you mean"));
  }
  const pages = ["spectrogram", "filter", "ocean", "playground"];
  expect(pages.filter((page) => loadsCompiler(`${page}/index.html`))).toEqual(["playground"]);
});

test("the spectrogram shows the built-in bass, then a file's tone, and moves with the microphone", async () => {
  const page = await open("spectrogram");
  async function distanceFrom(hertz: number): Promise<number> {
    const rows = await brightness(page, "view");
    const height = 1 - (argMax(rows.map(mean)) + 2.5) / (rows.length + 4);
    return Math.abs((100 * 120 ** height) / hertz - 1);
  }
  expect(await distanceFrom(165)).toBeLessThan(0.03);

  const tone = Array.from({ length: 8000 }, (_, n) => 0.2 * Math.sin((2 * Math.PI * n) / 8));
  writeFileSync(join(folder, "tone.wav"), wav("<f4", tone, { rate: 8000 }));
  await (await page.$("input#file")).uploadFile(join(folder, "tone.wav"));
  await expect.poll(() => distanceFrom(1000), PATIENTLY).toBeLessThan(0.03);

  await page.click("#stop");
  const before = await brightness(page, "view");
  await page.click("#microphone");
  await expect.poll(async () => distance(await brightness(page, "view"), before), PATIENTLY).toBeGreaterThan(2);
});

test("the filter blurs, and with every frequency kept gives the picture back", async () => {
  const page = await open("filter");
  const [picture, blurred] = [await brightness(page, "picture"), await brightness(page, "filtered")];
  expect(sharpest(blurred)).toBeLessThan(sharpest(picture) / 3);
  expect(Math.abs(mean(blurred.map(mean)) - mean(picture.map(mean)))).toBeLessThan(2);

  const spectrum = await brightness(page, "spectrum");
  const middle = (spectrum.length - 1) / 2;
  expect(Math.abs(argMax(spectrum.map(mean)) - middle)).toBeLessThan(3);

  await enter(page, "high", "520");
  expect(distance(await brightness(page, "filtered"), picture)).toBeLessThan(2);
});

test("the ocean has waves under a smooth sky, which follow the wind and move", async () => {
  const page = await open("ocean");
  const rows = await brightness(page, "view");
  expect(roughness(rows.slice(-200))).toBeGreaterThan(3 * roughness(rows.slice(0, 100)));
  await enter(page, "wind", "14");
  const stormy = await brightness(page, "view");
  expect(distance(stormy.slice(-200), rows.slice(-200))).toBeGreaterThan(3);
  await page.click("#paused");
  await expect.poll(async () => distance(await brightness(page, "view"), stormy), PATIENTLY).toBeGreaterThan(1);
});

test("the playground explains, checks and times a descriptor, and names a mistake", async () => {
  const page = await open("playground");
  expect(await textOf(page, "plan")).toContain("1024");
  expect(await textOf(page, "wgsl")).toContain("@compute");
  expect(Number(await textOf(page, "error"))).toSatisfy((error) => error > 0 && error < 3e-7);
  expect(await textOf(page, "time")).toMatch(/^[\d.]+ (µs|ms)$/);
  await enter(page, "descriptor", '{ "op": "fft", "shape": [8], "axis": 0 }');
  await page.waitForSelector("#problem:not(:empty)");
  expect(await textOf(page, "problem")).toMatch(/axis.*axes/);
});
