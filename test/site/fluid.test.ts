import type { Page } from "puppeteer-core";
import { describe, expect, test } from "vitest";
import {
  atBothSizes,
  DEVICES,
  expectDevice,
  PATIENTLY,
  playFrames,
  resize,
  settled,
  sharedPage,
  textOf,
} from "./support/pages.ts";
import { canvasRows, contrast, mean } from "./support/pixels.ts";

/** Positive where the fluid turns clockwise, and negative where it turns the other way. */
const spin = (page: Page) => canvasRows(page, "view", (red, _, blue) => red - blue);
/** Well above the tint of still fluid. */
const VISIBLE = 40;

/** The middles of the two vortices, as fractions of the canvas. */
async function vortices(page: Page) {
  const rows = await spin(page);
  const cells = rows.flatMap((row, y) => row.map((value, x) => ({ value, x: x / row.length, y: y / rows.length })));
  const [clockwise, anticlockwise] = [1, -1].map((sign) => {
    const lit = cells.filter(({ value }) => sign * value > VISIBLE);
    return { x: mean(lit.map(({ x }) => x)), y: mean(lit.map(({ y }) => y)) };
  });
  return { clockwise, anticlockwise };
}

async function clear(page: Page): Promise<void> {
  await page.click("#clear");
  await settled(page);
  expect(contrast(await spin(page))).toBe(0);
}

async function placeOn(page: Page, x: number, y: number): Promise<[number, number]> {
  await page.evaluate(() => scrollTo(0, 0));
  const box = await (await page.$("#view")).boundingBox();
  return [box.x + x * box.width, box.y + y * box.height];
}

describe.for(DEVICES)("the fluid on the %s", (device) => {
  // The other pages meet a browser that has no adapter; this one meets a browser that has never heard of WebGPU.
  const site = sharedPage(
    "fluid/",
    device,
    device === "cpu" ? () => Reflect.deleteProperty(Navigator.prototype, "gpu") : undefined,
  );

  test("starts with a splash, beside its source", async () => {
    const { page } = site;
    await expectDevice(page, device);
    await atBothSizes(page);
    expect(contrast(await spin(page))).toBeGreaterThan(200);
    expect(await textOf(page, "source")).toMatch(/^def advection\(w\):$/m);
  });

  // The pointer is the same on both devices.
  if (device === "cpu")
    test("on a phone, a finger that moves up stirs it and does not scroll", async () => {
      const { page } = site;
      await resize(page, "phone");
      await clear(page);
      const [from, to] = [await placeOn(page, 0.7, 0.5), await placeOn(page, 0.7, 0.4)];
      const finger = await page.touchscreen.touchStart(...from);
      await finger.move(...to);
      await finger.end();
      await expect.poll(async () => contrast(await spin(page)), PATIENTLY).toBeGreaterThan(2 * VISIBLE);
      await settled(page);
      const { clockwise, anticlockwise } = await vortices(page);
      expect(clockwise).toEqual({ x: expect.closeTo(0.73, 1), y: expect.closeTo(0.4, 1) });
      expect(clockwise.x - anticlockwise.x).toBeGreaterThan(0.03);
      expect(await page.evaluate(() => scrollY)).toBe(0);
    });

  test("a mouse that drags to the right makes a pair of vortices", async () => {
    const { page } = site;
    await resize(page, "desktop");
    await clear(page);
    await page.mouse.move(...(await placeOn(page, 0.2, 0.3)));
    await page.mouse.down();
    await page.mouse.move(...(await placeOn(page, 0.3, 0.3)));
    await page.mouse.up();
    await settled(page);
    const { clockwise, anticlockwise } = await vortices(page);
    expect(clockwise).toEqual({ x: expect.closeTo(0.3, 1), y: expect.closeTo(0.33, 1) });
    expect(clockwise.y - anticlockwise.y).toBeGreaterThan(0.03);
  });

  // A step takes most of a second on a GPU in software.
  if (device === "cpu")
    test("the pair travels on as it was pushed, which only advection makes it do", async () => {
      const { page } = site;
      const { clockwise } = await vortices(page);
      await playFrames(page, 10);
      expect((await vortices(page)).clockwise.x - clockwise.x).toBeGreaterThan(1 / 256);
    });
});
