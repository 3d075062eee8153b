import { writeFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import { build as viteBuild } from "vite";
import { describe, expect, test } from "vitest";
import { melFilterbank } from "../../compiler/api/arrays/mel.ts";
import { verify } from "../../compiler/api/verify/index.ts";
import { compile, TARGETS } from "../../compiler/index.ts";
import { compactWgsl, withCompactShaders } from "../../compiler/tools/plugin/compact.ts";
import plugin from "../../compiler/tools/plugin/index.ts";
import { rewrite } from "../../compiler/tools/plugin/rewrite.ts";
import * as runtime from "../../runtime/index.ts";
import { testDevice } from "../support/device.ts";
import { expectedValues, noise, relativeError, tensor } from "../support/numbers.ts";
import { fftgen, linkPackage, workIn } from "./harness.ts";

const APP = `import { type Descriptor, plan } from "fftgen";

const size: number = 2 ** 10;
globalThis.transform = async (device: GPUDevice, samples: Float32Array) => {
  const fft = await plan(device, {
    op: "fft",
    shape: [null, size],
  } satisfies Descriptor);
  if (!samples) throw new Error("no samples");
  return fft.run(samples);
};
`;

const gzipped = (code: string) => gzipSync(code).length;
const isCompiler = (path: string) => /\/(compiler|templates)\/|valibot|lezer/.test(path);

/** For the browser, so that any Node module fails the build. */
async function withEsbuild(plugins: esbuild.Plugin[]) {
  const { outputFiles, metafile } = await esbuild.build({
    absWorkingDir: process.cwd(),
    entryPoints: ["app.ts"],
    outdir: "dist",
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    platform: "browser",
    conditions: ["fftgen-source"],
    sourcemap: "external",
    metafile: true,
    write: false,
    logLevel: "silent",
    plugins,
  });
  const [code, map] = ["app.js", "app.js.map"].map(
    (name) => outputFiles.find(({ path }) => path.endsWith(name))?.text as string,
  );
  return { code, map, sources: Object.keys(metafile.outputs["dist/app.js"].inputs) };
}

async function withVite(plugins: ReturnType<typeof plugin.vite>[]) {
  writeFileSync("index.html", '<script type="module" src="./app.ts"></script>');
  const { output } = await viteBuild({
    configFile: false,
    logLevel: "silent",
    resolve: { conditions: ["fftgen-source", "browser"] },
    build: { write: false, sourcemap: "hidden", modulePreload: false },
    plugins,
  });
  const chunks = output.filter(({ type }) => type === "chunk");
  const entry = chunks.find(({ isEntry }) => isEntry);
  expect(entry.imports).toEqual([]);
  return { code: entry.code, map: entry.map.toString(), sources: entry.moduleIds, chunks };
}

async function expectTransform(code: string) {
  await import(/* @vite-ignore */ `data:text/javascript,${encodeURIComponent(code)}`);
  const samples = noise(2 * 2 * 1024);
  const result = await globalThis.transform(await testDevice(), samples);
  globalThis.transform = undefined;
  expect(
    relativeError(result, expectedValues({ op: "fft", axes: [1] }, tensor([2, 1024], samples)).complex),
  ).toBeLessThan(3e-7);
}

describe.each([
  ["Vite", () => withVite([plugin.vite()])],
  ["esbuild", () => withEsbuild([plugin.esbuild()])],
])("%s", (_, bundle) => {
  test("compiles a constant plan, leaves the compiler out and keeps the source map", async () => {
    workIn({ "app.ts": APP });
    linkPackage();
    const { code, map, sources } = await bundle();
    expect(sources.filter(isCompiler)).toEqual([]);
    await expectTransform(code);
    const lines = code.slice(0, code.indexOf("no samples") - 1).split("\n");
    const origin = new SourceMap(JSON.parse(map)).findEntry(lines.length - 1, lines[lines.length - 1].length);
    expect(origin).toMatchObject({ originalSource: expect.stringMatching(/app\.ts$/), originalLine: 8 });
  });

  test("fails at the line of a bad descriptor", async () => {
    workIn({ "app.ts": APP.replace("shape:", "shap:") });
    linkPackage();
    await expect(bundle()).rejects.toThrow(/app\.ts:5:34: `shap`.*Did you mean `shape`/);
  });
});

test("the same source runs without the plugin", async () => {
  workIn({ "app.ts": APP });
  linkPackage();
  await expectTransform((await withEsbuild([])).code);
});

describe("gzipped, a Vite app", () => {
  test("with one transform of 1024 points is under 15 KB", async () => {
    const app = `import { plan } from "fftgen";
      globalThis.transform = async (device, x) => (await plan(device, { op: "fft", shape: [null, 1024] })).run(x);`;
    workIn({ "app.ts": app });
    linkPackage();
    const { code, chunks } = await withVite([plugin.vite()]);
    expect(chunks).toHaveLength(1);
    expect(gzipped(code)).toBeLessThan(15_000);
    await expectTransform(code);
  });

  test("with a generated module of 1024 points is too", async () => {
    workIn({ "app.ts": 'import { create } from "./points.ts"; globalThis.create = create;' });
    linkPackage();
    await fftgen("generate --op fft --shape null,1024 --name points");
    const { code, sources, chunks } = await withVite([]);
    expect(chunks).toHaveLength(1);
    expect(sources.filter(isCompiler)).toEqual([]);
    expect(gzipped(code)).toBeLessThan(15_000);
  });

  test("that plans at run time loads under 110 KB for a transform", async () => {
    workIn({ "app.ts": APP });
    linkPackage();
    const { code, sources } = await withVite([]);
    const isOnDemand = (path) => /lezer|noble|\/(python|tabulation|tuning|tune|f64|verify|wasm|cpu)\//.test(path);
    expect(sources.filter(isOnDemand)).toEqual([]);
    expect(gzipped(code)).toBeLessThan(110_000);
  });
});

test("a pipeline in a template literal is compiled at build time, and the bundle holds no parser", async () => {
  const app = `import { plan } from "fftgen";
    globalThis.doubled = async (device, x) => {
      const pipeline = await plan(device, {
        op: "pipeline",
        inputs: { x: { shape: [4] } },
        source: \`
          z = rfft(x)
          y = irfft(2 * z)\`,
        outputs: { y: {} },
      });
      return pipeline.run({ x });
    };`;
  workIn({ "app.ts": app });
  linkPackage();
  const { code, sources } = await withEsbuild([plugin.esbuild()]);
  expect(sources.filter(isCompiler)).toEqual([]);
  await import(/* @vite-ignore */ `data:text/javascript,${encodeURIComponent(code)}`);
  const { y } = await globalThis.doubled(await testDevice(), Float32Array.of(1, 2, 3, 4));
  expect(relativeError(y.data, [2, 4, 6, 8])).toBeLessThan(3e-7);
});

const IMPORT = 'import { plan } from "fftgen";';
const D = '{ op: "fft", shape: [4] }';

test.each([
  `import { plan as make, fftfreq } from "fftgen"; make(await gpu(), ${D}); fftfreq(4);`,
  `import * as lib from "fftgen"; lib.plan(device, ${D}, { target: "portable" });`,
  `\uFEFF${IMPORT} const base = { op: \`f\${"ft"}\` }, shape = [1 << 2]; plan(device, { ...base, shape, "axes": [-1] });`,
  `${IMPORT} const all = { a: ${D} }; const one = all.a; log(one.shape[0]); plan((device), one); plan(device, all["a"]);`,
  `${IMPORT} const d = ${D} as const; type S = typeof d.shape; log(d.shape.length); plan(device, d); plan(device, d);`,
  `${IMPORT} export const n = 4; const d = <const>{ op: "fft", shape: [n] }; (d) => adjust(d); plan(device, d);`,
])("is compiled: %s", async (code) => {
  const result = String(await rewrite(code, "app.ts", undefined));
  expect(result).toContain('descriptor: { op: "fft", shape: [4]');
  expect((await esbuild.transform(result, { loader: "ts" })).code).not.toMatch(/\b(plan|make)\b/);
});

test.each([
  `${IMPORT} plan(device, { op: "fft", shape: [size] });`,
  `${IMPORT} let size = 4; plan(device, { op: "fft", shape: [size] });`,
  `${IMPORT} const size = 4; (size) => plan(device, { op: "fft", shape: [size] });`,
  `${IMPORT} function f(plan) { plan(device, ${D}); }`,
  `${IMPORT} const d = ${D}; d.shape[0] = 8; plan(device, d);`,
  `${IMPORT} const d = ${D}; d.shape[0]++; plan(device, d);`,
  `${IMPORT} const d = ${D}; [d.op] = ["ifft"]; plan(device, d);`,
  `${IMPORT} const d = ${D}; d.norm = "ortho"; plan(device, d);`,
  `${IMPORT} const d = ${D}; d.shape.push(8); plan(device, d);`,
  `${IMPORT} const d = ${D}; const box = { d }; box.d.op = "ifft"; plan(device, d);`,
  `${IMPORT} const d = ${D}; const { shape } = d; shape.pop(); plan(device, d);`,
  `${IMPORT} const d = ${D}; adjust(d); plan(device, d);`,
  `${IMPORT} const d = ${D}; export { d }; plan(device, d);`,
  `${IMPORT} const shape = [4]; const d = { op: "fft", shape } as const; d.shape[0] = 2; plan(device, d);`,
  `${IMPORT} const shape = [4]; const d = { shape } as const; d.shape[0] = 2; plan(device, { op: "fft", shape });`,
  `${IMPORT} const d = ${D} as const; Object.assign(d, { op: "ifft" }); plan(device, d);`,
  `${IMPORT} export const d = ${D} as const; plan(device, d);`,
  ...[
    "export default d",
    "export { d as other }",
    "for (d.shape[0] of [8]);",
    "for (d.op in { ifft: 1 });",
    "(<any>d.op) = 'ifft'",
    "[...d.op] = []",
    "({ op: d.op = 'ifft' } = {})",
    "d.op &&= 'ifft'",
    "delete d.op",
    "d.shape.length = 0",
    "\\u0064.op = 'ifft'",
    "eval('d.op = `ifft`')",
    "var e; var e = d; e.op = 'ifft'",
    "type e = 1; const e = d; e.op = 'ifft'",
    "const copy = { ...d }; copy.shape[0] = 8",
    "const box = { d, get x() { this.d.op = 'ifft'; } }; const x = box.x",
    "plan(device, { ...d, get norm() { this.shape[0] = 8; } })",
    "const keys = { k: 'op' }; adjust(keys); d[keys.k][0] = 8",
    "const get = () => d; get().op = 'ifft'",
    `tag\`\${d}\``,
  ].map((change) => `${IMPORT} const d = ${D}; ${change}; plan(device, d);`),
  `${IMPORT} const d = ${D}, size = d.shape[0]; function early() { d.shape[0] = 8; } plan(device, { op: "fft", shape: [size] });`,
  `${IMPORT} declare const size = 4; plan(device, { op: "fft", shape: [size] });`,
  `${IMPORT} plan(device, { op: "fft", shape: [4], __proto__: { norm: "ortho" } });`,
  `${IMPORT} plan(device, ${D}, {}, effect());`,
  `${IMPORT} const a = b, b = a; plan(device, a);`,
  `${IMPORT} plan(device, ${D}, options);`,
  `import { plan } from "./mine"; plan(device, ${D});`,
])("stays a run-time plan: %s", async (code) => {
  expect(await rewrite(code, "app.ts", undefined)).toBeUndefined();
});

test.each([
  ["function f(size) { plan(device, { op: 'fft', shape: [2 * size] }); }", "`size` on line 2 is a parameter"],
  ["let n = 4;\nconst shape = [n];\nplan(device, { op: 'fft', shape });", "`n` on line 3 is declared with `let`"],
  ["import { d } from './d'; plan(device, { ...d });", "`d` on line 2 is imported"],
  ["plan(device, { op: 'fft', shape: [Math.max(1, 2)] });", "`Math.max(1, 2)` on line 2 is a call"],
  [`const d = ${D};\nadjust(d);\nplan(device, d);`, "`d` on line 3 is changed there, or handed to code"],
  [`export const d = ${D}; plan(device, d);`, "`d` on line 2 is exported"],
  ["const a = b, b = a; plan(device, a);", "has no constant value"],
  [`plan(device, ${D}, options);`, "`options` on line 2 is not declared in this file"],
  ["plan(device, wide ? a : b);", "`wide ? a : b` on line 2 is syntax that the plugin does not evaluate"],
  ["plan(...all);", "its arguments are not a device, a descriptor and any options"],
  ["list.map(plan);", "it is not called here"],
])("says why %j keeps the compiler", async (code, reason) => {
  const notices = [];
  await rewrite(`${IMPORT}\n${code}`, "app.ts", {}, ({ message }) => notices.push(message));
  expect(notices).toEqual([expect.stringMatching(/^app\.ts:\d:\d+: This `plan` keeps the compiler in the bundle: /)]);
  expect(notices[0]).toContain(reason);
});

test("says once that a one-line function keeps the compiler, and nothing of a helper", async () => {
  const code = `import { rfft, fftfreq, type NdArray } from "fftgen"; import { welch } from "fftgen/sync";
    let x: NdArray, y: ReturnType<typeof welch>; rfft(x); rfft(x); fftfreq(4);
    welch(x);`;
  const notices = [];
  await rewrite(code, "app.ts", {}, ({ message }) => notices.push(message));
  expect(notices).toEqual([expect.stringMatching(/^app.ts:2:.*`rfft`/), expect.stringMatching(/^app.ts:3:.*`welch`/)]);
});

test("shaders lose their blanks only in a build that minifies, and none of their tokens", async () => {
  expect(String(await rewrite(`${IMPORT} plan(device, ${D});`, "app.js"))).toContain("\n  let tile = ");
  expect(compactWgsl("var<private> a: array<u32, 2> = b; // c\nlet d = e - -1 / *f >> 2;")).toBe(
    "var<private>a:array<u32,2> =b;let d=e- -1/ *f>>2;\n",
  );
});

test("short names replace what a shader declares, but no member, and never clash with a name in use", () => {
  const code =
    "struct fft_S { size: u32 } const size = 1; fn f(B: fft_S) -> u32 { return B.size + size; } fn main() {}";
  expect(compactWgsl(code, new Map())).toBe(
    "struct A{size:u32}const size=1;fn C(B:A)->u32{return B.size+size;}fn main(){}\n",
  );
});

test.each([
  { op: "rfft", shape: [3, 67], input: { window: "hann" }, output: { value: "db" } },
  { op: "fft", shape: [2, 6], precision: "f64" },
  { op: "stft", shape: [64], frame: 16, precision: "f16" },
])("minified shaders give right answers for %j", async (descriptor) => {
  const program = withCompactShaders(compile(descriptor, { target: "portable", gpu: "generic" }));
  using plan = await runtime.load(await testDevice(), program, runtime.allExtensions);
  expect(plan.variant.dispatches[0].code).not.toMatch(/\n./);
  expect(await verify(plan)).toMatchObject({ passed: true });
});

test("a shader with a hook is not minified", () => {
  const load = "fn load(value: Complex, at: array<u32, 1>) -> Complex { return value; }";
  const program = compile({ op: "fft", shape: [4], load }, { target: "portable", gpu: "generic" });
  expect(withCompactShaders(program)).toEqual(program);
});

test("`runTimePlans` makes that a warning, an error or nothing", async () => {
  workIn({ "app.ts": `${IMPORT} export const make = (device, d) => plan(device, d);` });
  const warningsWith = async (runTimePlans) => {
    const plugins = [plugin.esbuild({ runTimePlans })];
    return (
      await esbuild.build({
        absWorkingDir: process.cwd(),
        entryPoints: ["app.ts"],
        write: false,
        logLevel: "silent",
        plugins,
      })
    ).warnings;
  };
  expect(await warningsWith(undefined)).toMatchObject([{ text: expect.stringContaining("is a parameter") }]);
  expect(await warningsWith("allow")).toEqual([]);
  await expect(warningsWith("error")).rejects.toThrow(/app\.ts:1:\d+: This `plan` keeps the compiler/);
});

describe("melFilterbank with constants", () => {
  const MEL = { sampleRate: 16000, frame: 64, bands: 5 };
  const appWith = (lines: string) => `import { melFilterbank, nextFastLength, plan } from "fftgen";
    const options = ${JSON.stringify(MEL)};
    ${lines}
    globalThis.make = (device) =>
      plan(device, { op: "rfft", shape: [nextFastLength(64)], output: { value: "power", filterbank } });`;

  test.each([
    ["Vite", () => withVite([plugin.vite({ target: "portable", gpu: "generic" })])],
    ["esbuild", () => withEsbuild([plugin.esbuild({ target: "portable", gpu: "generic" })])],
  ])("is computed at build time, and %s leaves it out", async (_, bundle) => {
    workIn({ "app.ts": appWith("const filterbank = melFilterbank(options);") });
    linkPackage();
    const { code } = await bundle();
    expect(code).not.toContain("sampleRate / 2");
    expect(code).not.toContain("strict_object");
    await import(/* @vite-ignore */ `data:text/javascript,${encodeURIComponent(code)}`);
    const { program } = await globalThis.make(await testDevice());
    expect(program.descriptor.output.filterbank).toEqual(melFilterbank(MEL));
  });

  test.each([
    "const filterbank = melFilterbank(options); filterbank[0][0] = 1;",
    "options.bands = 4; const filterbank = melFilterbank(options);",
    "const bad = { ...options, bands: 500 }; bad.bands = 4; const filterbank = melFilterbank(bad);",
  ])("is left to run time after %s", async (lines) => {
    expect(await rewrite(appWith(lines), "app.ts")).toBeUndefined();
  });

  test("fails the build at its own line", async () => {
    const app = appWith("const filterbank = melFilterbank({ ...options, bands: 500 });");
    await expect(rewrite(app, "app.ts")).rejects.toThrow(/app\.ts:3:24: Mel band 0 is empty/);
  });
});

test("a call's own target may be a set of limits, and a misspelt one is refused", async () => {
  const withTarget = (target) =>
    rewrite(`${IMPORT} plan(device, ${D}, ${JSON.stringify({ target })});`, "app.ts", undefined);
  expect(String(await withTarget(TARGETS.portable))).toContain("@compute");
  await expect(withTarget("portible")).rejects.toThrow(/app.ts:1:\d+: `target` is "portible"/);
});

test("a file with both kinds of plan keeps the import", async () => {
  const result = String(
    await rewrite(`${IMPORT} plan(device, ${D}); plan(device, given);`, "app.js", { target: "compat" }),
  );
  expect(result).toContain(`${IMPORT} __fftgen_plan0(device); plan(device, given);`);
});

test.each([{ out: "fft" }, { targets: "compat" }, { tuning: "" }, "compat"])(
  "the plugin refuses the options %j",
  (options) => {
    expect(() => plugin.vite(options)).toThrow(/`(out|targets|tuning|options)`/);
  },
);

test.each(['{ norm: "ortho" }', "null", "{ arithmetic: 0 }"])(
  "a call with the options %s fails the build",
  async (options) => {
    await expect(rewrite(`${IMPORT} plan(device, ${D}, ${options});`, "app.ts", undefined)).rejects.toThrow(
      /app.ts:1:\d+: `/,
    );
  },
);

test("a long window is unpacked by the runtime that the plugin imports", async () => {
  const window = [...noise(5000)];
  const call = `return plan(device, ${JSON.stringify({ op: "fft", shape: [5000], input: { window } })});`;
  const code = String(await rewrite(`${IMPORT} function make() { ${call} }`, "app.js", { target: "compat" }));
  const library = { ...runtime, loadFormat2: (_, program) => program };
  const program = await new Function("__fftgen", "device", `${code.replace(/^import .*/gm, "")}; return make();`)(
    library,
  );
  expect(code).toContain("unpackNumbers");
  expect(program.descriptor.input.window).toEqual(window);
});
