import { encode } from "fast-png";
import type { Page } from "puppeteer-core";
import { beforeEach, describe, expect, test } from "vitest";
import {
  atBothSizes,
  DEVICES,
  enter,
  expectDevice,
  fileOf,
  settled,
  sharedPage,
  textOf,
  upload,
} from "./support/pages.ts";
import { argMax, canvasRows, contrast, distance, mean, type Rows } from "./support/pixels.ts";

const sharpest = (rows: Rows) =>
  Math.max(...rows.map((row) => Math.max(...row.slice(1).map((v, x) => Math.abs(v - row[x])))));

/** A PNG whose rows are all the same. */
function columns(width: number, height: number, colourAt: (x: number) => number[]): string {
  const row = Uint8Array.from(Array.from({ length: width }, (_, x) => colourAt(x)).flat());
  const data = Buffer.alloc(row.length * height, row);
  return fileOf("columns.png", encode({ width, height, data, channels: row.length / width }, { zlib: { level: 1 } }));
}

async function keep(page: Page, low: number, high: number): Promise<void> {
  await enter(page, "low", String(Math.log2(low + 1)));
  await enter(page, "high", String(Math.log2(high + 1)));
  await settled(page);
}

describe.for(DEVICES)("the filter on the %s", (device) => {
  const site = sharedPage("filter/", device);

  test("blurs, and with every frequency kept gives the picture back", async () => {
    const { page } = site;
    await expectDevice(page, device);
    await atBothSizes(page);
    const [picture, blurred] = [await canvasRows(page, "picture"), await canvasRows(page, "filtered")];
    expect(sharpest(blurred)).toBeLessThan(sharpest(picture) / 3);
    expect(mean(blurred.map(mean))).toBeCloseTo(mean(picture.map(mean)), 0);
    const spectrum = await canvasRows(page, "spectrum");
    const middle = spectrum.slice(150, 170).flatMap((row) => row.slice(230, 250));
    expect(mean(middle)).toBeGreaterThan(3 * mean(spectrum.slice(0, 20).map(mean)));
    await keep(page, 0, 800);
    expect(distance(await canvasRows(page, "filtered"), picture)).toBeLessThan(0.2);
  });

  // Reading a file is the same on both devices, and each picture would compile shaders again.
  if (device === "cpu")
    describe("a picture", () => {
      beforeEach(() => keep(site.page, 0, 800));

      test("with no green has a spectrum, and a band picks one of its two waves", async () => {
        const { page } = site;
        const wave = (cycles: number, x: number) => 128 + 100 * Math.cos((2 * Math.PI * cycles * x) / 480);
        await upload(
          page,
          columns(480, 160, (x) => [wave(4, x), 0, wave(120, x)]),
        );
        await keep(page, 30, 300);
        const [red, blue] = [
          await canvasRows(page, "filtered", (r) => r),
          await canvasRows(page, "filtered", (_, __, b) => b),
        ];
        expect([contrast(red), contrast(blue)]).toEqual([expect.closeTo(0, -1), expect.closeTo(200, -1)]);
        const line = (await canvasRows(page, "spectrum"))[80];
        expect([argMax(line.slice(0, 240)), argMax(line.slice(241)) + 241]).toEqual([240 - 120, 240 + 120]);
      });

      test("that is wide is shown whole, in its proportions", async () => {
        const { page } = site;
        await upload(
          page,
          columns(900, 300, (x) => [x < 30 || x >= 870 ? 255 : 0]),
        );
        const rows = await canvasRows(page, "filtered");
        expect([rows.length, rows[0].length]).toEqual([160, 480]);
        expect([5, 240, 474].map((x) => rows[80][x] > 128)).toEqual([true, false, true]);
        await atBothSizes(page, async () =>
          expect(await page.$eval("#filtered", (view) => view.clientWidth / view.clientHeight)).toBeCloseTo(3, 1),
        );
      });

      test("whose stripes are too fine for the page turns grey, and gets no false ones", async () => {
        await upload(
          site.page,
          columns(3000, 1000, (x) => [x % 8 < 4 ? 0 : 255]),
        );
        const rows = await canvasRows(site.page, "picture");
        expect(contrast(rows.map((row) => row.slice(8, -8)))).toBeLessThan(30);
      });

      test.for(["black", "white"])("in SVG, %s on transparent, stands out", async (colour) => {
        const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 10"><circle cx="15" cy="5" r="4" fill="${colour}"/></svg>`;
        await upload(site.page, fileOf("disc.svg", svg));
        for (const id of ["picture", "filtered", "spectrum"])
          expect(contrast(await canvasRows(site.page, id)), id).toBeGreaterThan(150);
      });

      test("that cannot be read is named, until the next one", async () => {
        const { page } = site;
        await upload(page, fileOf("notes.png", "no picture"));
        expect(await textOf(page, "problem")).toContain("notes.png is not a picture");
        await upload(
          page,
          columns(3, 1, () => [90]),
        );
        expect(await textOf(page, "problem")).toBe("");
        expect((await canvasRows(page, "filtered"))[100][100]).toBe(90);
      });
    });
});
