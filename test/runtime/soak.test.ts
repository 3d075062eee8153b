import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { nodeOutput } from "../support/program.ts";

const script = fileURLToPath(new URL("soak-script.ts", import.meta.url));
/** With an arena for each thread, malloc would move the resident size by chance. */
const runScript = (mode: string) => nodeOutput(["--expose-gc", script, mode], { env: { MALLOC_ARENA_MAX: "1" } });

test("10,000 cycles hold memory flat under forced collection, and the script then ends by itself", async () => {
  const samples: NodeJS.MemoryUsage[] = JSON.parse(await runScript("soak"));
  const growth = (field: "rss" | "heapUsed") => (samples[3][field] - samples[0][field]) / 2 ** 20;
  expect(growth("heapUsed")).toBeLessThan(2);
  // Each cycle takes 64 KiB of buffers, so keeping them would add 470 MiB.
  expect(growth("rss")).toBeLessThan(40);
});

test("a bad binding is reported when nobody awaits it", async () => {
  await expect(runScript("unawaited")).rejects.toThrow(/DeviceError.*destroyed/s);
});
