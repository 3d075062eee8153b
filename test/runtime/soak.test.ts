import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";

const script = fileURLToPath(new URL("soak-script.ts", import.meta.url));
const runScript = (mode: string) =>
  promisify(execFile)(process.execPath, ["--expose-gc", "--import=tsx", script, mode]);

test("10,000 cycles hold memory flat under forced collection, and the script then ends by itself", async () => {
  const samples: NodeJS.MemoryUsage[] = JSON.parse((await runScript("soak")).stdout);
  const growth = (field: "rss" | "heapUsed") => (samples[3][field] - samples[0][field]) / 2 ** 20;
  expect(growth("heapUsed")).toBeLessThan(2);
  // Each cycle takes 64 KiB of buffers, so keeping them would add 470 MiB.
  expect(growth("rss")).toBeLessThan(40);
});

test("a bad binding is reported when nobody awaits it", async () => {
  await expect(runScript("unawaited")).rejects.toMatchObject({
    stderr: expect.stringMatching(/DeviceError.*destroyed/s),
  });
});
