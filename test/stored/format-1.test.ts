/** `format-1/` holds what the first release wrote. Never generate it again: later releases must open it as it is. */

import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { verify } from "../../compiler/api/verify/index.ts";
import { explain } from "../../compiler/index.ts";
import { productOf } from "../../compiler/math/number-theory.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { tilingOf } from "../../compiler/plan/tiles/tiling.ts";
import { supportOf } from "../../compiler/program/support.ts";
import { tunedFor } from "../../compiler/program/tuning/tuning.ts";
import { importFile } from "../../compiler/tools/files/text/import-file.ts";
import * as runtime from "../../runtime/index.ts";
import { tuningInWords } from "../support/algorithm.ts";
import { expectRight } from "../support/check.ts";
import { testDevice } from "../support/device.ts";
import { expectedValues, noise, relativeError, tensor } from "../support/numbers.ts";
import { fftgen, ROOT, workIn } from "../tools/harness.ts";
import { runManifest } from "../tools/manifest-host.ts";

const FOLDER = join(ROOT, "test/stored/format-1");

test.each(["prime", "doubles", "stream", "frames"])("the stored module %s still gives right answers", async (name) => {
  const { create } = await importFile(join(FOLDER, `${name}.js`), { "fftgen/runtime": runtime });
  using plan = await create(await testDevice());
  expect(await verify(plan)).toMatchObject({ passed: true });
});

test("the stored tuning still chooses its plan, which gives right answers", async () => {
  const flags = ["--op", "fft", "--shape", "null,64", "--tuning", join(FOLDER, "tuning.json")];
  const { tuned, passes } = JSON.parse((await fftgen("explain --json", ...flags)).out);
  expect({ tuned, passes }).toMatchObject({ tuned: true, passes: [{ radices: [16, 4], linesPerWorkgroup: 16 }] });
  expect(await fftgen("verify", ...flags)).toMatchObject({ code: 0 });
});

/** The radices and the workgroup of a stored pass, read without the migration's help. */
function numbersOf(words) {
  const [stages, workgroup] = words.split(" by ");
  const butterflies = stages.split(", ").filter((stage) => /^\d/.test(stage));
  const radices = butterflies.map((stage) => productOf(stage.split("x").map((radix) => Number.parseInt(radix, 10))));
  return { radices, workgroup: workgroup.match(/\d+/g).map(Number) };
}

test("each stored choice is still built with its radices and workgroups, whatever the search would try", () => {
  const tuning = JSON.parse(readFileSync(join(FOLDER, "choices.json"), "utf8"));
  expect(tuning.entries).toHaveLength(60);
  const transforming = (passes) => passes.filter(({ radices }) => radices.length > 0);
  for (const { descriptor, limits, algorithms, passes } of tuning.entries) {
    const computation = computationOf(descriptor);
    const { recipe } = tunedFor(computation, supportOf(computation), limits, {
      tuning,
      gpu: "generic",
      borrows: false,
    });
    const built = recipe.passes.map(tilingOf).map(({ stages, threadsPerLine, linesPerTile }) => ({
      radices: stages.flatMap(({ radices }) => (radices.length > 0 ? [productOf(radices)] : [])),
      workgroup: [threadsPerLine, linesPerTile],
    }));
    expect(transforming(built)).toEqual(transforming(passes.map(numbersOf)));
    if (algorithms.includes("no pass in place"))
      expect(
        recipe.passes
          .flatMap(({ chains }) => chains)
          .filter(({ source, sink }) => source.buffer && source.buffer === sink.buffer),
      ).toEqual([]);
  }
});

test.each([
  [167, ["real Bluestein 167 (336)"], ["6, 7, 8, 8, 7, 6 by 56 x 1"]],
  [8179, ["real Bluestein 8179 (64 x 256)"], ["8*, 8* by 8 x 8", "4, 8, 8, 8, 8, 4 by 32 x 1", "8*, 8* by 8 x 8"]],
])(
  "a real length of %i keeps the padding for a whole spectrum that its tuning names",
  async (n, algorithms, passes) => {
    const descriptor = { op: "rfft", shape: [3, n], axes: [1] } as const;
    const tuning = tuningInWords(descriptor, "portable", { algorithms, passes });
    expect(explain(descriptor, { target: "portable", tuning })).toMatchObject({ tuned: true, algorithms });
    await expectRight(descriptor, { target: "portable", tuning });
  },
);

test("the stored manifest still plays on the documented host", async () => {
  const input = noise(2 * 3 * 100);
  const output = await runManifest(await testDevice(), join(FOLDER, "bare.json"), { input }, { batch: 3 });
  const expected = expectedValues({ op: "fft", axes: [1] }, tensor([3, 100], input)).complex;
  expect(relativeError(new Float32Array(output), expected)).toBeLessThan(3e-7);
});

test("the stored config still loads, and the stored files are still known as fftgen's own", async () => {
  cpSync(FOLDER, workIn(), { recursive: true });
  expect((await fftgen("generate --format ts")).out).toContain("removed prime.js");
  expect(await fftgen("generate --op fft --shape 2 --name bare --format wgsl")).toMatchObject({
    code: 0,
    out: expect.stringContaining("removed bare.table1.bin"),
  });
});
