/** Plans for hosts that zero workgroup memory from one invocation. */
import { afterEach, expect, test, vi } from "vitest";
import { plan, verify } from "../../compiler/api/index.ts";
import { compile, TARGETS } from "../../compiler/index.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { timeOf } from "../../compiler/plan/cost/time.ts";
import { modelOf } from "../../compiler/plan/devices/hosts.ts";
import { Planner } from "../../compiler/plan/planner.ts";
import { extensionsOf } from "../../compiler/program/extensions.ts";
import { zeroesSerially } from "../../runtime/extensions/zeroing.ts";
import { allExtensions, load } from "../../runtime/index.ts";
import { evaluate } from "../../runtime/size.ts";
import { expectRight } from "../support/check.ts";
import { testDevice } from "../support/device.ts";
import { ownDevice } from "../support/gpu.ts";
import { imitateSerialZeroing, inFewWorkgroups, withSerialZeroing } from "../support/serial-zeroing.ts";

const SAFARI = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/26.0";
const ROWS = { op: "fft", shape: [null, 64] } as const;
const loops = ({ dispatches }) => dispatches[0].code.includes("fft_one_tile");

afterEach(() => vi.unstubAllGlobals());

test.each([
  { op: "rfft", shape: [37, 60], axes: [1], inPlace: true },
  { op: "dct", shape: [50, 8, 8], axes: [1, 2] },
  { op: "fft", shape: [64, 512], axes: [0] },
  { op: "fft", shape: [70, 16], axes: [1], precision: "f64" },
  { op: "convolve", shape: [9, 64], axes: [1], mode: "stream", kernelShape: [1, 20] },
])("$op of $shape is right when two workgroups take all its tiles", async (descriptor) => {
  await expectRight(descriptor, { target: "portable", tuning: inFewWorkgroups(descriptor, "portable") });
});

test("a large job zeroes a fraction of the memory, and a small one keeps a workgroup for each tile", () => {
  const workgroups = (zeroing, entries) => {
    const { variants } = compile({ op: "fft", shape: [null, 8192] }, { target: "desktop", gpu: "nvidia", zeroing });
    return evaluate(variants[0].dispatches[0].workgroups, { entries });
  };
  expect(workgroups("serial", 4096)).toBeLessThan(workgroups("parallel", 4096) / 4);
  expect(workgroups("serial", 100)).toBe(workgroups("parallel", 100));
});

test.each([
  [[32768, 1024], 1.1],
  [[16, 1080, 1920], 2.3],
  [[2048, 16384], 2.6],
])("the model comes near the slowdown that an H100 had at %j", (shape, slowdown) => {
  const limits = { ...TARGETS.desktop, maxComputeWorkgroupStorageSize: 49152 };
  const [usual, serial] = [modelOf("nvidia"), modelOf("nvidia", "serial")];
  const descriptor = { op: "fft", shape, axes: [...shape.keys()].slice(1) };
  const [{ passes }] = new Planner(computationOf(descriptor), limits, { device: usual }).rank();
  const timeOn = (device) => passes.reduce((sum, { counts }) => sum + timeOf(counts, device), 0);
  // So long an idle wave rules out a loop.
  const withoutLoops = { ...serial, serialZeroing: { ...serial.serialZeroing, idleShare: 1e9 } };
  expect(Math.abs(timeOn(withoutLoops) / timeOn(usual) / slowdown - 1)).toBeLessThan(0.07);
});

test.each([
  [SAFARI, true],
  ["Mozilla/5.0 (iPhone; CPU iPhone OS 26_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) CriOS/140.0", true],
  ["Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:141.0) Gecko/20100101 Firefox/141.0", true],
  ["Mozilla/5.0 (X11; Linux x86_64; rv:141.0) Gecko/20100101 Firefox/141.0", false],
  ["Mozilla/5.0 (Macintosh) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36", false],
])("%s zeroes serially: %s", (userAgent, expected) => {
  vi.stubGlobal("navigator", { userAgent });
  expect(zeroesSerially()).toBe(expected);
});

test("plan and a program for either host follow the host at hand", async () => {
  const device = await testDevice("portable");
  const program = compile(ROWS, { target: "portable", gpu: "generic", zeroing: "either" });
  expect(extensionsOf(program)).toContain("zeroing");
  const looping = async () => {
    using planned = await plan(device, ROWS);
    using loaded = await load(device, program, allExtensions);
    return [loops(planned.variant), loops(loaded.variant)];
  };
  expect(await looping()).toEqual([false, false]);
  vi.stubGlobal("navigator", { userAgent: SAFARI });
  expect(await looping()).toEqual([true, true]);
});

test("the benchmark's imitation zeroes each array, and leaves the results right", async () => {
  using fft = await plan(imitateSerialZeroing(await ownDevice()), ROWS, { zeroing: "serial" });
  expect(withSerialZeroing(fft.variant.dispatches[0].code)).toMatch(/thread == 0u\) \{ for .* fft_exchange\[i\] = /);
  expect(await verify(fft)).toMatchObject({ passed: true });
});
