/** The share of real time that two stereo effects take in an AudioWorklet. */
import { BOUNDS } from "../../../compiler/api/verify/plain/tolerance.ts";
import { WITHOUT_WEBGPU } from "../../browser/browsers.ts";
import { EFFECT_NAMES, playEffect, serveCpuSite } from "../../browser/cpu/site.ts";
import type { CpuMode } from "../bench.ts";
import { CHECK_COLUMNS, cell, column, type Row } from "../report.ts";

const SECONDS = 10;
const TURNS = 3;

export const cpuAudio: CpuMode = async () => {
  const site = await serveCpuSite();
  const rows: Row[] = [];
  try {
    for (const launch of Object.values(WITHOUT_WEBGPU)) {
      await using browser = await launch();
      const page = await browser.newPage();
      await page.goto(site.url);
      for (const name of EFFECT_NAMES) {
        const turns = [];
        while (turns.length < TURNS) turns.push(await playEffect(page, name, SECONDS));
        const error = Math.max(...column(turns, "error"));
        const isRight = turns.every((turn) => turn.error < BOUNDS.f32.fused);
        const percent = 100 * Math.min(...column(turns, "share"));
        rows.push({ browser: await browser.version(), name, percent, error, failure: isRight ? undefined : "WRONG" });
      }
    }
  } finally {
    await site.close();
  }
  return {
    title: "Stereo at 48 kHz in an AudioWorklet, in blocks of 128",
    columns: { browser: "Browser", name: "Effect", percent: "Real time, %", ...CHECK_COLUMNS },
    rows,
    summary: [`The most: ${cell(Math.max(...column(rows, "percent")))}% (target: 25%)`],
  };
};
