import type { Page } from "puppeteer-core";
import { describe, expect, test } from "vitest";
import { atBothSizes, DEVICES, enter, expectDevice, PATIENTLY, settled, sharedPage, textOf } from "./support/pages.ts";

const SMALL_PIPELINE = {
  op: "pipeline",
  inputs: { x: { shape: [4, 16] }, taps: { shape: [16], constant: true } },
  source: `
    response = rfft(taps)
    # A comment
    y = irfft(rfft(x) * response)`,
  outputs: { y: {} },
};
/** Checking it takes the reference many seconds, during which its thread does not yield. */
const HUGE = JSON.stringify({ op: "fft", shape: [16_777_216] });

const linkTo = (descriptor: object) => `playground/#${encodeURIComponent(JSON.stringify(descriptor))}`;
const marksOf = (page: Page) => page.$$eval("#source-pane .marks", (marks) => marks.map((mark) => mark.textContent));

async function tryOut(page: Page, id: string, text: string): Promise<void> {
  await enter(page, id, text);
  await settled(page);
}

async function expectFigures(page: Page): Promise<void> {
  expect([await textOf(page, "problem"), await textOf(page, "stage")]).toEqual(["", "Done"]);
  for (const id of ["compiled", "time"]) expect(await textOf(page, id)).toMatch(/^[\d.]+ (µs|ms|s)$/);
  expect(await textOf(page, "copies")).toMatch(/^[\d.]+×$/);
}

describe.for(DEVICES)("the playground on the %s", (device) => {
  const site = sharedPage(linkTo(SMALL_PIPELINE), device);

  test("takes a pipeline from its link, marks its lines, times it and checks it", async () => {
    const { page } = site;
    await expectDevice(page, device);
    await expectFigures(page);
    expect(Number(await textOf(page, "error"))).toSatisfy((error) => error > 0 && error < 2e-6);
    expect(await marksOf(page)).toEqual(["once", "", "1"]);
    if (device === "gpu") {
      await page.click(".shader summary");
      await page.waitForSelector(".shader pre ::-p-text(workgroup_size)");
    }
    await atBothSizes(page, async () => {
      // The text area hides nothing, so its lines break where those of the coloured copy do.
      for (const id of ["source", "descriptor"])
        expect(await page.$eval(`#${id}`, (area) => area.scrollHeight - area.clientHeight)).toBe(0);
    });
  });

  test("marks the line of a mistake, and names one in the descriptor", async () => {
    const { page } = site;
    await tryOut(page, "source", "a = rfft(x)\ny = irfft(a) + <img src=x>");
    expect(await page.$eval(".wrong", (line) => line.textContent)).toBe("y = irfft(a) + <img src=x>");
    expect([await textOf(page, "passes"), await textOf(page, "time")]).toEqual(["", ""]);
    await tryOut(page, "descriptor", '{ "op": "fft", "shape": [8], "axis": 0 }');
    expect(await textOf(page, "problem")).toMatch(/axis.*axes/);
    await tryOut(page, "descriptor", '{ "op": ');
    expect(await textOf(page, "problem")).toContain("not JSON");
  });

  test("times a plan with a hook and its resources, or says that the CPU cannot", async () => {
    const { page } = site;
    const store = `
      @group(1) @binding(0) var<uniform> gain: f32;
      @group(1) @binding(1) var<storage> levels: array<f32>;
      @group(1) @binding(2) var mask: texture_2d<f32>;
      fn store(value: Complex, at: array<u32, 1>) -> Complex {
        return value * gain * levels[at[0]] * textureLoad(mask, vec2u(at[0], 0), 0).r;
      }`;
    await tryOut(page, "descriptor", JSON.stringify({ op: "fft", shape: [8], store }));
    if (device === "cpu") return expect(await textOf(page, "problem")).toMatch(/CPU/);
    await expectFigures(page);
    expect(await textOf(page, "error")).toBe("unchecked");
  });

  if (device === "gpu")
    test("keeps its text on a change of device, and by default avoids a GPU in software", async () => {
      const { page } = site;
      // A mistake, so that nothing is compiled or timed.
      await tryOut(page, "descriptor", '{ "op": "dct" }');
      await Promise.all([page.waitForNavigation(), page.click("#device a")]);
      await settled(page);
      expect(await textOf(page, "device")).toMatch(/^On the CPU in WebAssembly/);
      expect(await page.$eval("textarea#descriptor", ({ value }) => value)).toContain("dct");
      await page.goto(page.url().replace("?device=cpu", ""));
      await settled(page);
      expect(await textOf(page, "device")).toMatch(/^On the CPU .* only software/);
    });

  if (device === "cpu")
    describe("in the middle of a long run", () => {
      async function startHuge(page: Page): Promise<void> {
        await enter(page, "descriptor", HUGE);
        await page.waitForSelector(".pass");
        expect(await page.$eval("#stage", ({ ariaBusy }) => ariaBusy)).toBe("true");
      }

      test("the page still answers, and Cancel ends the worker", async () => {
        const { page } = site;
        await startHuge(page);
        await page.click("#cancel");
        await expect.poll(() => page.workers().length, PATIENTLY).toBe(0);
        expect([await textOf(page, "stage"), await textOf(page, "error")]).toEqual(["Cancelled", ""]);
      });

      test("new text takes the old results away at once, and gets its own", async () => {
        const { page } = site;
        await startHuge(page);
        const atOnce = await page.$eval("textarea#descriptor", (area) => {
          Object.assign(area, { value: '{ "op": "fft", "shape": [1021] }' }).dispatchEvent(new Event("input"));
          return ["passes", "compiled", "stage"].map((id) => document.getElementById(id).textContent);
        });
        expect(atOnce).toEqual(["", "", "Planning"]);
        await settled(page);
        await expectFigures(page);
        expect(await textOf(page, "passes")).toMatch(/^1 pass.*1021/);
        await atBothSizes(page);
      });

      test("of two presets in quick succession, the second stands", async () => {
        const { page } = site;
        await page.click("#presets ::-p-text(A real image)");
        await page.click("#presets ::-p-text(Envelope)");
        await settled(page);
        await expectFigures(page);
        expect(await marksOf(page)).toEqual(["", "", "1", "1", "1"]);
        expect(await textOf(page, "passes")).toContain("→ envelope");
      });
    });
});
