/** `format-2/` holds files as format 2 was first written. Never generate it again: later releases must open it as it is. */

import { join } from "node:path";
import { expect, test } from "vitest";
import { verify } from "../../compiler/api/verify/index.ts";
import { importFile } from "../../compiler/tools/files/text/import-file.ts";
import * as runtime from "../../runtime/index.ts";
import { testDevice } from "../support/device.ts";
import { expectedValues, noise, relativeError, tensor } from "../support/numbers.ts";
import { fftgen, ROOT } from "../tools/harness.ts";
import { runManifest } from "../tools/manifest-host.ts";

const FOLDER = join(ROOT, "test/stored/format-2");
const MODULES = ["prime", "doubles", "stream", "border", "pipeline"];

test.each(MODULES)("the stored module %s still gives right answers", async (name) => {
  const { create } = await importFile(join(FOLDER, `${name}.js`), { "fftgen/runtime": runtime });
  using plan = await create(await testDevice());
  expect(await verify(plan)).toMatchObject({ passed: true });
});

test("the stored tuning still applies, and gives right answers", async () => {
  const flags = ["--op", "fft", "--shape", "null,64", "--tuning", join(FOLDER, "tuning.json")];
  expect(JSON.parse((await fftgen("explain --json", ...flags)).out)).toMatchObject({ tuned: true });
  expect(await fftgen("verify", ...flags)).toMatchObject({ code: 0 });
});

test("the stored manifest still plays on the documented host", async () => {
  const input = noise(2 * 3 * 100);
  const output = await runManifest(await testDevice(), join(FOLDER, "bare.json"), { input }, { batch: 3 });
  const expected = expectedValues({ op: "fft", axes: [1] }, tensor([3, 100], input)).complex;
  expect(relativeError(new Float32Array(output), expected)).toBeLessThan(3e-7);
});
