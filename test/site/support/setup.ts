/** Builds the site once, and serves it to all of its test files. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { serve } from "../../browser/browsers.ts";
import { nodeOutput } from "../../support/program.ts";

const VITE = join(import.meta.dirname, "../../../node_modules/vite/bin/vite.js");
const CONFIG = join(import.meta.dirname, "vite.config.ts");

export default async function setUp(project: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), "fftgen-site-"));
  const remove = () => rmSync(folder, { recursive: true });
  const build = [VITE, "build", "--config", CONFIG, "--configLoader", "native", "--outDir", folder];
  await nodeOutput(build, { env: { NODE_ENV: "production" } }).catch((error) => {
    remove();
    throw error;
  });
  const server = await serve(folder);
  project.provide("site", { folder, url: server.url });
  return async () => {
    await server.close();
    remove();
  };
}
