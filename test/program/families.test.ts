import { expect, test } from "vitest";
import { plan } from "../../compiler/api/plan.ts";
import { GPU_NAMES, gpuOf } from "../../compiler/descriptor/gpu.ts";
import { compile, compileFunction, explain, TARGETS } from "../../compiler/index.ts";
import { pressureOf } from "../../compiler/ir/pressure.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { DEVICE_MODELS } from "../../compiler/plan/devices/index.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { fittingPlan } from "../../compiler/program/fitting.ts";
import { supportOf } from "../../compiler/program/support.ts";
import { entryOf } from "../../compiler/program/tuning/entry.ts";
import { withEntry } from "../../compiler/program/tuning/tuning.ts";
import { load } from "../../runtime/load.ts";
import { expectRight } from "../support/check.ts";
import { ownDevice } from "../support/gpu.ts";

const ROWS = { op: "fft", shape: [null, 4096] } as const;
const target = "portable";

const shadersOf = ({ dispatches }) => dispatches.map(({ code }) => code);
const plannedFor = (gpu, more = {}) => shadersOf(compile(ROWS, { target, gpu, ...more }).variants[0]);
const vendorsIn = ({ variants }) => variants.map(({ vendors }) => vendors?.[0]);

async function deviceBy(vendor: string): Promise<GPUDevice> {
  return Object.defineProperty(await ownDevice(), "adapterInfo", { value: { vendor } });
}

test.each([
  ["nvidia", "nvidia"],
  ["samsung", "amd"],
  ["apple", "apple"],
  ["qualcomm", "adreno"],
  ["arm", "mali"],
  ["img-tec", "generic"],
  ["", "generic"],
])('the vendor "%s" belongs to %s', (vendor, gpu) => {
  expect(gpuOf({ adapterInfo: { vendor } })).toBe(gpu);
});

test("plan follows the adapter, unless it is told a family", async () => {
  const device = await deviceBy("arm");
  using own = await plan(device, ROWS);
  using told = await plan(device, ROWS, { gpu: "nvidia" });
  expect(shadersOf(own.variant)).toEqual(plannedFor("mali"));
  expect(shadersOf(told.variant)).toEqual(plannedFor("nvidia"));
  expect(plannedFor("mali")).not.toEqual(plannedFor("nvidia"));
});

test.each([
  ["nvidia", undefined, "nvidia"],
  ["arm", undefined, "generic"],
  ["arm", ["mali", "nvidia"], "mali"],
  ["", ["mali", "nvidia"], "generic"],
  ["apple", "mali", "mali"],
])('the vendor "%s" takes from a program for %j the plan of %s', async (vendor, gpu, expected) => {
  using fft = await load(await deviceBy(vendor), compile(ROWS, { target, gpu }));
  expect(shadersOf(fft.variant)).toEqual(plannedFor(expected));
});

test("a plan of NVIDIA's that fits everywhere is stored once", () => {
  const light = { op: "fft", shape: [null, 64] } as const;
  expect(compile(light)).toEqual(compile(light, { gpu: "nvidia" }));
  expect(vendorsIn(compile(ROWS, { target }))).toEqual(["nvidia", undefined]);
});

test("a tuning serves its own family, and any that is planned for alone", () => {
  const tunedOn = (gpu, tuning?) => {
    const planner = new Planner(computationOf(ROWS), TARGETS[target], { device: DEVICE_MODELS[gpu] });
    const [{ candidate }] = planner.rank();
    const recipe = planner.recipe(candidate, [planner.alternatives(candidate, 9)[0].at(-1)]);
    return withEntry(tuning, entryOf({ descriptor: ROWS, limits: TARGETS[target] }, recipe));
  };
  const tuning = tunedOn("apple");
  const tuned = plannedFor("apple", { tuning });
  expect(tuned).not.toEqual(plannedFor("apple"));
  const { variants } = compile(ROWS, { target, tuning });
  expect(vendorsIn({ variants })).toEqual(["nvidia", "apple", undefined]);
  expect(variants.map(shadersOf)).toEqual([plannedFor("nvidia"), tuned, plannedFor("generic")]);
  expect(plannedFor("mali", { tuning })).toEqual(tuned);

  const both = tunedOn("mali", tuning);
  expect(tunedOn("apple", both).entries.map(({ gpu }) => gpu)).toEqual(["apple", "mali"]);
  expect(plannedFor("mali", { tuning: both })).toEqual(plannedFor("mali", { tuning: tunedOn("mali") }));
});

test("an unknown family is refused", () => {
  expect(() => compile(ROWS, { gpu: ["apple", "m1"] })).toThrow(/`gpu` is "m1".*nvidia, amd, apple/);
  expect(() => compile(ROWS, { gpu: [] })).toThrow(/`gpu` is an empty list/);
  expect(() => explain(ROWS, { gpu: "constructor" })).toThrow(/`gpu` is "constructor"/);
  expect(() => compileFunction({ op: "fft", shape: [8] }, { name: "f", gpu: null })).toThrow(/`gpu` is "null"/);
});

test("a plan whose kernel outgrows its estimate is replaced by one that fits", () => {
  const computation = computationOf({ op: "fft", shape: [null, 509] });
  const { mali } = DEVICE_MODELS;
  const blind = Object.fromEntries(Object.keys(mali.registers.estimate.f32).map((term) => [term, 0]));
  const f32 = { ...blind, word: 0.5, spillsAbove: 1 };
  const registers = { ...mali.registers, most: 48, estimate: { ...mali.registers.estimate, f32 } };
  const device = { ...mali, registers };
  const { recipe, kernels } = fittingPlan(computation, TARGETS.desktop, device, supportOf(computation));
  expect(recipe).not.toEqual(new Planner(computation, TARGETS.desktop, { device }).best());
  for (const { generated } of kernels.main)
    expect(pressureOf(generated.kernel.main, 1) * registers.margin.f32).toBeLessThanOrEqual(48);
});

test.each(GPU_NAMES.filter((gpu) => gpu !== "nvidia"))("the plan for %s of a prime is right", async (gpu) => {
  await expectRight({ op: "fft", shape: [5, 61], axes: [1] }, { gpu });
});
