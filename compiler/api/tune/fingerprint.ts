/**
 * Checks a tuned plan against the default one, on the same random data. `verify` would hold a page's thread for seconds
 * on one image, and cannot run hooks. A driver that gets a shader wrong does so in every tile, which a sample shows.
 */
import { idsOf, isPipeline } from "../../../runtime/binding/job.ts";
import type { PlanBase } from "../../../runtime/plan.ts";
import { resolve } from "../../descriptor/resolve.ts";
import { range } from "../../math/number-theory.ts";
import { sizeOf, type Tensor, zeros } from "../../reference/index.ts";
import { seededRandom } from "../../reference/random.ts";
import { noisyHarness, type TimeOptions } from "../time-plan.ts";
import { type ArrayLayout, type Snapshot, unpack } from "../verify/layout.ts";
import { measured } from "../verify/measure.ts";
import { BOUNDS, toleranceOf } from "../verify/plain/tolerance.ts";
import { hasState } from "../verify/ports.ts";
import { trialOf } from "../verify/sample.ts";
import { RUNS_WITH_STATE } from "../verify/trial.ts";

/** Of each output: so many elements at either end, where tiles are partly empty, and twice as many in between. */
const SAMPLED = 2 ** 11;
/** Results that have no stated relative error may differ by this many times the bound of a fused transform. */
const ALLOWANCE = 10;

/** For each output, some of its elements. */
export type Fingerprint = { layout: ArrayLayout; values: Tensor }[];

function sampleOf(layout: ArrayLayout, snapshot: Snapshot): Tensor {
  const { shape, strides } = layout;
  const size = sizeOf(shape);
  if (size <= 4 * SAMPLED) return unpack(layout, snapshot);
  const random = seededRandom(1);
  const anywhere = (): number => Math.floor(random() * size);
  const indices = range(SAMPLED).flatMap((index) => [index, size - 1 - index, anywhere(), anywhere()]);
  const packed = shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
  const values = zeros([indices.length]);
  for (const [place, index] of indices.entries()) {
    const offset = shape.reduce(
      (sum, length, axis) => sum + (Math.floor(index / packed[axis]) % length) * strides[axis],
      layout.offset,
    );
    const { re, im } = unpack({ ...layout, shape: [1], strides: [1], offset }, snapshot);
    [values.re[place], values.im[place]] = [re[0], im[0]];
  }
  return values;
}

/** Leaves the plan's own constants, state and scratch as they were. */
export async function fingerprintOf(plan: PlanBase, given: TimeOptions): Promise<Fingerprint> {
  const { program } = plan;
  const harness = await noisyHarness(plan, given, (await trialOf(program)).rangeOf);
  try {
    await harness.useOwnPlan();
    const run = await harness.runner();
    for (const _ of range(hasState(plan) ? RUNS_WITH_STATE : 1)) await run();
    const fingerprint: Fingerprint = [];
    for (const id of idsOf(program, "output")) {
      const layout = harness.layouts[id];
      fingerprint.push({ layout, values: sampleOf(layout, await harness.storages[id].read(layout)) });
    }
    return fingerprint;
  } finally {
    harness.destroy();
  }
}

/** Each of the two plans may err by the stated bound. */
function toleranceFor({ program, arithmetic }: PlanBase, { texture }: ArrayLayout): number {
  const stated = isPipeline(program) ? undefined : toleranceOf(resolve(program.descriptor), arithmetic);
  if (stated?.measure === "relative") return 2 * stated.tolerance;
  const floats = program.precision === "f64" ? "emulated" : program.precision;
  return ALLOWANCE * BOUNDS[texture?.format === "rgba16float" ? "halfTexture" : floats].fused;
}

/** Values that are rounded to steps may fall on either side of a tie. */
function excusingOneStep(actual: Tensor, expected: Tensor, { type, texture }: ArrayLayout): Tensor {
  const step = type ? 1 : texture?.format === "rgba8unorm" ? 1 / 255 : 0;
  const excuse = (part: "re" | "im") =>
    actual[part].map((value, at) => (Math.abs(value - expected[part][at]) < 1.5 * step ? expected[part][at] : value));
  return { ...actual, re: excuse("re"), im: excuse("im") };
}

/** Results that are all zero or NaN show nothing, and so do not agree. */
export function agree(plan: PlanBase, tuned: Fingerprint, standard: Fingerprint): boolean {
  const isTelling = standard.some(({ values }) => values.re.some((value) => value !== 0 && Number.isFinite(value)));
  return (
    isTelling &&
    standard.every(({ layout, values: expected }, place) => {
      const actual = excusingOneStep(tuned[place].values, expected, layout);
      return measured([{ actual, expected }], "relative").error <= toleranceFor(plan, layout);
    })
  );
}
