/**
 * A convolution with a small kernel as a sum over sliding windows, in one pass. Each sample is read once for each
 * window that holds it: through the cache, or from a block in workgroup memory, which is faster for a wide kernel.
 */

import { roundUp } from "../../../../runtime/device/gpu.ts";
import { productOf } from "../../../math/number-theory.ts";
import { ceilDivide, sizeForCost } from "../../../math/sizes.ts";
import { affine, slice, whole } from "../../../recipe/maps.ts";
import type { IndexMap, SlidingWindow } from "../../../recipe/steps.ts";
import { gathering, transposeSteps } from "../../algorithms/axis-algorithm.ts";
import type { TileBudget } from "../../budget.ts";
import { borderOf, type ConvolvedAxis, overlapSave } from "./framings.ts";
import { byPosition, type LoweredGraph, type LoweredNode, type Named } from "./lowered-graph.ts";
import type { Choice } from "./site.ts";

/** The sum is written out, so this bounds the code. An operation in emulated f64 is many instructions. */
const MOST_TAPS = { usual: 81, emulated: 16 };
/** The neighbouring results that one invocation may compute, to share the loads of their overlapping windows. */
const STRIP = 4;
/** The results of one block, whose columns and halo fill four warps. A narrower kernel does as well through the cache. */
const BLOCK = { columns: 120, alignment: 8, rows: 8, leastTaps: 4 };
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

/** Each result, from `windows` that have an axis for the taps of each of `axes`. */
function weightedSum(
  graph: LoweredGraph,
  windows: Named,
  kernel: LoweredNode,
  axes: ConvolvedAxis[],
  { strip, ...window }: SlidingWindow,
): Named {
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
  const inStrips = { ...window, ...(strip && { stripAxis: names.indexOf(strip) }) };
  return { node: graph.fold({ kind: "fold", name: "sum", axis: names.length, window: inStrips }, terms), names };
}

const stored = (graph: LoweredGraph, sums: Named, maps: IndexMap[]): LoweredNode =>
  graph.works([{ load: [], body: [], store: transposeSteps(maps.map(gathering)) }], sums, sums.node.type).node;

function fromMemory(
  graph: LoweredGraph,
  [signal, kernel]: LoweredNode[],
  axes: ConvolvedAxis[],
  strip: number,
): LoweredNode {
  const outermost = axes[axes.length - 1];
  const windows = axes.reduce((x, axis) => slide(graph, x, axis, axis === outermost ? strip : 1), byPosition(signal));
  const samples = samplesOf(axes, strip);
  const sums = weightedSum(graph, windows, kernel, axes, { samples, ...(strip > 1 && { strip: STRIP_NAME }) });
  if (strip === 1) return sums.node;

  const { results } = outermost;
  const held = byPosition(sums.node);
  const [across, along] = held.names.slice(sums.names.indexOf(outermost.dim));
  const strips = [{ name: across, size: ceilDivide(results, strip), weight: strip }, ...whole(along, strip)];
  return stored(graph, held, [affine(across, results, strips)]);
}

const suitsBlocks = (axes: ConvolvedAxis[]): boolean =>
  axes.length === 2 && axes[0].taps >= BLOCK.leastTaps && sizeForCost(axes[1].results) >= BLOCK.rows;

/** An even number, so that two columns can share an invocation. Each block's results start a sector. */
function blockWidth({ results }: ConvolvedAxis, halo: number): number {
  const columns = sizeForCost(results);
  const blocks =
    typeof results === "number" && columns + halo <= 2 * BLOCK.columns ? 1 : Math.ceil(columns / BLOCK.columns);
  return halo + roundUp(Math.ceil(columns / blocks), BLOCK.alignment);
}

/** Each invocation loads one column of a block, and reads its neighbours' columns from workgroup memory. */
function fromBlocks(graph: LoweredGraph, [signal, kernel]: LoweredNode[], axes: ConvolvedAxis[]): LoweredNode {
  const [across, down] = axes;
  const halo = roundUp(across.taps - 1, 2);
  const { rows } = BLOCK;
  const [width, height] = [blockWidth(across, halo), rows + down.taps - 1];
  const [columnBlocks, rowBlocks] = [overlapSave({ ...across, taps: halo + 1 }, width), overlapSave(down, height)];
  const load = [...columnBlocks.signal, ...rowBlocks.signal].map(gathering);
  const blocks = graph.works([{ load, body: [], store: [] }], byPosition(signal), signal.type);
  const inBlock: ConvolvedAxis[] = [
    // The invocations of the halo compute junk, which is not stored.
    { ...across, samples: width, start: halo, results: width, edge: "edge" },
    { ...down, samples: height, start: down.taps - 1, results: rows, edge: "zero" },
  ];
  const windows = inBlock.reduce((x, axis) => slide(graph, x, axis, 1), blocks);
  const window = { samples: samplesOf(axes, rows), strip: down.dim, inTile: true };
  const sums = weightedSum(graph, windows, kernel, axes, window);
  const kept = slice(across.dim, columnBlocks.hop, width);
  return stored(graph, sums, [columnBlocks.result[0], ...kept, rowBlocks.result[0]]);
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
  const choiceOf = (name: string, loads: number, lower: Choice["lower"]): Choice => ({
    algorithms: [name],
    estimate: cpu?.passCost(TAP_EFFORT * taps, 0) ?? ONE_PASS_ESTIMATE * Math.max(1, loads / FREE_LOADS),
    passCount: 1,
    // It competes with overlap-save, which is no better a neighbour, so it is not ranked lower for this.
    canSharePasses: true,
    lower,
  });
  const choices = stripsFor(axes, isEmulated).map((strip) =>
    choiceOf(
      strip > 1 ? `direct sum in strips of ${strip}` : "direct sum",
      (samplesOf(axes, strip) + taps) / strip,
      (graph, operands) => fromMemory(graph, operands, axes, strip),
    ),
  );
  if (cpu || isEmulated || !suitsBlocks(axes)) return choices;
  const inBlocks = choiceOf("direct sum in blocks", taps / BLOCK.rows, (graph, operands) =>
    fromBlocks(graph, operands, axes),
  );
  return [...choices, { ...inBlocks, approach: "blocks" }];
}
