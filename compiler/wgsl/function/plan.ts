/** Says whether a transform can be a function, and picks the planner's pass that suits the caller's registers best. */
import { LimitError } from "../../../runtime/errors.ts";
import type { Limits } from "../../../runtime/program.ts";
import type { Problem } from "../../descriptor/problem.ts";
import { refuse, refuseSize, showList } from "../../descriptor/refuse.ts";
import { productOf } from "../../math/number-theory.ts";
import { computationOf } from "../../pipeline/index.ts";
import { mostThreads, realWordsOf } from "../../plan/machine.ts";
import { Planner } from "../../plan/planner.ts";
import type { DeviceModel } from "../../recipe/device-model.ts";
import { type Pass, stagesIn, stepsIn } from "../../recipe/pass.ts";
import { ENTRY, LINE, type Step } from "../../recipe/steps.ts";
import { type FunctionBody, type Level, writeBody } from "./body.ts";

/** An invocation's two arrays must stay well within the 8 KiB that WGSL promises a function. */
const INVOCATION_ELEMENTS = { f32: 256, f64: 128 };
const PLANS_TRIED = 3;
const PASSES_TRIED = 6;
const LAYOUT_FIELDS = ["type", "strides", "offset", "planar", "pairs", "texture", "generated", "filterbank"];

/** The transforms in one call, and the shape of each. */
export function batchOf({ task, input, descriptor, precision, inPlace, hooks }: Problem): [number, number[]] {
  const instead = "Leave it out, or generate a module instead.";
  if (task.kind === "convolution" || task.kind === "shortTime")
    refuse("op", `is "${descriptor.op}", but a function is one FFT, DCT or DST. Generate a module instead.`);
  if (precision === "f16") refuse("precision", 'is "f16", a storage format, but a function stores nothing. Use "f32".');
  if (inPlace) refuse("inPlace", `means nothing to a function, which returns its result. ${instead}`);
  for (const hook of Object.keys(hooks)) refuse(hook, `has no place in a function: call it in your shader. ${instead}`);
  for (const side of ["input", "output"] as const)
    for (const [field, value] of Object.entries(descriptor[side] ?? {}))
      if (value && LAYOUT_FIELDS.includes(field))
        refuse(`${side}.${field}`, `needs a buffer, and a function has only its caller's values. ${instead}`);

  const first = Math.min(...task.axes.map(({ axis }) => axis));
  if (input.shape.some((size, axis) => axis > first && size !== 1 && !task.axes.some((each) => each.axis === axis)))
    refuse("axes", "must be the last axes of a function's shape. Put the batch first.");
  const sizes = input.shape.map((size) => (typeof size === "number" ? size : 1));
  return [productOf(sizes.slice(0, first)), sizes.slice(first)];
}

/** Whether a step only redistributes values to coalesce accesses to buffers, which a function does not have. */
const isStaging = (step: Step, place: number, steps: Step[]): boolean =>
  step.kind === "stage" &&
  step.operations.length === 0 &&
  steps.slice(0, place).findLast(({ kind }) => kind === "stage" || kind === "gather")?.kind !== "gather";

/** Keeps each transform with its own invocations, as the caller's data order does. */
function fitted(pass: Pass, lines: number, threadsPerLine: number): Pass {
  const steps = stepsIn(pass)
    .filter((...entry) => !isStaging(...entry))
    .map(
      (step): Step =>
        step.kind === "stage"
          ? { ...step, lanes: [...step.lanes.filter((name) => name !== LINE), LINE], crossesLines: false }
          : step,
    );
  const lineDims = pass.lineDims.map((dim) => (dim.name === ENTRY ? { ...dim, size: lines } : dim));
  return {
    ...pass,
    chains: [{ ...pass.chains[0], steps }],
    lineDims,
    linesPerTile: lines,
    threadsPerLine,
    tactics: {
      ...pass.tactics,
      alignToRows: false,
      interleaveEntries: false,
      halveExchanges: false,
      reloadTwiddles: false,
      preloadTables: false,
      exchangeBytes: Number.POSITIVE_INFINITY,
    },
  };
}

/** The passes that do a whole transform, best first, as if on a large batch. */
function candidatesOf(
  { descriptor, task, input }: Problem,
  shape: number[],
  limits: Limits,
  device: DeviceModel,
): Pass[] {
  const dropped = input.shape.length - shape.length;
  const axes = "axes" in task ? task.axes.map(({ axis }) => axis - dropped + 1) : [];
  const planner = new Planner(computationOf({ ...descriptor, shape: [null, ...shape], axes }), limits, { device });
  return planner.candidatePlans
    .filter((candidate) => planner.untiled(candidate).passes.length === 1)
    .slice(0, PLANS_TRIED)
    .flatMap((candidate) => planner.alternatives(candidate, Number.POSITIVE_INFINITY)[0])
    .sort((a, b) => a.microseconds - b.microseconds)
    .map(({ pass }) => pass)
    .filter(({ lineDims }) => lineDims.every(({ name, size }) => name === ENTRY || size === 1));
}

const accessesOf = ({ counts, pass }: FunctionBody): number =>
  (counts.workgroupReads + counts.workgroupWrites) * pass.threadsPerLine;

export function planFunction(problem: Problem, level: Level, limits: Limits, device: DeviceModel): FunctionBody {
  const double = problem.precision === "f64";
  const [lines, shape] = batchOf(problem);
  if (level === "invocation") {
    const most = INVOCATION_ELEMENTS[double ? "f64" : "f32"];
    const elements = Math.max(productOf(shape), productOf(problem.output.shape.slice(-shape.length) as number[]));
    if (lines > 1) refuse("shape", `has a batch of ${lines}, and one call does one transform. Leave the batch out.`);
    if (elements > most)
      refuseSize("shape", `needs ${elements} elements, and an invocation holds ${most}. Use the workgroup level.`);
  }

  const distinct = new Map<string, Pass>();
  for (const candidate of candidatesOf(problem, shape, limits, device)) {
    const pass = fitted(candidate, lines, level === "invocation" ? 1 : candidate.threadsPerLine);
    const stages = stagesIn(pass).flatMap(({ operations }) => operations);
    const key = JSON.stringify([pass.threadsPerLine, stages]);
    if (lines * pass.threadsPerLine <= mostThreads(limits) && !distinct.has(key)) distinct.set(key, pass);
  }

  // Half is left for the caller, or for a second function.
  const half = { ...limits, maxComputeWorkgroupStorageSize: limits.maxComputeWorkgroupStorageSize / 2 };
  const bodies: FunctionBody[] = [];
  let refusal = new LimitError(
    `${lines > 1 ? `${lines} transforms of ` : "A transform of "}${showList(shape)} cannot be held by one workgroup of this target's ${mostThreads(limits)} invocations. Use a smaller shape or a larger target, or generate a module instead.`,
  );
  for (const pass of [...distinct.values()].slice(0, level === "invocation" ? 1 : PASSES_TRIED)) {
    try {
      bodies.push(writeBody(pass, level, { device, limits: half, double, realWords: realWordsOf(problem, device) }));
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      refusal = error;
    }
  }
  if (bodies.length === 0) throw refusal;
  // The planner does not see the exchanges that a pass needs to meet the caller's order.
  return bodies.reduce((best, body) => (accessesOf(body) < 0.9 * accessesOf(best) ? body : best));
}
