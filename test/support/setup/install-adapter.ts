/**
 * Runs before `npm test`. On a machine with no WebGPU adapter it installs a software one.
 * It also tries to better SwiftShader, on which the tests take many times longer.
 */
import { spawnSync } from "node:child_process";
import { installAdvice, lavapipePrefix } from "../../../compiler/tools/adapters.ts";

const PROBE = `
  import { requestDevice } from ${JSON.stringify(new URL("../../../compiler/tools/dawn.ts", import.meta.url))};
  console.log((await requestDevice()).adapterInfo.device || "GPU");`;

/** Asks in a new process, since one that has tried a driver cannot unload it. */
function adapterName(): string | undefined {
  const probe = spawnSync(process.execPath, ["--import=tsx", "--input-type=module", "-e", PROBE], { encoding: "utf8" });
  return probe.status === 0 ? probe.stdout.trim() : undefined;
}

const isInstalled = (program: string): boolean => !spawnSync(program, ["--version"]).error;

function run(...command: string[]): void {
  console.log(`$ ${command.join(" ")}`);
  spawnSync(command[0], command.slice(1), { stdio: "inherit" });
}

function installLavapipe(): void {
  const conda = ["micromamba", "mamba", "conda"].find(isInstalled);
  if (!conda) return;
  console.log("No GPU: installing the software adapter lavapipe (about 300 MB) into your cache.");
  run(conda, "create", "-q", "-y", "-p", lavapipePrefix(), "--override-channels", "-c", "conda-forge", "mesa-lavapipe");
}

function installWithApt(name: string, purpose: string): void {
  if (!isInstalled("apt-get")) return;
  console.log(`No adapter: installing ${purpose}.`);
  const asRoot = process.getuid?.() === 0 ? [] : ["sudo"];
  run(...asRoot, "apt-get", "update", "-qq");
  run(...asRoot, "apt-get", "install", "-qq", "-y", "--no-install-recommends", name);
}

let adapter = adapterName();

function tryUnless(needless: boolean, install: () => void): void {
  if (needless || process.platform !== "linux" || process.env.FFTGEN_ADAPTER) return;
  install();
  adapter = adapterName();
}

const hasLoader = () => spawnSync("/sbin/ldconfig", ["-p"], { encoding: "utf8" }).stdout?.includes("libvulkan.so.1");
tryUnless(Boolean(adapter || hasLoader()), () => installWithApt("libvulkan1", "the Vulkan loader"));
tryUnless(Boolean(adapter && !/swiftshader/i.test(adapter)), installLavapipe);
tryUnless(Boolean(adapter), () => installWithApt("chromium", "Chromium, for its software adapter SwiftShader"));

if (adapter) console.log(`WebGPU adapter: ${adapter}`);
else {
  console.error(`No WebGPU adapter was found. ${installAdvice()}`);
  process.exitCode = 1;
}
