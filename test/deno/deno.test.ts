import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { denoOutput } from "../support/setup/deno.ts";

test("wgpu computes in native f64, and naga compiles every arithmetic", async () => {
  const output = await denoOutput("test", fileURLToPath(new URL("native.ts", import.meta.url)));
  expect(output).toMatch(/ok \| [1-9]\d* passed \| 0 failed/);
});
