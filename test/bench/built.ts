/** The package as users run it. The loader that runs the sources slows every closure, the compiler's by half. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

let building: Promise<{ plan; compile; entry; main: string }> | undefined;

async function build() {
  execFileSync("npm", ["run", "build"]);
  const { exports, bin } = JSON.parse(readFileSync("package.json", "utf8"));
  const entry = (name: string) => import(pathToFileURL(exports[name].default).href);
  const [{ plan }, { compile }] = [await entry("."), await entry("./compiler")];
  return { plan, compile, entry, main: resolve(bin.fftgen) };
}

export function builtPackage() {
  building ??= build();
  return building;
}
