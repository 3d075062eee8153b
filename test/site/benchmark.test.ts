import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DEVICE_MODELS } from "../../compiler/plan/devices/index.ts";
import { nodeOutput } from "../support/program.ts";
import { atBothSizes, fileOf, PATIENTLY, settled, sharedPage, textOf } from "./support/pages.ts";

const FIT = join(import.meta.dirname, "../bench/calibration/fit.ts");

describe("the benchmark on the GPU", () => {
  const site = sharedPage("benchmark/", "gpu", () => {
    addEventListener("DOMContentLoaded", () => {
      URL.createObjectURL = (blob) => {
        globalThis.saved = blob;
        return "#";
      };
    });
  });

  test("draws a checked case, stops, and saves a report that the fit reads", async () => {
    const { page } = site;
    // The page stops itself at the first result, so a slow test cannot let it run on.
    await page.$eval("#rows", (rows) => {
      const observer = new MutationObserver(() => {
        if (!rows.querySelector(".measured")) return;
        observer.disconnect();
        document.getElementById("run").click();
      });
      observer.observe(rows, { childList: true });
    });
    await page.click("#run");
    await settled(page);
    expect(await textOf(page, "status")).toMatch(/^1 of 1 right, in [\d.,]+ copies .* Stopped\.$/);
    await expect.poll(() => page.workers(), PATIENTLY).toEqual([]);
    await atBothSizes(page, async () => {
      expect(await page.$eval(".bar", (bar) => bar.clientWidth)).toBeGreaterThan(0);
    });

    await page.click("#save");
    const report = await page.evaluate(() => globalThis.saved.text());
    expect(JSON.parse(report)).toMatchObject({ gpu: "generic", zeroing: "parallel" });
    const out = fileOf("weights.ts", "");
    expect(await nodeOutput([FIT, fileOf("report.json", report), "--out", out])).toMatch(/[1-9] passes; mean error/);
    const { FITTED_WEIGHTS } = await import(out);
    expect(Object.keys(FITTED_WEIGHTS.generic)).toEqual(Object.keys(DEVICE_MODELS.generic.weights));
  });
});

describe("the benchmark without WebGPU", () => {
  const site = sharedPage("benchmark/", "cpu");

  test("says so, and offers nothing to run", async () => {
    const shows = (id) => site.page.$eval(`#${id}`, (element) => element.checkVisibility());
    await atBothSizes(site.page, async () => {
      expect([await shows("no-gpu"), await shows("run")]).toEqual([true, false]);
    });
  });
});
