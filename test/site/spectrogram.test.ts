import type { Page } from "puppeteer-core";
import { describe, expect, test } from "vitest";
import { Backlog } from "../../examples/spectrogram/backlog.ts";
import { wav } from "../tools/samples.ts";
import {
  atBothSizes,
  DEVICES,
  expectDevice,
  fileOf,
  PATIENTLY,
  settled,
  sharedPage,
  textOf,
  upload,
} from "./support/pages.ts";
import { argMax, canvasRows, contrast, mean } from "./support/pixels.ts";

/** Runs in the page. A microphone that hums at 5 kHz, once the test answers its prompt, and a list of all that can sound. */
function standInMicrophone(): void {
  const audio = { prompts: [], tracks: [], contexts: [] };
  const RealContext = AudioContext;
  let hum: OscillatorNode;
  function open(): MediaStream {
    if (!hum) {
      hum = new OscillatorNode(new RealContext({ sampleRate: 48000 }), { frequency: 5000 });
      hum.start();
    }
    const { stream } = hum.connect(
      new MediaStreamAudioDestinationNode(hum.context as AudioContext),
    ) as MediaStreamAudioDestinationNode;
    audio.tracks.push(...stream.getTracks());
    return stream;
  }
  navigator.mediaDevices.getUserMedia = () =>
    new Promise((resolve, reject) =>
      audio.prompts.push((isAllowed) => (isAllowed ? resolve(open()) : reject(new Error("Permission denied")))),
    );
  class ListedContext extends RealContext {
    constructor(options) {
      super(options);
      audio.contexts.push(this);
    }
  }
  Object.assign(globalThis, { audio, AudioContext: ListedContext });
}

const prompted = (page: Page) => page.waitForFunction("audio.prompts.length > 0");
const answer = (page: Page, isAllowed: boolean) => page.evaluate(`audio.prompts.shift()(${isAllowed})`);

async function expectLive(page: Page, contexts: number, tracks: number): Promise<void> {
  await settled(page);
  const live = `[
    audio.contexts.filter(({ state }) => state !== "closed").length,
    audio.tracks.filter(({ readyState }) => readyState === "live").length,
  ]`;
  await expect.poll(() => page.evaluate(live), PATIENTLY).toEqual([contexts, tracks]);
  expect(await page.$eval("button#stop", ({ disabled }) => disabled)).toBe(contexts === 0);
}

/** How far the loudest line of the newest columns lies from a label of the axis, in pixels of the screen. */
async function distanceFromLabel(page: Page, label: string): Promise<number> {
  const rows = await canvasRows(page, "view");
  const line = (argMax(rows.map((row) => mean(row.slice(-20)))) + 0.5) / rows.length;
  const [view, tick] = await Promise.all(
    ["#view", `#ticks ::-p-text(${label})`].map(async (selector) => (await page.$(selector)).boundingBox()),
  );
  return Math.abs(view.y + line * view.height - (tick.y + tick.height / 2));
}

const expectLineAt = (page: Page, label: string) =>
  expect.poll(() => distanceFromLabel(page, label), PATIENTLY).toBeLessThan(2);

const TONE = wav(
  "<f4",
  Array.from({ length: 8000 }, (_, n) => 0.2 * Math.sin((2 * Math.PI * n) / 8)),
  { rate: 8000 },
);

describe.for(DEVICES)("the spectrogram on the %s", (device) => {
  const site = sharedPage("spectrogram/", device, standInMicrophone);

  test("starts with the tune, and draws a file's tone beside its label", async () => {
    const { page } = site;
    await expectDevice(page, device);
    expect(contrast(await canvasRows(page, "view"))).toBeGreaterThan(150);
    await upload(page, fileOf("tone.wav", TONE));
    await expectLineAt(page, "1 kHz");
    await page.click("#stop");
    await atBothSizes(page, async () => {
      await expectLineAt(page, "1 kHz");
      expect(await page.$eval("figcaption", ({ clientHeight }) => clientHeight)).toBeLessThan(25);
    });
  });

  // The sources are the same on both devices.
  if (device === "cpu")
    describe("its sources", () => {
      const clickAtOnce = (...ids: string[]) =>
        site.page.evaluate((all) => {
          for (const id of all) document.getElementById(id).click();
        }, ids);

      test("draws the microphone, and releases it on Stop", async () => {
        const { page } = site;
        await page.click("#microphone");
        await prompted(page);
        await answer(page, true);
        await expectLive(page, 1, 1);
        await expectLineAt(page, "5 kHz");
        await page.click("#stop");
        await expectLive(page, 0, 0);
      });

      test("of several that start at once, only the last plays, and Stop ends even one that is starting", async () => {
        await clickAtOnce("built-in", "microphone", "built-in");
        await expectLive(site.page, 1, 0);
        await clickAtOnce("microphone", "built-in", "stop");
        await expectLive(site.page, 0, 0);
        expect(await textOf(site.page, "problem")).toBe("");
      });

      test.for([
        ["stop", 0],
        ["built-in", 1],
      ] as const)("a microphone that is allowed only after a click on %s is released", async ([id, playing]) => {
        const { page } = site;
        await page.click("#microphone");
        await prompted(page);
        await page.click(`#${id}`);
        await answer(page, true);
        await expectLive(page, playing, 0);
      });

      test("a refusal and a bad file are named, until the next source; a file plays twice", async () => {
        const { page } = site;
        await page.click("#microphone");
        await prompted(page);
        await answer(page, false);
        await expectLive(page, 0, 0);
        expect(await textOf(page, "problem")).toMatch(/microphone.*denied/);
        await upload(page, fileOf("<b>notes.wav", "no sound"));
        await expectLive(page, 0, 0);
        expect(await textOf(page, "problem")).toContain("<b>notes.wav is not a sound");
        const path = fileOf("tone.wav", TONE);
        for (const _ of [1, 2]) {
          await upload(page, path);
          await expectLive(page, 1, 0);
          expect(await textOf(page, "problem")).toBe("");
          // A browser reports no change if the input still holds the file.
          expect(await page.$eval("input#file", ({ value }) => value)).toBe("");
          await page.click("#stop");
        }
      });
    });

  if (device === "cpu")
    test("links to its pipeline in the playground", async () => {
      const { page } = site;
      await Promise.all([page.waitForNavigation(), page.click("#source a")]);
      await page.waitForSelector(".pass, #problem:not(:empty)");
      expect(await textOf(page, "passes")).toMatch(/sound.* → .*shade/);
    });
});

test("while nothing draws, the backlog keeps only the newest samples, in order", () => {
  const backlog = new Backlog(10);
  const count = (from: number, length: number) => Float32Array.from({ length }, (_, n) => from + n);
  for (let from = 0; from < 300; from += 3) backlog.add(count(from, 3));
  expect(backlog.waiting).toEqual(count(290, 10));
  backlog.drop(8);
  backlog.add(count(300, 4));
  expect(backlog.waiting).toEqual(count(298, 6));
  backlog.add(count(304, 50));
  expect(backlog.waiting).toEqual(count(344, 10));
});
