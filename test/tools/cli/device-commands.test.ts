import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { explain, formatExplanation } from "../../../compiler/index.ts";
import { fftgen, workIn } from "../harness.ts";

test("verify prints the error of a descriptor", async () => {
  const { code, out } = await fftgen("verify --op fft --shape null,60 --json");
  expect(code).toBe(0);
  expect(JSON.parse(out).error).toSatisfy((error: number) => error > 0 && error < 3e-7);
});

test("verify, bench and explain work on the CPU, with a descriptor or a module", async () => {
  workIn();
  const described = "--op convolve --shape null,60 --kernel-shape 7";
  await fftgen(`generate ${described} --name both --format js --target cpu`);
  for (const subject of [described, "both.js"]) {
    const { code, out } = await fftgen(`verify ${subject} --device cpu`);
    expect([code, out]).toEqual([0, expect.stringMatching(/^CPU.*\npassed/)]);
  }
  const timing = JSON.parse((await fftgen("bench both.js --device cpu --batch 3 --json")).out);
  expect(timing).toMatchObject({ outputShape: [3, 66], copies: timing.microseconds / timing.copyMicroseconds });
  expect(timing.microseconds).toBeGreaterThan(0);
  const { out } = await fftgen(`explain ${described} --device cpu`);
  expect(out).toBe(
    formatExplanation(explain({ op: "convolve", shape: [null, 60], kernelShape: [7] }, { target: "cpu" })),
  );

  await fftgen(`generate ${described} --name shaders --format js`);
  expect(await fftgen("verify shaders.js --device cpu")).toMatchObject({
    code: 2,
    err: expect.stringContaining("not compiled for the CPU"),
  });
});

test("verify fails on a corrupted twiddle or a damaged butterfly", async () => {
  workIn();
  await fftgen("generate --op fft --shape null,256 --name sound --format js");
  expect(await fftgen("verify sound.js")).toMatchObject({ code: 0, out: expect.stringContaining("passed") });
  const sound = readFileSync("sound.js", "utf8");
  const damages = {
    twiddle: sound.replace(/(multipliers: \[\s*)(\d+)/, (_, head, first) => `${head}${Number(first) + 1}`),
    butterfly: sound.replace(/0\.7071\d*/, "0.7072"),
    lastVariant: `${sound}\nprogram.variants.push(JSON.parse(JSON.stringify(program.variants[0]).replace("0.7071", "0.7072")));`,
  };
  for (const [name, text] of Object.entries(damages)) {
    writeFileSync(`${name}.js`, text);
    expect(await fftgen(`verify ${name}.js`), name).toMatchObject({ code: 1, out: expect.stringContaining("FAILED") });
  }
  writeFileSync("future.js", sound.replace("format: 2", "format: 99"));
  expect(await fftgen("verify future.js")).toMatchObject({ code: 2, err: expect.stringContaining("99") });
});

test("verify checks a hook against its twin in JavaScript", async () => {
  workIn({
    "gain.wgsl":
      "@group(1) @binding(0) var<uniform> gain: f32;\nfn load(value: Complex, at: array<u32, 1>) -> Complex { return value * gain; }",
    "gain.ts": `export const load = ([re, im]: number[]) => [3 * re, 3 * im];
      export function resources(device: GPUDevice) {
        const gain = device.createBuffer({ size: 4, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
        device.queue.writeBuffer(gain, 0, Float32Array.of(3));
        return { gain };
      }`,
  });
  expect(await fftgen("verify --op fft --shape 8 --load gain.wgsl --hooks gain.ts")).toMatchObject({
    code: 0,
    err: "",
  });
  expect(await fftgen("verify --op fft --shape 8 --load gain.wgsl")).toMatchObject({
    code: 2,
    err: expect.stringContaining("--hooks"),
  });
});

test("bench reports a time beside a copy's", async () => {
  const timing = JSON.parse(
    (await fftgen("bench --op convolve --shape null,16 --kernel-shape 3 --batch 100 --json")).out,
  );
  expect(timing.outputShape).toEqual([100, 18]);
  expect(timing.copies).toBeCloseTo(timing.microseconds / timing.copyMicroseconds);
});

test("doctor reports the limits and the arithmetic that passes", async () => {
  const report = JSON.parse((await fftgen("doctor --target portable --json")).out);
  expect(report.limits.maxComputeWorkgroupStorageSize).toBe(16384);
  expect(report.targets).toEqual(["portable", "compat"]);
  expect(report.arithmetics).toContainEqual({ name: "integer", passed: true });
  expect(report.fullAccuracy.arithmetics).toContainEqual({ name: "integer", passed: true });
});

test.each(["--batch 4", "--length 4", "--hooks none.ts"])(
  "verify refuses %s where it would have no effect",
  async (flag) => {
    const name = flag.slice(2).split(" ")[0];
    expect(await fftgen(`verify --op fft --shape 2 ${flag}`)).toMatchObject({
      code: 2,
      err: expect.stringContaining(name),
    });
  },
);
