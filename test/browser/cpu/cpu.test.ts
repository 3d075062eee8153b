/** The CPU in browsers that have no WebGPU. */
import type { Browser } from "puppeteer-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { BOUNDS } from "../../../compiler/api/verify/plain/tolerance.ts";
import { pageOf, WITHOUT_WEBGPU } from "../browsers.ts";
import { EFFECT_NAMES, playEffect, serveCpuSite } from "./site.ts";

/** The reverb plays past the end of its response. */
const SECONDS = { reverb: 3.25, filter: 0.25 };

const site = await serveCpuSite();
afterAll(site.close);

describe.each(Object.entries(WITHOUT_WEBGPU))("%s", (_, launch) => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
    return () => browser.close();
  });

  async function open(name: string) {
    const page = await pageOf(browser);
    await page.goto(site.url + name);
    return page;
  }

  test("generated modules and the one-line functions give right answers", async () => {
    const spectrum = [10, 0, -2, 2, -2, 0].map((value) => expect.closeTo(value, 12));
    expect(await (await open("index.html")).evaluate("trial")).toEqual({
      hasAdapter: false,
      modules: [true, true, true],
      oneLine: [spectrum, spectrum],
    });
  });

  test("an AudioWorklet runs a 3-second reverb and an STFT filter, in blocks of 128", async () => {
    const page = await open("index.html");
    for (const name of EFFECT_NAMES)
      expect((await playEffect(page, name, SECONDS[name])).error, name).toBeLessThan(BOUNDS.f32.fused);
  });

  test("a policy that forbids WebAssembly is named, with its cure", async () => {
    const { modules, oneLine } = await (await open("strict.html")).evaluate("trial");
    const refusal = expect.stringMatching(/^UnsupportedError: A policy forbids WebAssembly.*'wasm-unsafe-eval'/);
    expect([...modules, ...oneLine]).toEqual(Array(5).fill(refusal));
  });
});
