import { writeFileSync } from "node:fs";
import { mean } from "d3-array";
import { expect, test } from "vitest";
import { keyOf, passesToTime } from "../../../compiler/api/tune/calibration.ts";
import { TARGETS } from "../../../compiler/index.ts";
import { timeOf } from "../../../compiler/plan/cost/time.ts";
import { modelOf } from "../../../compiler/plan/devices/hosts.ts";
import { seededRandom } from "../../../compiler/reference/random.ts";
import { workIn } from "../../tools/harness.ts";
import { FAR, fitWeights, withWeights } from "./minimize.ts";
import { jobsOfReports } from "./reports.ts";
import { timedJobs } from "./samples.ts";

const HOST = { format: 1, gpu: "apple", zeroing: "serial", results: [] } as const;

test("a fit to a report comes nearer to a slower GPU that has other weights", () => {
  const model = modelOf(HOST.gpu, HOST.zeroing);
  const labels = [97, 240].flatMap((length) => {
    const descriptor = { op: "fft", shape: [2 ** 15, length], axes: [1] };
    const passes = passesToTime({ name: "", descriptor, limits: TARGETS.portable }, model, new Set(), seededRandom(1));
    return Array.from({ length: 12 }, () => passes.next().value.label);
  });
  const { weights } = model;
  const truth = { ...model, weights: { ...weights, arithmetic: 4 * weights.arithmetic, access: 4 * weights.access } };
  const untimed = labels.map((label) => ({ ...label, microseconds: 1, run: 1 }));
  const samples = timedJobs(untimed, model).flatMap(({ plans }) => plans.flat(2));
  const timings = labels.map((label) => ({
    ...label,
    microseconds: 4 * timeOf(samples.find(({ key }) => key === keyOf(label)).counts, truth),
  }));
  const speed = (model.memory.bytesPerClock * model.multiprocessors * model.clocksPerMicrosecond) / 1000;
  const results = [{ copies: 2, gigabytesPerSecond: speed / 4 / 2 }, { failure: "Wrong" }];
  workIn({ "report.json": JSON.stringify({ ...HOST, results, timings }) });

  const { gpu, jobs } = jobsOfReports(["report.json"]);
  expect(gpu).toBe("apple");
  const errorWith = (tried) =>
    mean(jobs, (job) =>
      mean(job.plans.flat(2), (each) =>
        Math.abs(Math.log(timeOf(each.counts, withWeights(job, tried)) / each.microseconds)),
      ),
    );
  const fitted = fitWeights(jobs, weights, FAR);
  expect(errorWith(fitted)).toBeLessThan(0.5 * errorWith(weights));
});

test("reports that are damaged, empty or of two families are refused", () => {
  workIn({ "a.json": JSON.stringify({ ...HOST, timings: [] }), "c.json": '{"format":1,"gpu":"other"}' });
  writeFileSync("b.json", JSON.stringify({ ...HOST, gpu: "mali", timings: [] }));
  expect(() => jobsOfReports(["c.json"])).toThrow(/c.json is no report.*gpu/);
  expect(() => jobsOfReports(["a.json"])).toThrow(/time no pass/);
  expect(() => jobsOfReports(["a.json", "b.json"])).toThrow(/one family at a time/);
});
