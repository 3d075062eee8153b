/** Finds the software Vulkan drivers on a Linux machine, for when it has no GPU. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const SOFTWARE_NAMES = ["lavapipe", "swiftshader"] as const;
export type SoftwareName = (typeof SOFTWARE_NAMES)[number];

export interface SoftwareDriver {
  name: SoftwareName;
  /** The JSON file through which the Vulkan loader finds it. */
  manifest: string;
}

/** The conda environment, one per user, in which to install lavapipe. */
export const lavapipePrefix = (): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "fftgen", "lavapipe");

const BROWSER_FOLDERS = [
  "/usr/lib/chromium",
  "/usr/lib/chromium-browser",
  "/usr/lib64/chromium-browser",
  "/snap/chromium/current/usr/lib/chromium-browser",
  "/opt/google/chrome",
  "/opt/microsoft/msedge",
];

function filesIn(folder: string, pattern: RegExp): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}

/** Dawn rejects old builds of lavapipe, such as Debian 12's, and prints warnings as it does. */
function isRecent(manifest: string): boolean {
  return /"api_version"\s*:\s*"1\.([3-9]|\d\d)\./.test(readFileSync(manifest, "utf8"));
}

/** Fastest first. */
export function softwareDrivers(): SoftwareDriver[] {
  const prefixes = [lavapipePrefix(), process.env.CONDA_PREFIX ?? [], "/usr/local", "/usr"].flat();
  const lavapipes = prefixes.flatMap((prefix) => filesIn(join(prefix, "share/vulkan/icd.d"), /^lvp_icd.*\.json$/));
  const swiftShaders = BROWSER_FOLDERS.flatMap((folder) => filesIn(folder, /^vk_swiftshader_icd\.json$/));
  return [
    ...lavapipes.filter(isRecent).map((manifest) => ({ name: "lavapipe" as const, manifest })),
    ...swiftShaders.map((manifest) => ({ name: "swiftshader" as const, manifest })),
  ];
}

/** Whether the kernel shows a GPU: through DRM, NVIDIA's driver, or WSL. */
export function hasGpuNode(): boolean {
  return filesIn("/dev/dri", /^renderD/).length > 0 || existsSync("/dev/nvidiactl") || existsSync("/dev/dxg");
}

export function installAdvice(): string {
  if (process.platform !== "linux") return "Update the system's graphics driver.";
  return (
    "Install the Vulkan loader (Debian and Ubuntu: `apt install libvulkan1`) and your GPU's Vulkan driver. " +
    `With no GPU, install a recent lavapipe: \`micromamba create -p ${lavapipePrefix()} -c conda-forge mesa-lavapipe\`; ` +
    "or Chromium, whose SwiftShader is slower."
  );
}
