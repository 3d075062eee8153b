/** Builds the site once, and starts one server and two browsers for all of its test files. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { launchChromium, serve } from "../../browser/browsers.ts";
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
  const [gpu, cpu] = await Promise.all([true, false].map((webgpu) => launchChromium({ webgpu })));
  const server = await serve(folder);
  project.provide("site", { folder, url: server.url, browsers: { gpu: gpu.wsEndpoint(), cpu: cpu.wsEndpoint() } });
  return async () => {
    await Promise.all([gpu.close(), cpu.close(), server.close()]);
    remove();
  };
}
