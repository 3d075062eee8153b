/** The package as `npm pack` makes it: its entry points, its types, and what bundlers make of it. */
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { subset } from "semver";
import { beforeAll, describe, expect, test } from "vitest";
import { PAGES } from "../docs/pages.ts";
import { outputOf } from "../support/program.ts";
import { denoOutput } from "../support/setup/deno.ts";
import { ROOT } from "../tools/harness.ts";
import { freshProject } from "./project.ts";
import { typeChecker } from "./type-check.ts";

const readJson = (name: string) => JSON.parse(readFileSync(join(ROOT, name), "utf8"));
const { version, engines } = readJson("package.json");
const TARBALL = `fftgen-${version}.tgz`;

const { folder, run } = freshProject(async (destination) => {
  await outputOf("npm", ["pack", "--pack-destination", destination], { cwd: ROOT });
  return [`./${TARBALL}`, "typescript@5.9.3"];
});

/** Links packages that the checkout has, which is quicker than installing them. */
function borrow(...names: string[]): void {
  for (const path of names.map((name) => join("node_modules", name))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(join(ROOT, path), join(folder, path), "junction");
  }
}

test("a generated module runs in Node", async () => {
  expect(await run("node node.js")).toBe("10,32\n");
});

test("a generated module runs in Deno", async () => {
  expect(await denoOutput("run", "deno.js", folder)).toBe("10,32\n");
});

test("every entry point imports", async () => {
  expect(await run("node entries.js")).toBe("10 2 function function function object\n");
});

test.for([
  ["publint", "--strict"],
  // The package is ES modules alone, and is resolved through `exports`.
  ["attw", "--profile", "esm-only"],
])("%s finds no fault", async ([linter, ...flags]) => {
  const report = await outputOf("npx", ["--no", "--", linter, join(folder, TARBALL), ...flags], { cwd: ROOT });
  expect(report).toMatch(/All good|No problems found|ignoring resolutions/);
});

test("every version of Node in `engines` suits every dependency", () => {
  const stricter = Object.entries(readJson("package-lock.json").packages).filter(
    ([, each]) => !each.dev && !each.optional && !subset(engines.node, each.engines?.node ?? "*"),
  );
  expect(stricter.map(([path, each]) => `${path}: ${each.engines.node}`)).toEqual([]);
});

describe("types", () => {
  const samples: string[] = [];

  beforeAll(() => {
    borrow("@types/node", "@types/three", "onnxruntime-web", "typegpu");
    // The samples generate the same module as the project did, in these places.
    for (const place of ["manual/fft", "manual/src/fft"])
      cpSync(join(folder, "fft"), join(folder, place), { recursive: true });
    for (const { path, blocks } of PAGES) {
      for (const [place, { language, code, file, isFragment }] of blocks.entries()) {
        if (language !== "ts" || isFragment) continue;
        const sample = join("manual", file ?? `${path.replace(/\W/g, "-")}-${place}.ts`);
        writeFileSync(join(folder, sample), code);
        samples.push(sample);
      }
    }
  });

  describe.for([
    ["5.9", createRequire(join(folder, "package.json"))],
    ["6.0", createRequire(import.meta.url)],
  ])("in TypeScript %s", ([release, require]) => {
    let check: ReturnType<typeof typeChecker>;
    beforeAll(() => {
      const ts = require("typescript");
      expect(ts.versionMajorMinor).toBe(release);
      check = typeChecker(ts, folder);
    });

    test.for([
      ["with the DOM's library", { lib: ["es2022", "dom"] }],
      ["with Node's types alone", { lib: ["es2022"], types: ["node"] }],
      ["beside @webgpu/types", { types: ["@webgpu/types"] }],
    ])("hold %s", ([, options]) => {
      expect(check(["types.ts"], options)).toBe("");
    });

    test("hold in the manual's samples, beside three.js, TypeGPU and ONNX Runtime", () => {
      const options = { module: "esnext", moduleResolution: "bundler", allowImportingTsExtensions: true };
      expect(samples.length).toBeGreaterThan(30);
      expect(check(["types.ts", ...samples], { ...options, types: ["node"], skipLibCheck: true })).toBe("");
    });
  });
});

describe("the bundle", () => {
  const CONSTANT = ["rollup-browser-constant", "webpack-browser-constant", "loader-browser-constant"];
  const VARIABLE = [
    "rollup-browser-variable",
    "rollup-node-variable",
    "loader-browser-variable",
    "webpack-node-variable",
  ];
  let reports: Record<string, { warnings: string[]; sources: string[] }>;

  beforeAll(async () => {
    borrow("rollup", "@rollup/plugin-commonjs", "@rollup/plugin-node-resolve", "webpack");
    reports = JSON.parse(await run(`node bundle.js ${[...CONSTANT, ...VARIABLE].join(" ")}`));
  });

  /** One for a browser runs in Node too, on a device that it is given. */
  function outputOfBundle(name: string): Promise<string> {
    const device = name.includes("browser") ? 'await (await import("fftgen/node")).requestDevice()' : "";
    const script = `const { main } = await import("./out/${name}/main.js"); console.log(await main(${device}));`;
    return outputOf("node", ["--input-type=module", "-e", script], { cwd: folder });
  }

  test.for(CONSTANT)("%s runs without the compiler", async (name) => {
    const { warnings, sources } = reports[name];
    expect(await outputOfBundle(name)).toBe("10,32\n");
    expect(warnings).toEqual([]);
    expect(sources.filter((path) => path.includes("fftgen/dist/runtime/"))).not.toEqual([]);
    expect(sources.filter((path) => /fftgen\/dist\/(compiler|templates)\/|valibot/.test(path))).toEqual([]);
  });

  test.for(VARIABLE)("%s plans at run time, and the build says why", async (name) => {
    const { warnings, sources } = reports[name];
    expect(await outputOfBundle(name)).toBe("10,32\n");
    expect(warnings).toEqual([expect.stringContaining("in the bundle: `cosine` on line 6 is imported")]);
    expect(sources.some((path) => path.endsWith("/dawn.js"))).toBe(name.includes("node"));
  });
});
