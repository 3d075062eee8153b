import { createRequire } from "node:module";
import { outputOf } from "../program.ts";
import { lavapipeEnvironment } from "./lavapipe.ts";

export function denoOutput(
  command: "run" | "test",
  script: string,
  cwd?: string,
  args: string[] = [],
): Promise<string> {
  const deno = createRequire(import.meta.url).resolve("deno/bin.cjs");
  const flags = ["--allow-read", "--allow-env", "--allow-run", "--no-check", "--no-lock", "--unstable-webgpu"];
  const env = { ...lavapipeEnvironment(), DENO_NO_UPDATE_CHECK: "1" };
  return outputOf(process.execPath, [deno, command, ...flags, "--v8-flags=--expose-gc", script, ...args], { cwd, env });
}
