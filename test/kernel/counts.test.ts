import { expect, test } from "vitest";
import { type Descriptor, TARGETS } from "../../compiler/index.ts";
import { countKernel, countStatements } from "../../compiler/ir/counts.ts";
import { KernelBuilder } from "../../compiler/kernel/builder.ts";
import { load } from "../../compiler/kernel/memory/load.ts";
import { Tile } from "../../compiler/kernel/tile.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { supportOf } from "../../compiler/program/support.ts";
import { writeVariant } from "../../compiler/program/variant.ts";

const LIMITS = {
  ...TARGETS.desktop,
  maxComputeWorkgroupStorageSize: 49152,
  maxComputeInvocationsPerWorkgroup: 1024,
  maxComputeWorkgroupSizeX: 1024,
};

/** The best single pass whose algorithm matches. */
function onePass(descriptor: Descriptor, algorithm = /./) {
  const computation = computationOf(descriptor);
  const planner = new Planner(computation, LIMITS);
  const candidate = planner.candidatePlans.find(
    ({ lowering }) => lowering.passCount === 1 && algorithm.test(lowering.algorithms.join()),
  );
  const recipe = planner.recipe(candidate, planner.alternatives(candidate, 1).flat());
  const { generated, variant } = writeVariant(computation, recipe, LIMITS, supportOf(computation));
  return {
    device: recipe.device,
    pass: recipe.passes[0],
    counts: countKernel(generated[0].kernel),
    code: variant.dispatches[0].code,
  };
}

const rows = (length: number): Descriptor => ({ op: "fft", shape: [Math.round(2 ** 24 / length), length], axes: [1] });

test.each<Descriptor>([
  rows(1024),
  rows(873),
  { op: "rfft", shape: [4096, 600], axes: [1], precision: "f64" },
  { op: "dct", shape: [64, 24, 10], axes: [1, 2], inPlace: true },
])("the counts of $op $shape are those of its shader's text", (descriptor) => {
  const { counts, code } = onePass(descriptor);
  const main = code.slice(code.indexOf("fn main"));
  const occurrences = (pattern: RegExp) => main.match(pattern)?.length ?? 0;
  expect(counts).toMatchObject({
    barriers: occurrences(/workgroupBarrier/g),
    bufferBarriers: occurrences(/storageBarrier/g),
    workgroupReads: occurrences(/= fft_exchange\[/g),
    workgroupWrites: occurrences(/^ *fft_exchange\[/gm),
    workgroupAtomics: occurrences(/&fft_exponents/g),
    globalLoads: occurrences(/= fft_input\[/g),
    globalStores: occurrences(/^ *fft_(in|out)put\[/gm),
    tableReads: occurrences(/fft_(table|indices)\[/g),
    branches: occurrences(/^ *if /gm),
  });
  expect(Math.min(counts.barriers, counts.globalLoads, counts.globalStores, counts.tableReads)).toBeGreaterThan(0);
});

test("a butterfly's arithmetic is counted at its call", () => {
  const { pass, counts } = onePass({ op: "fft", shape: [4] });
  expect(pass.threadsPerLine).toBe(1);
  expect(counts).toMatchObject({ adds: 16, multiplies: 0, workgroupBytes: 0 });
});

test("two tiles of one kernel share its exchange array and its twiddles", () => {
  const { device, pass, counts } = onePass(rows(1024));
  const settings = { device, double: false, exchangeCapacity: 4096, entryAxes: [], inPlace: false };
  const builder = new KernelBuilder(pass, { ...settings, partsOf: () => 1, partBytes: 2 ** 30 });
  for (const buffer of ["input", "scratch0"] as const) {
    const [{ source, steps }] = pass.chains;
    const tile = new Tile(builder, source.dims, (at) => load(builder, { ...source, buffer }, at));
    tile.play(steps);
    tile.results();
  }
  expect(builder.resources.workgroupArrays).toHaveLength(1);
  expect(countStatements(builder.code.statements)).toMatchObject({
    globalLoads: 2 * counts.globalLoads,
    workgroupWrites: 2 * counts.workgroupWrites,
    // The second tile waits for the first one's reads.
    barriers: 2 * counts.barriers + 1,
    tableReads: counts.tableReads,
  });
});

test.each([873, 412, 2626, 3058])("length %i makes no exchange between Rader's two transforms", (length) => {
  const { pass, counts } = onePass(rows(length), /Rader/);
  const stages = pass.chains[0].steps.filter(({ kind }) => kind === "stage").length;
  const exchanges = stages - 2;
  // Each part of an exchange has a barrier before and after its writes, except before the very first.
  expect(counts.barriers).toBeLessThanOrEqual(4 * exchanges - 1);
});

test("Rader's spare element is not written to workgroup memory where it stays in its register", () => {
  const { counts } = onePass(rows(257), /Rader/);
  expect(counts.workgroupWrites).toBe(counts.workgroupReads);
});
