import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { softwareDrivers } from "../../compiler/node/adapters.ts";

test("wgpu computes in native f64, and naga compiles every arithmetic", () => {
  const deno = createRequire(import.meta.url).resolve("deno/bin.cjs");
  const script = fileURLToPath(new URL("native.ts", import.meta.url));
  const lavapipe = softwareDrivers().find(({ name }) => name === "lavapipe");
  const env = { VK_ICD_FILENAMES: lavapipe?.manifest, XDG_RUNTIME_DIR: tmpdir(), ...process.env, NO_COLOR: "1" };
  const flags = ["--allow-read", "--allow-env", "--no-check", "--no-lock", "--unstable-webgpu"];
  const { status, stdout, stderr } = spawnSync(process.execPath, [deno, "test", ...flags, script], {
    env,
    encoding: "utf8",
  });
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/ok \| [1-9]\d* passed \| 0 failed/);
});
