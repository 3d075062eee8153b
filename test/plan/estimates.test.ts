/** The cost model only estimates what a kernel does. Here it is held to the generator's exact counts. */

import { expect, test } from "vitest";
import { TARGETS } from "../../compiler/descriptor/target.ts";
import { countKernel } from "../../compiler/ir/counts.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { supportOf } from "../../compiler/program/support.ts";
import { writeVariant } from "../../compiler/program/variant.ts";
import { seededRandom } from "../../compiler/reference/random.ts";
import { randomCases } from "../bench/random-cases.ts";
import { Draws } from "../support/draws.ts";
import { randomCase } from "../support/random-case.ts";

/** Each pass of a plan, with one of its best few tiles. */
function passesOf(descriptor, draws) {
  const computation = computationOf(descriptor);
  const limits = TARGETS[draws.pick(["desktop", "portable"])];
  const planner = new Planner(computation, limits);
  const [{ candidate }] = planner.rank();
  const passes = planner.alternatives(candidate, 5).map((tiles) => draws.pick(tiles));
  const { generated } = writeVariant(computation, planner.recipe(candidate, passes), limits, supportOf(computation));
  return passes.map(({ pass, counts }, place) => ({
    pass,
    estimate: counts,
    exact: countKernel(generated[place].kernel),
  }));
}

const draws = Draws.seeded(1);
const large = randomCases(48, seededRandom(1)).flatMap(({ descriptor }) => passesOf(descriptor, draws));
const withOptions = Array.from({ length: 40 }, () => passesOf(randomCase(draws, 20_000).descriptor, draws)).flat();
const all = [...large, ...withOptions];

const shareOf = (passes, holds) => passes.filter(holds).length / passes.length;
const isClose = (estimate, exact) => Math.abs(estimate - exact) <= 0.2 * exact;

// Most misses are tiles that nearly fill workgroup memory, where whole rows take one round more than the bytes alone.
test("the estimate of barriers is exact for over nine passes in ten", () => {
  expect(all.length).toBeGreaterThan(100);
  expect(shareOf(all, ({ estimate, exact }) => estimate.barriers === exact.barriers)).toBeGreaterThan(0.9);
});

test("the estimate of workgroup memory is within a fifth for most passes of large jobs", () => {
  const close = ({ estimate, exact }) => isClose(estimate.workgroupBytes, exact.workgroupBytes);
  expect(shareOf(large, close)).toBeGreaterThan(0.9);
});

test("where a kernel pads its workgroup memory further, it keeps within what the planner allowed", () => {
  const asPlanned = ({ pass, estimate, exact }) =>
    isClose(estimate.workgroupBytes, exact.workgroupBytes) ||
    (estimate.workgroupBytes < exact.workgroupBytes && exact.workgroupBytes <= pass.tactics.exchangeBytes);
  expect(shareOf(all, asPlanned)).toBeGreaterThan(0.95);
});

test("the estimate of writes and reads of workgroup memory is within a fifth, where one round moves a tile", () => {
  const close = ({ estimate: { sharedAccesses, warps, double }, exact }) =>
    isClose(sharedAccesses / warps / (double ? 2 : 1), exact.workgroupReads + exact.workgroupWrites);
  const inOneRound = all.filter(({ estimate }) => estimate.maskedAccesses === 0);
  expect(shareOf(inOneRound, close)).toBeGreaterThan(0.85);
});
