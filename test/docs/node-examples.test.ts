import { expect, test } from "vitest";
import { nodeOutput, outputOf } from "../support/program.ts";

const run = (name: string) => nodeOutput([`examples/node/${name}.js`]);
const figure = (output: string, label: string) => Number(output.match(`${label}.* = (\\S+)`)?.[1]);

test("the demo finds its three tones", async () => {
  const output = await outputOf("npm", ["run", "demo"]);
  expect(output).toContain("shaders run on the WebGPU adapter");
  // No driver has this manifest.
  const env = { FFTGEN_ADAPTER: "", VK_DRIVER_FILES: "none.json", VK_ICD_FILENAMES: "none.json" };
  const onCpu = await nodeOutput(["examples/demo/main.ts"], { env });
  expect(onCpu).toContain("runs on the CPU");
  expect(onCpu.match(/\d+ Hz .*/g)).toEqual(output.match(/\d+ Hz .*/g));
  const tones = [...output.matchAll(/(\d+) Hz +([\d.]+)/g)].map(([, hertz, amplitude]) => `${hertz} ${amplitude}`);
  expect(tones).toEqual(["440 1.0000", "1000 0.5000", "2640 0.2500"]);
});

test("four dimensions", async () => {
  const output = await run("four-dimensions");
  expect(output).toContain("bin [1,2,3,4] = 4096.000000000");
  expect(figure(output, "largest")).toBeLessThan(4096 * 2e-14);
});

test("a kernel between two transforms", async () => {
  const output = await run("own-kernel");
  expect(figure(output, "largest")).toBeLessThan(1e-6);
  expect(output.match(/passed: true/g)).toHaveLength(2);
});

test("a real image", async () => {
  expect(await run("real-image")).toMatch(/4x3.*\n +136\+0i +-8\+8i +-8\+0i +-8-8i\n +-32\+32i +0\+0i/);
});

test("a cosine", async () => {
  expect(await run("cosine")).toBe("bin 10 = 32.000\nbin 54 = 32.000\n");
});

test("planar doubles", async () => {
  const output = await run("planar-doubles");
  expect(output).toContain("= 1.000000000000");
  expect(figure(output, "largest")).toBeLessThan(1e-13);
});
