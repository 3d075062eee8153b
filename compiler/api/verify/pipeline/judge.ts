/** Compares a pipeline's sample with its graph, evaluated in doubles. */
import type { Precision } from "../../../../runtime/program.ts";
import { hasFullAccuracy } from "../../../descriptor/schema.ts";
import type { Computation, NamedArray } from "../../../pipeline/computation.ts";
import { entryGraphOf } from "../../../pipeline/entry-graph.ts";
import { type ArrayGraph, nodesOf } from "../../../pipeline/graph/nodes.ts";
import { resolvePipeline } from "../../../pipeline/resolve.ts";
import { evaluateGraph } from "../../../reference/graph/index.ts";
import { type Tensor, zeros } from "../../../reference/index.ts";
import { type Comparison, clamped, clampedToUnit, type Measure, measured, type Verdict } from "../measure.ts";
import { BOUNDS, UNORM_TOLERANCE } from "../plain/tolerance.ts";
import { beforeRounding } from "../quantization.ts";
import type { Sample, SampledEntry } from "../sample.ts";
import { sampleRange } from "../trial.ts";
import { allowingFor, type DisturbedComparison, mismatchesOf } from "./allowance.ts";
import { DISTURBANCES, functionOf, RoundingModel, type Watcher } from "./rounding.ts";

/** The relative L2 error of a well-conditioned program, in arithmetic of each precision. */
const PIPELINE_BOUNDS: Record<Precision, number> = { f16: 2e-6, f32: 2e-6, f64: 1e-13 };
/** One rounding is taken to err by this fraction of the bound, which in f32 is 2^-24. */
const ROUNDINGS_IN_BOUND = 32;

type OutputVerdict = Omit<Verdict, "passed" | "faults">;

/** The storage that an output's values are rounded to. Integer samples are rounded from that in turn. */
function storageOf({ texture, type }: NamedArray, precision: Precision): Precision {
  if (texture?.format === "rgba16float") return "f16";
  return type && precision === "f16" ? "f32" : precision;
}

function boundOf(
  array: NamedArray,
  precision: Precision,
  arithmeticBound: number,
): { measure: Measure; tolerance: number } {
  const format = array.texture?.format;
  if (array.integer) return { measure: "mismatches", tolerance: 0 };
  if (format === "rgba8unorm") return { measure: "absolute", tolerance: UNORM_TOLERANCE };
  if (format === "rgba16float") return { measure: "relative", tolerance: BOUNDS.halfTexture.fused };
  return {
    measure: "relative",
    tolerance: storageOf(array, precision) === "f16" ? BOUNDS.f16.fused : arithmeticBound,
  };
}

/** The outputs of each run in turn, by name, from a state of zeros. */
function replay({ arrays }: Computation, graph: ArrayGraph, { runs }: SampledEntry, sample: Sample, onResult: Watcher) {
  const named = (roles: string[], tensorOf: (id: string) => Tensor): Record<string, Tensor> =>
    Object.fromEntries(
      Object.entries(arrays).flatMap(([id, { role, name }]) => (roles.includes(role) ? [[name, tensorOf(id)]] : [])),
    );
  let state = named(["state"], (id) => zeros(arrays[id].shape as number[]));
  return runs.map((run) => {
    const inputs = { ...named(["input", "constant"], (id) => run[id]), ...state };
    const { outputs, nextState } = evaluateGraph(graph, inputs, { sizes: sample.free, onResult });
    state = nextState;
    return outputs;
  });
}

const excessOf = ({ error, tolerance }: OutputVerdict): number => error && error / tolerance;

export function judgePipeline(sample: Sample): Verdict {
  const computation = resolvePipeline(sample.descriptor);
  const { arrays, graphAsWritten: graph, precision } = computation;
  const isFull = hasFullAccuracy(computation) && !Object.values(arrays).some(({ pairs }) => pairs);
  const bound = isFull ? BOUNDS.native.fused : PIPELINE_BOUNDS[precision];
  const parts = sample.sampled.map((sampled) => {
    const part = sampled.entry === undefined ? graph : entryGraphOf(graph, sampled.entry).graph;
    const model = new RoundingModel(part, bound / ROUNDINGS_IN_BOUND);
    const replayWith = (watcher: Watcher) => replay(computation, part, sampled, sample, watcher);
    return { sampled, model, replayWith, exact: replayWith(model.record) };
  });
  // This takes several times as long as the reference, so it waits until some output is outside the usual bound.
  let disturbed: Record<string, Tensor>[][][] | undefined;
  const faults = [...sample.faults];

  function judgeOutput(id: string, array: NamedArray): OutputVerdict {
    const { name, type } = array;
    const usual = boundOf(array, precision, bound);
    const asStored = (outputs: Record<string, Tensor>): Tensor => {
      if (array.integer && type) return clamped(outputs[name], ...sampleRange(type));
      return usual.measure === "absolute" ? clampedToUnit(outputs[name]) : outputs[name];
    };
    const isRounded = type && !array.integer;
    const comparisons: Comparison[] = parts.flatMap(({ sampled: { entry, runs }, exact }) =>
      runs.map((run, index) => {
        const expected = asStored(exact[index]);
        return {
          entry,
          actual: isRounded ? beforeRounding(run[id], expected, type, usual.measure) : run[id],
          expected,
        };
      }),
    );
    if (!comparisons.some(({ expected }) => expected.re.some(Number.isFinite))) {
      faults.push(`Every value of \`${name}\` is NaN or infinite for these inputs, so nothing could be compared.`);
    }
    const isZero = comparisons.every(({ expected }) => !expected.re.some(Boolean) && !expected.im.some(Boolean));
    const hasNoScale = isZero && usual.measure === "relative";
    const { measure, tolerance } = hasNoScale ? { measure: "absolute" as const, tolerance: 0 } : usual;
    const verdict = { output: name, measure, compared: comparisons.length * comparisons[0].expected.re.length };
    const plainly = array.integer ? mismatchesOf(comparisons) : measured(comparisons, measure);
    if (plainly.error <= tolerance) return { ...verdict, ...plainly, tolerance };

    disturbed ??= parts.map(({ model, replayWith }) =>
      Array.from({ length: DISTURBANCES }, (_, turn) => replayWith(model.disturb(turn))),
    );
    const variants = disturbed.flatMap((turns) => turns[0].map((_, run) => turns.map((runs) => asStored(runs[run]))));
    const all = comparisons.map((each, index): DisturbedComparison => ({ ...each, variants: variants[index] }));
    if (array.integer) {
      const isPosition = nodesOf([graph.outputs[name]]).some((node) => functionOf(node) === "peak");
      return { ...verdict, ...mismatchesOf(all, isPosition), tolerance };
    }
    const allowed = allowingFor(all, measure, storageOf(array, precision));
    return { ...verdict, ...allowed, tolerance: Math.max(tolerance, allowed.tolerance) };
  }

  const verdicts = Object.entries(arrays).flatMap(([id, array]) =>
    array.role === "output" ? judgeOutput(id, array) : [],
  );
  const worst = verdicts.reduce((a, b) => (excessOf(b) <= excessOf(a) ? a : b));
  return { passed: worst.error <= worst.tolerance && faults.length === 0, ...worst, faults };
}
