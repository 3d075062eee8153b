/** Complex, real and trigonometric transforms over any axes. */
import { remember } from "../../../../runtime/cache.ts";
import { productOf } from "../../../math/number-theory.ts";
import type { ArrayNode, Transform } from "../../../pipeline/graph/nodes.ts";
import { imageOf } from "../../../recipe/maps.ts";
import { axisName } from "../../../recipe/shape.ts";
import type { UntiledStep } from "../../../recipe/steps.ts";
import {
  type AxisAlgorithm,
  conjugateWork,
  gathering,
  invert,
  reverse,
  surround,
  transposeSteps,
  type Work,
  withSteps,
} from "../../algorithms/axis-algorithm.ts";
import { complexAlgorithms } from "../../algorithms/complex.ts";
import { realAlgorithms } from "../../algorithms/real.ts";
import { trigonometricAlgorithms } from "../../algorithms/trigonometric.ts";
import type { TileBudget } from "../../budget.ts";
import { rescaling, scaling, transformLift } from "./headroom.ts";
import { byPosition } from "./lowered-graph.ts";
import { inMemoryOrder } from "./memory-order.ts";
import { type Epilogue, epilogueOf, prologueOf } from "./neighbours.ts";
import { canSharePasses, joinAxisPasses, type PassPartition, partitionIntoPasses } from "./partition.ts";
import type { Choice, Site, Surroundings } from "./site.ts";

/** The partitions for each key. An unrolled loop has many transforms with one key. */
export type PartitionCache = Map<string, PassPartition<AxisAlgorithm>[]>;

const isTrigonometric = ({ family }: Transform): boolean => family === "dct" || family === "dst";

function algorithmsFor(transform: Transform, axis: number, length: number, budget: TileBudget): AxisAlgorithm[] {
  const { family, axes, type = 2, orthogonal = false } = transform;
  const dim = axisName(axis);
  if (family === "dct" || family === "dst")
    return trigonometricAlgorithms(dim, length, { family, type, orthogonal }, budget);
  return (family === "real" && axis === axes.at(-1) ? realAlgorithms : complexAlgorithms)(dim, length, budget);
}

/**
 * In the spectrum of real data, DC and Nyquist are real. Computed, their imaginary parts may be -0 or rounding noise,
 * which would turn a phase of pi into -pi.
 */
function realBins({ axes, lengths }: Transform, { maps }: Epilogue): UntiledStep {
  const at = axes.map((axis, place) => {
    const bins = lengths[place] % 2 === 0 ? [0, lengths[place] / 2] : [0];
    const moved = (maps.get(axis) ?? []).reduceRight(
      (positions, map) => positions.flatMap((bin) => imageOf(map, bin)),
      bins,
    );
    return { dim: axisName(axis), positions: moved };
  });
  return { kind: "realBins", at };
}

export function transformSite(
  node: ArrayNode,
  transform: Transform,
  around: Surroundings,
  cache: PartitionCache,
): Site {
  const { computation } = around;
  const { family, inverse, lengths, scale } = transform;
  const budget = { ...around.budget, shared: lengths.length > 1 };
  const prologue = prologueOf(node, transform.axes, around);
  const epilogue = epilogueOf(node, transform.axes, around);

  const listed = transform.axes.map((axis, place) => ({ axis, length: lengths[place] }));
  const axes = inMemoryOrder(computation, prologue.operand, listed, family === "real" ? listed.at(-1) : undefined);
  // An FFT is symmetric, so it is planned forwards and its steps are reversed. A DCT can only reorder its axes.
  const reversed = around.runsBackwards(node) && !isTrigonometric(transform);
  if (around.runsBackwards(node) && !reversed) axes.reverse();
  const key = JSON.stringify([family, transform.type, transform.orthogonal, axes]);

  function worksOf(partition: PassPartition<AxisAlgorithm>): Work[] {
    const [near, far] = reversed ? [epilogue, prologue] : [prologue, epilogue];
    const surrounded = partition.algorithms.map((algorithm, place) => {
      const [before, after] = [near, far].map(({ maps }) => (maps.get(axes[place].axis) ?? []).map(gathering));
      return surround(algorithm, before, transposeSteps(after));
    });
    const forward = joinAxisPasses(partition, surrounded);
    if (reversed) return inverse ? invert(forward) : reverse(forward);
    return inverse ? forward.map(conjugateWork) : forward;
  }

  const terms = productOf(lengths.map((length) => (isTrigonometric(transform) ? 2 * length : length)));
  const hasRealBins = node.type === "complex" && prologue.operand.type === "real" && around.showsSigns(epilogue.result);
  const choiceOf = (partition: PassPartition<AxisAlgorithm>): Choice => ({
    algorithms: partition.algorithms.map(({ name }) => name),
    estimate: partition.estimate,
    passCount: partition.passes.length,
    approach: partition.algorithms.map(({ approach }) => approach).join(),
    canSharePasses: canSharePasses(partition),
    lower(graph, [operand]) {
      const works = worksOf(partition);
      const lift = transformLift(computation.precision, works, terms, scale);
      const finishing = [
        ...scaling(scale * epilogue.factor),
        ...epilogue.steps,
        ...rescaling(-lift),
        ...(hasRealBins ? [realBins(transform, epilogue)] : []),
      ];
      return graph.works(
        withSteps(works, [...rescaling(lift), ...prologue.steps], finishing),
        byPosition(operand),
        node.type,
      ).node;
    },
  });

  const partitions = (): PassPartition<AxisAlgorithm>[] =>
    partitionIntoPasses(
      axes.map(({ axis, length, innermost }) => ({
        algorithms: algorithmsFor(transform, axis, length, budget),
        innermost,
      })),
      budget,
    );
  return {
    operands: [prologue.operand],
    result: epilogue.result,
    key,
    choices: () => remember(cache, Number.POSITIVE_INFINITY, key, partitions).map(choiceOf),
  };
}
