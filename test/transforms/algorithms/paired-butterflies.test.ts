/** A real transform's post-processing among its butterflies. The first item is a special case for each parity. */
import { expect, test } from "vitest";
import { TARGETS } from "../../../compiler/index.ts";
import { computationOf } from "../../../compiler/pipeline/index.ts";
import { Planner } from "../../../compiler/plan/planner.ts";
import { passesTiledLike } from "../../../compiler/plan/tiles/tiling.ts";
import { tuningOf } from "../../support/algorithm.ts";
import { expectRight } from "../../support/check.ts";

function paired(descriptor, radices, threadsPerLine) {
  const planner = new Planner(computationOf(descriptor), TARGETS.portable);
  const candidate = planner.candidatePlans.find(({ lowering }) => /packed/.test(lowering.algorithms[0]));
  const stages = radices.map((radix) => ({ radices: [radix], acrossLines: false }));
  const tiling = {
    stages,
    threadsPerLine,
    linesPerTile: 2,
    halveExchanges: false,
    holdChannels: false,
    pairButterflies: true,
  };
  const [tiled] = passesTiledLike(planner.untiled(candidate).passes[0], planner.machine, tiling);
  expect(JSON.stringify(tiled.pass)).toContain('"paired"');
  return tuningOf(descriptor, "portable", planner.recipe(candidate, [tiled]));
}

test.each([
  [8, 4, 4, "f32"],
  [8, 5, 2, "f32"],
  [9, 4, 5, "f32"],
  [9, 5, 3, "f32"],
  [2, 16, 1, "f32"],
  [12, 2, 8, "f32"],
  [6, 4, 3, "f64"],
])("%i butterflies of radix %i on %i invocations, in %s", async (count, radix, threads, precision) => {
  const length = 2 * count * radix;
  const forward = { op: "rfft", shape: [3, length], axes: [1], precision };
  const inverse = { op: "irfft", shape: [3, length / 2 + 1], axes: [1], s: [length], precision };
  await expectRight(forward, { target: "portable", tuning: paired(forward, [count, radix], threads) });
  await expectRight(inverse, { target: "portable", tuning: paired(inverse, [radix, count], threads) });
});
