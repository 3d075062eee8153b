/** `format-1/` holds what the first release wrote. Never generate it again: later releases must open it as it is. */
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { verify } from "../../compiler/api/verify/index.ts";
import { resolve } from "../../compiler/descriptor/resolve.ts";
import { choiceOf } from "../../compiler/plan/choice.ts";
import { tunedFor } from "../../compiler/program/tuning.ts";
import { importFile } from "../../compiler/tools/files/import-file.ts";
import * as runtime from "../../runtime/index.ts";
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

test("each stored choice is still built as it is named, whatever the search would try", () => {
  const tuning = JSON.parse(readFileSync(join(FOLDER, "choices.json"), "utf8"));
  expect(tuning.entries).toHaveLength(60);
  for (const { descriptor, limits, algorithms, passes } of tuning.entries) {
    const { recipe } = tunedFor(resolve(descriptor), undefined, limits, tuning);
    expect(choiceOf(recipe, recipe.passes)).toEqual({ algorithms, passes });
  }
});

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
