/** Headless browsers on software adapters. `CHROMIUM` and `FIREFOX` name programs that are not on the PATH. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer, { type Browser, type Page } from "puppeteer-core";
import { preview } from "vite";
import { lavapipeEnvironment } from "../support/setup/lavapipe.ts";

/** Just under a test's own limit, so that a wait which never ends fails with its own message. */
export const LONGEST_WAIT_MS = 280_000;
const PATIENCE = { timeout: LONGEST_WAIT_MS, protocolTimeout: LONGEST_WAIT_MS };

function find(variable: string, ...names: string[]): string {
  const places = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? places.find(existsSync);
  if (!path) throw new Error(`None of ${names.join(", ")} is on the PATH. Install one, or set ${variable}.`);
  return path;
}

const SWIFTSHADER = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-angle=swiftshader",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
];

export const launchChromium = ({ webgpu = true } = {}): Promise<Browser> =>
  puppeteer.launch({
    ...PATIENCE,
    executablePath: find("CHROMIUM", "chromium", "chromium-browser", "google-chrome"),
    args: [
      ...(webgpu ? SWIFTSHADER : ["--disable-gpu", "--enable-unsafe-swiftshader"]),
      // Skia draws faster by itself than through a GPU in software.
      "--disable-accelerated-2d-canvas",
      "--disable-gpu-rasterization",
      // SwiftShader can take longer over one shader than the watchdog allows.
      "--disable-gpu-watchdog",
      // Sound then plays into a stand-in, whatever devices the machine has.
      "--disable-audio-output",
      "--autoplay-policy=no-user-gesture-required",
      "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  });

export const launchFirefox = ({ webgpu = true } = {}): Promise<Browser> =>
  puppeteer.launch({
    ...PATIENCE,
    browser: "firefox",
    executablePath: find("FIREFOX", "firefox", "firefox-esr"),
    env: lavapipeEnvironment(),
    extraPrefsFirefox: {
      "dom.webgpu.enabled": webgpu,
      "gfx.webgpu.ignore-blocklist": true,
      "network.dns.disabled": true,
    },
  });

export const WITHOUT_WEBGPU = {
  Chromium: () => launchChromium({ webgpu: false }),
  Firefox: () => launchFirefox({ webgpu: false }),
};

/** The page that a browser starts with. Puppeteer alone would give it 30 seconds for each wait. */
export async function pageOf(browser: Browser): Promise<Page> {
  const [page] = await browser.pages();
  page.setDefaultTimeout(LONGEST_WAIT_MS);
  return page;
}

/** Serves a folder on this machine, which browsers count as the secure context that WebGPU needs. */
export async function serve(folder: string) {
  const options = { host: "127.0.0.1", port: 0 };
  const server = await preview({ configFile: false, build: { outDir: folder }, preview: options });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
