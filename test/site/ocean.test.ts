import { describe, expect, test } from "vitest";
import { atBothSizes, DEVICES, enter, expectDevice, playFrames, resize, settled, sharedPage } from "./support/pages.ts";
import { distance, type Rows, screenRows } from "./support/pixels.ts";

const roughness = (rows: Rows) => distance(rows.slice(1), rows);
const [skyOf, seaOf] = [(rows: Rows) => rows.slice(15, 75), (rows: Rows) => rows.slice(-165, -15)];

describe.for(DEVICES)("the ocean on the %s", (device) => {
  const site = sharedPage("ocean/", device);

  test("has waves under a smooth sky, in square pixels", async () => {
    const { page } = site;
    await expectDevice(page, device);
    await atBothSizes(page, async () => {
      const rows = await screenRows(page, "view");
      expect(roughness(seaOf(rows))).toBeGreaterThan(Math.max(1, 3 * roughness(skyOf(rows))));
      expect(await page.$eval("canvas", ({ width, clientWidth }) => width / clientWidth)).toBe(1);
    });
  });

  test("follows the wind, and moves unless it is paused", async () => {
    const { page } = site;
    const sea = async () => seaOf(await screenRows(page, "view"));
    // Fewer pixels to draw.
    await resize(page, "phone");
    const breezy = await sea();
    await enter(page, "wind", "14");
    await settled(page);
    const stormy = await sea();
    expect(distance(stormy, breezy)).toBeGreaterThan(3);
    await playFrames(page, 2);
    expect(distance(await sea(), stormy)).toBeGreaterThan(0.1);
  });
});
