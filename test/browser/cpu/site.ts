/** Builds and serves the page that runs on the CPU, and judges what its AudioWorklet gives. */
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { range } from "d3-array";
import { build } from "esbuild";
import type { Page } from "puppeteer-core";
import { reference } from "../../../compiler/reference/index.ts";
import { tensor } from "../../support/noise.ts";
import { nodeOutput } from "../../support/program.ts";
import { serve } from "../browsers.ts";
import { BLOCK, binGains, drySignal, FRAME, RATE, response, TAPS } from "./signals.js";

const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const SCRIPT = '<script type="module" src="page.js"></script>';
const PAGES = {
  "index.html": SCRIPT,
  "strict.html": `<meta http-equiv="Content-Security-Policy" content="script-src 'self'">${SCRIPT}`,
};

export async function serveCpuSite() {
  const folder = mkdtempSync(join(tmpdir(), "fftgen-cpu-"));
  const main = beside("../../../compiler/tools/cli/main.ts");
  await nodeOutput([main, "generate", beside("fftgen.config.json"), "--out", join(folder, "generated")]);
  symlinkSync(beside("../../.."), join(folder, "fftgen"));
  for (const [name, text] of Object.entries(PAGES)) writeFileSync(join(folder, name), text);
  await build({
    entryPoints: ["page.js", "worklet.js"].map(beside),
    outdir: folder,
    bundle: true,
    format: "esm",
    target: "es2022",
    conditions: ["fftgen-source"],
    nodePaths: [folder],
  });
  const { url, close } = await serve(folder);
  return { url, close: () => close().then(() => rmSync(folder, { recursive: true })) };
}

/** A direct sum costs too much for every sample. */
const REVERB_SAMPLES = 200;

function reverbAt(dry: Float32Array, taps: Float32Array, position: number): number {
  let sum = 0;
  for (let tap = 0; tap < TAPS && tap <= position; tap++) sum += taps[tap] * dry[position - tap];
  return sum;
}

/** The filter is judged on the signal's start, but for the frames at either end of that. */
const FILTERED_SAMPLES = 8 * FRAME;
/** The two streams' latencies. */
const FILTER_DELAY = FRAME - BLOCK;

function filtered(dry: Float32Array): Float64Array {
  const framing = { frame: FRAME, hop: BLOCK };
  const signal = tensor([FILTERED_SAMPLES], dry.subarray(0, FILTERED_SAMPLES));
  const spectrum = reference({ op: "stft", shape: signal.shape, ...framing }, signal);
  const gains = binGains();
  const [re, im] = [spectrum.re, spectrum.im].map((part) => part.map((value, at) => value * gains[at % gains.length]));
  return reference({ op: "istft", shape: spectrum.shape, ...framing }, { ...spectrum, re, im }).re;
}

/** For each effect, where to sample a channel, and what must be there. */
const EFFECTS = {
  reverb: (length: number) => {
    const positions = range(REVERB_SAMPLES).map((index) => Math.floor((index * (length - 1)) / (REVERB_SAMPLES - 1)));
    const taps = response();
    const wanted = (dry, channel) =>
      positions.map((position) => reverbAt(dry, taps.subarray(channel * TAPS), position));
    return { positions, wanted };
  },
  filter: () => ({
    positions: range(FILTERED_SAMPLES - 2 * FRAME).map((index) => FRAME + index + FILTER_DELAY),
    wanted: (dry) => [...filtered(dry).subarray(FRAME, -FRAME)],
  }),
};

export const EFFECT_NAMES = Object.keys(EFFECTS);

/** Plays so many seconds of noise through an effect. Gives its relative L2 error, and the share of real time that it took. */
export async function playEffect(page: Page, name: string, duration: number) {
  const length = duration * RATE;
  const { positions, wanted } = EFFECTS[name](length);
  const { seconds, samples } = await page.evaluate(`render(...${JSON.stringify([name, length, positions])})`);
  const dry = drySignal(length);
  const expected = [0, 1].flatMap((channel) => wanted(dry.subarray(channel * length), channel));
  const error = Math.hypot(...expected.map((value, at) => value - samples[at])) / Math.hypot(...expected);
  return { error, share: seconds / duration };
}
