/** Installs the package outside the checkout, as users do, beside a copy of `project/`. */
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { outputOf } from "../support/program.ts";

/** `packagesIn` gives what follows `npm install`, and may put files in the project's folder for that. */
export function freshProject(packagesIn: (folder: string) => Promise<string[]>) {
  const folder = mkdtempSync(join(tmpdir(), "fftgen-user-"));
  const run = (line: string) => outputOf(line.split(" ")[0], line.split(" ").slice(1), { cwd: folder });

  beforeAll(async () => {
    cpSync(new URL("project", import.meta.url), folder, { recursive: true });
    await outputOf("npm", ["install", "--prefer-offline", "--no-audit", ...(await packagesIn(folder))], {
      cwd: folder,
    });
    await run("npx --no fftgen generate --op rfft --shape null,64 --name spectrum --format js --out fft");
  });
  afterAll(() => rmSync(folder, { recursive: true }));
  return { folder, run };
}
