/**
 * A fast path for a chain's first loads, whose addresses are cheapest as a base plus a constant. A frame that may cross
 * an end of the signal hides that. So does an offset from `bind`, for integer samples that must be found in their words.
 * The loads are therefore written twice, and nearly every invocation takes the branch that assumes neither.
 */
import { type Fork, type Real, real, scale } from "../../ir/graph.ts";
import { sizeForCost } from "../../math/sizes.ts";
import { fieldsReadBy } from "../../recipe/chains.ts";
import { type Chain, stepsIn } from "../../recipe/pass.ts";
import { turnsIn } from "../../recipe/shape.ts";
import { type Dim, type IndexMap, isField, isReduction, type Memory, type Step } from "../../recipe/steps.ts";
import { packedTypeOf, traceStrides } from "../../recipe/strides.ts";
import { Assumptions } from "../assumptions.ts";
import type { KernelBuilder, View } from "../builder.ts";

/** In a signal of fewer frames' lengths, too many warps would take both branches. */
const LEAST_FRAME_LENGTHS = 16;

/** Whether a gather cuts a long axis into frames or blocks, one for each line. */
function cutsLongAxis(map: IndexMap, lineDims: readonly Dim[]): boolean {
  if (map.kind !== "affine") return false;
  const inTile = map.inner.filter(({ name }) => !lineDims.some((dim) => dim.name === name));
  const frameLength = inTile.reduce((total, { size, weight }) => total + (sizeForCost(size) - 1) * Math.abs(weight), 1);
  const isFraming = inTile.length > 0 && inTile.length < map.inner.length;
  return isFraming && sizeForCost(map.outer.size) >= LEAST_FRAME_LENGTHS * frameLength;
}

function readsAdjacentPairs(source: Memory, steps: Step[]): boolean {
  if (!packedTypeOf(source) || source.complex) return false;
  return steps.some((step, place) => {
    if (step.kind !== "gather" || step.map.kind !== "pair" || step.map.second.weight !== 2) return false;
    return traceStrides(source, steps.slice(0, place), "gather").strides[step.map.outer.name] === 1;
  });
}

function assumptionsFor({ pass, settings }: KernelBuilder, { source, steps }: Chain): Assumptions | undefined {
  // In f64 each value that is loaded counts toward its line's exponent, which is found outside the branch.
  if (isField(source) || source.integer || settings.double) return undefined;
  // In a loop, the branch costs floats more than it saves. A CPU's printer makes such a branch by itself.
  if ((turnsIn(stepsIn(pass)) || settings.device.processor) && !packedTypeOf(source)) return undefined;
  const firstStage = steps.findIndex(({ kind }) => kind === "stage");
  const loading = steps.slice(0, firstStage);
  if (loading.some(isReduction) || fieldsReadBy({ source, steps: loading }).length > 0) return undefined;
  const framings = loading.flatMap((step) =>
    step.kind === "gather" && cutsLongAxis(step.map, pass.lineDims) ? [step.map] : [],
  );
  const isPaired = !settings.device.processor && readsAdjacentPairs(source, loading);
  return isPaired || framings.length > 0
    ? new Assumptions(framings, isPaired ? { buffer: source.buffer, count: 2 } : undefined)
    : undefined;
}

/** `view` is what the chain's first stage reads. */
export function withFastLoads(builder: KernelBuilder, chain: Chain, view: View): View {
  const { graph, code, prefetched } = builder;
  const assumptions = assumptionsFor(builder, chain);
  if (!assumptions) return view;
  const fork: Fork = { when: () => assumptions.condition, results: [] };
  const joined = (fast: Real, general: Real): Real => {
    if (fast.node === general.node && fast.factor === general.factor) return general;
    // A common factor stays outside, where the butterflies can fold it into their own.
    const factor = fast.factor === general.factor ? fast.factor : 1;
    const [yes, no] = [fast, general].map((part) => graph.node({ ...part, factor: part.factor / factor }));
    return scale(real(graph.join(fork, code.freshName("sample"), yes, no)), factor);
  };
  return (at) => {
    const outside = prefetched.length;
    const fast = builder.assuming(assumptions, () => view(at));
    const general = view(at);
    // Each branch issues its own loads.
    prefetched.length = outside;
    return { re: joined(fast.re, general.re), im: joined(fast.im, general.im) };
  };
}
