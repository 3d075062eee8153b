/**
 * A convolution with a small kernel as a sum over sliding windows, in one pass with no workgroup memory. Each sample is
 * loaded once for each window that holds it, but only the first of those loads goes past the cache.
 */
import { productOf } from "../../../math/number-theory.ts";
import { ceilDivide } from "../../../math/sizes.ts";
import { affine, whole } from "../../../recipe/maps.ts";
import { scattering } from "../../algorithms/axis-algorithm.ts";
import type { TileBudget } from "../../budget.ts";
import { borderOf, type ConvolvedAxis } from "./framings.ts";
import { byPosition, type LoweredGraph, type LoweredNode, type Named } from "./lowered-graph.ts";
import type { Choice } from "./site.ts";

/** The sum is written out, so this bounds the code. An operation in emulated f64 is many instructions. */
const MOST_TAPS = { usual: 81, emulated: 16 };
/** The neighbouring results that one invocation may compute, to share the loads of their overlapping windows. */
const STRIP = 4;
/** For the short list: a sum with up to so many loads for each result runs at the speed of memory. */
const FREE_LOADS = 14;
/** What the rough estimate gives a convolution by transforms that runs at the speed of memory. */
const ONE_PASS_ESTIMATE = 1.5;
/** In the unit of `smoothEffort`, for a CPU. */
const TAP_EFFORT = 4;

const STRIP_NAME = "strip";
const tapName = ({ dim }: ConvolvedAxis): string => `${dim}_tap`;

const tapsOf = (axes: ConvolvedAxis[]): number => productOf(axes.map(({ taps }) => taps));

/** The distinct samples in the windows of a strip, which runs along the last of `axes`. */
const samplesOf = (axes: ConvolvedAxis[], strip: number): number =>
  tapsOf(axes.slice(0, -1)) * (axes[axes.length - 1].taps + strip - 1);

/** Replaces an axis by the results and their taps, or with a `strip` above 1 by strips, their results and taps. */
function slide(graph: LoweredGraph, { node, names }: Named, along: ConvolvedAxis, strip: number): Named {
  const { dim, results, taps, start } = along;
  const axis = names.indexOf(dim);
  const made = [
    { name: dim, size: ceilDivide(results, strip), weight: strip },
    ...(strip > 1 ? whole(STRIP_NAME, strip) : []),
    ...whole(tapName(along), taps, -1),
  ];
  const digits = made.map(({ size, weight }) => ({ size, weight }));
  return {
    node: graph.node({ kind: "remap", axis, digits, offset: start, ...borderOf(along) }, node),
    names: names.toSpliced(axis, 1, ...made.map(({ name }) => name)),
  };
}

function lower(
  graph: LoweredGraph,
  [signal, kernel]: LoweredNode[],
  axes: ConvolvedAxis[],
  strip: number,
): LoweredNode {
  const outermost = axes[axes.length - 1];
  const windows = axes.reduce((x, axis) => slide(graph, x, axis, axis === outermost ? strip : 1), byPosition(signal));
  const tapNames = axes.map(tapName).reverse();
  const names = windows.names.filter((name) => !tapNames.includes(name));
  const weights = byPosition(kernel).names.map((name) => {
    const axis = axes.find(({ dim }) => dim === name);
    return axis ? tapName(axis) : name;
  });
  /** With the result's axes, and then one for all the taps. */
  function withTapsLast(x: Named): LoweredNode {
    const order = [...names, ...tapNames].map((name) => (x.names.includes(name) ? x.names.indexOf(name) : null));
    const permuted = graph.node({ kind: "permute", order }, x.node);
    return graph.node({ kind: "merge", axis: names.length, count: tapNames.length }, permuted);
  }
  const factors = [windows, { node: kernel, names: weights }].map(withTapsLast);
  const terms = graph.node({ kind: "pointwise", name: "multiply" }, ...factors);
  const window = { samples: samplesOf(axes, strip), ...(strip > 1 && { stripAxis: names.indexOf(STRIP_NAME) }) };
  const sums = graph.fold({ kind: "fold", name: "sum", axis: names.length, window }, terms);
  if (strip === 1) return sums;

  const { results } = outermost;
  const held = byPosition(sums);
  const [across, along] = held.names.slice(names.indexOf(outermost.dim));
  const strips = [{ name: across, size: ceilDivide(results, strip), weight: strip }, ...whole(along, strip)];
  const store = [scattering(affine(across, results, strips))];
  return graph.works([{ load: [], body: [], store }], held, sums.type).node;
}

/** Along the innermost axis, strips would spread each access of a warp over several cache lines. */
function stripsFor(axes: ConvolvedAxis[], isEmulated: boolean): number[] {
  if (isEmulated || axes[axes.length - 1].innermost) return [1];
  return axes.length > 1 ? [STRIP] : [STRIP, 1];
}

/** None if the kernel is too large. `axes` run from the innermost in memory out. */
export function directSums(axes: ConvolvedAxis[], { isEmulated, cpu }: TileBudget): Choice[] {
  const taps = tapsOf(axes);
  if (taps > MOST_TAPS[isEmulated ? "emulated" : "usual"]) return [];
  return stripsFor(axes, isEmulated).map((strip) => ({
    algorithms: [strip > 1 ? `direct sum in strips of ${strip}` : "direct sum"],
    estimate:
      cpu?.passCost(TAP_EFFORT * taps, 0) ??
      ONE_PASS_ESTIMATE * Math.max(1, (samplesOf(axes, strip) + taps) / strip / FREE_LOADS),
    passCount: 1,
    // It competes with overlap-save, which is no better a neighbour, so it is not ranked lower for this.
    canSharePasses: true,
    lower: (graph, operands) => lower(graph, operands, axes, strip),
  }));
}
