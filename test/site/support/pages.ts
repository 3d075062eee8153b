/** Opens the site's pages and acts on them. Every wait is for a condition. `SCREENSHOTS=folder` keeps pictures. */
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "puppeteer-core";
import { afterAll, afterEach, beforeAll, expect, inject } from "vitest";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { LONGEST_WAIT_MS, launchChromium, pageOf } from "../../browser/browsers.ts";

export const SIZES = { desktop: { width: 1280, height: 800 }, phone: { width: 390, height: 844 } };
export const DEVICES = ["gpu", "cpu"] as const;
/** For `expect.poll`. Reading a canvas is costly, so it looks seldom. */
export const PATIENTLY = { timeout: LONGEST_WAIT_MS, interval: 1000 };

const ABOUT_THE_MACHINE = /^No available adapters|GPU stall due to ReadPixels/;

/** Until the page has started, and nothing in it is busy. */
export const settled = (page: Page) =>
  page.waitForFunction(() => document.body.ariaBusy && !document.querySelector('[aria-busy="true"]'), {
    polling: "mutation",
  });

export const textOf = (page: Page, id: string) => page.$eval(`#${id}`, (element) => element.textContent);

/** Runs in the page. Frames then seem so far apart that an animation takes its longest step in each, on any machine. */
function spreadFrames(): void {
  const request = requestAnimationFrame;
  globalThis.requestAnimationFrame = (callback) => request((time) => callback(1000 * time));
}

/**
 * One page for all the tests of a `describe`, as its shaders take seconds to compile. With `cpu` it has no WebGPU.
 * `prepare` runs in the page before its scripts. A test fails if the page logs a warning or an error.
 */
export function sharedPage(path: string, device: "gpu" | "cpu", prepare?: () => void): { page: Page } {
  const shared = { page: undefined as Page };
  const complaints: string[] = [];

  beforeAll(async () => {
    // A browser of its own: connecting to a shared one can hang if another test file closes a page just then.
    const page = await pageOf(await launchChromium({ webgpu: device === "gpu" }));
    shared.page = page;
    // WebGPU's validation errors arrive as warnings.
    page.on("console", (message) => {
      if (["error", "warn"].includes(message.type()) && !ABOUT_THE_MACHINE.test(message.text()))
        complaints.push(message.text());
    });
    page.on("pageerror", (error) => complaints.push(String(error)));
    await page.setViewport({ ...SIZES.desktop, hasTouch: true });
    await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
    // The ocean and the fluid start from noise.
    await page.evaluateOnNewDocument(`Math.random = (${seededRandom})(1)`);
    await page.evaluateOnNewDocument(spreadFrames);
    if (prepare) await page.evaluateOnNewDocument(prepare);
    const address = new URL(path, inject("site").url);
    // Left to itself, a page prefers the CPU to an adapter in software.
    if (device === "gpu") address.searchParams.set("device", "gpu");
    await page.goto(address.href);
    await settled(page);
    expect(await textOf(page, "problem")).toBe("");
  });

  afterEach(() => expect(complaints.splice(0)).toEqual([]));

  afterAll(() => shared.page?.browser().close());
  return shared;
}

export async function resize(page: Page, size: keyof typeof SIZES): Promise<void> {
  await page.setViewport({ ...SIZES[size], hasTouch: true });
  await page.waitForFunction(`innerWidth === ${SIZES[size].width}`);
  // A page hears of its new size before its next frame.
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await settled(page);
}

/** At each size: nothing scrolls sideways, the ways to the manual and to installation show, and `check` holds. */
export async function atBothSizes(page: Page, check?: () => Promise<void>): Promise<void> {
  for (const size of ["phone", "desktop"] as const) {
    await resize(page, size);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), size).toBe(SIZES[size].width);
    for (const link of ['[href$="manual/"]', '[href$="#install"]'])
      expect(await page.$eval(`header ${link}`, (element) => element.checkVisibility())).toBe(true);
    await check?.();
    const { pathname, search } = new URL(page.url());
    const name = `${pathname}${search} ${size}`.match(/\w+/g).join("-");
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }
}

export async function expectDevice(page: Page, device: "gpu" | "cpu"): Promise<void> {
  const words = { gpu: /^On the GPU/, cpu: /^On the CPU as this browser offers no WebGPU/ };
  expect(await textOf(page, "device")).toMatch(words[device]);
}

export async function enter(page: Page, id: string, value: string): Promise<void> {
  const type = (input, text) => Object.assign(input, { value: text }).dispatchEvent(new Event("input"));
  await page.$eval(`#${id}`, type, value);
}

/** Lifts the pause for so many frames. Doing that in the page keeps a slow test from letting it run on. */
export const playFrames = (page: Page, frames: number) =>
  page.$eval(
    "input#paused",
    async (paused, count) => {
      const drawn = () =>
        new Promise((resolve) => {
          const observer = new MutationObserver(
            () => document.body.ariaBusy === "false" && resolve(observer.disconnect()),
          );
          observer.observe(document.body, { attributes: true });
        });
      paused.click();
      for (let frame = 0; frame < count; frame++) await drawn();
      paused.click();
    },
    frames,
  );

/** The path of a new file, which is removed with the site. */
export function fileOf(name: string, contents: Uint8Array | string): string {
  const path = join(mkdtempSync(join(inject("site").folder, "upload-")), name);
  writeFileSync(path, contents);
  return path;
}

export async function upload(page: Page, path: string): Promise<void> {
  const chosen = await page.evaluateHandle(() => ({
    promise: new Promise((resolve) => addEventListener("change", () => resolve(true), { once: true })),
  }));
  await (await page.$("input#file")).uploadFile(path);
  await chosen.evaluate(({ promise }) => promise);
  await settled(page);
}
