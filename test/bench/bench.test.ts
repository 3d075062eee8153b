import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { resolve } from "../../compiler/descriptor/resolve.ts";
import { preparePipelines } from "../../compiler/pipeline/python/prepare.ts";
import { resolvePipeline } from "../../compiler/pipeline/resolve.ts";
import { sizeOf } from "../../compiler/reference/index.ts";
import { seededRandom } from "../../compiler/reference/random.ts";
import { nodeOutput } from "../support/program.ts";
import { workIn } from "../tools/harness.ts";
import { elementBytes, HALF_SPECTRUM_EXCESS, LISTED, select, shrink } from "./cases.ts";
import { PIPELINE_JOBS } from "./modes/pipeline-jobs.ts";
import { descriptorOf, shrinkJob } from "./modes/pipelines.ts";
import { randomCases } from "./random-cases.ts";

const script = (name: string) => fileURLToPath(new URL(name, import.meta.url));

test("listed, shrunk and random cases are valid, and about as large as they should be", () => {
  const shrunk = LISTED.flatMap((each) => shrink(each, 2 ** 27));
  expect(shrunk).toHaveLength(LISTED.length);
  const drawn = randomCases(600, seededRandom(1));
  for (const { name, descriptor } of [...LISTED, ...shrunk, ...drawn]) {
    const { input } = resolve(descriptor);
    expect(sizeOf(input.shape) * elementBytes(descriptor), name).toSatisfy(
      (bytes) => bytes > 2 ** 25 && bytes <= 2 ** 28 * HALF_SPECTRUM_EXCESS,
    );
  }
});

test("a misspelt group is refused", () => {
  expect(() => select(LISTED, { group: ["smoth"] })).toThrow(/"smoth".*smooth, long/);
});

test("a run times and checks each case, survives a bad one, and can be drawn", async () => {
  workIn();
  const flags = ["--name", "fft 64", "--descriptor", '{"op":"fft","shape":[0]}', "--mib", "0.1", "--warmup", "0"];
  await expect(nodeOutput([script("main.ts"), ...flags, "--no-cufft"])).rejects.toThrow("FAILED: fft 0");
  const [good, bad] = JSON.parse(readFileSync("bench-results.json", "utf8")).sections.cases.rows;
  expect(good).toMatchObject({ name: "fft 64", dispatches: 1, lumaUs: expect.any(Number) });
  expect(good.copies).toBe(good.us / good.copyUs);
  expect(good.error).toSatisfy((error) => error > 0 && error < 3e-7);
  expect(bad.failure).toMatch(/DescriptorError/);

  expect(await nodeOutput([script("chart.ts"), "bench-results.json", "chart.svg"])).toContain("| fft 64 ");
  expect(readFileSync("chart.svg", "utf8")).toContain(">fft 64</text>");
});

test("each pipeline is valid, whole and shrunk, and has a peer", async () => {
  await preparePipelines();
  const peers = readFileSync(script("peers/pipelines.py"), "utf8");
  for (const job of PIPELINE_JOBS) {
    const batches = [2 ** 28, 1].map(
      (bytes) => resolvePipeline(descriptorOf(shrinkJob(job, bytes))).arrays.output0.shape[0],
    );
    expect(batches, job.name).toEqual([Object.values(job.inputs)[0].shape[0], 1]);
    expect(peers).toContain(`def ${job.name}(t, ${Object.keys(job.inputs).join(", ")}):`);
  }
});

test("a pipeline is timed and checked", async () => {
  workIn();
  await nodeOutput([
    script("main.ts"),
    "pipelines",
    "--name",
    "envelope",
    "--mib",
    "0.2",
    "--warmup",
    "0",
    "--no-cufft",
  ]);
  const [row] = JSON.parse(readFileSync("bench-results.json", "utf8")).sections.pipelines.rows;
  expect(row).toMatchObject({ name: "envelope", desktopDispatches: 1, copies: row.us / row.copyUs });
  expect(row.error).toSatisfy((error) => error > 0 && error < 2e-6);
});

test("the CPU is timed beside its peers, which all give right results, with no adapter", async () => {
  workIn();
  const cases = [
    { op: "rfft", shape: [2, 16, 32], axes: [1, 2] },
    { op: "rfft", shape: [3, 45], axes: [1] },
    { op: "fft", shape: [16, 32], precision: "f64" },
  ].flatMap((descriptor) => ["--descriptor", JSON.stringify(descriptor)]);
  const env = { FFTGEN_ADAPTER: "none" };
  await nodeOutput([script("main.ts"), "cpu-random", ...cases, "--budget", "0", "--no-build"], { env });
  const { rows } = JSON.parse(readFileSync("bench-results.json", "utf8")).sections["cpu-random"];
  expect(rows).toHaveLength(3);
  for (const row of rows) {
    expect([row.speedUp, row.note, row.failure]).toEqual([row.peerUs / row.us, undefined, undefined]);
    expect(row.error).toSatisfy((error) => error > 0 && error < 3e-7);
  }
});
