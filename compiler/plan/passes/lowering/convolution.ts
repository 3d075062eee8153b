/**
 * A convolution as the product of two spectra, or as a direct sum. Nothing else sees the spectra, so their bins stay in
 * any order that suits.
 */

import { convolutionLifts } from "../../../math/headroom.ts";
import { productOf } from "../../../math/number-theory.ts";
import { knownSize } from "../../../math/sizes.ts";
import type { ArrayNode, Convolve } from "../../../pipeline/graph/nodes.ts";
import { axisName } from "../../../recipe/shape.ts";
import { gathering, invert, surround, type Work, withSteps } from "../../algorithms/axis-algorithm.ts";
import { complexAlgorithms } from "../../algorithms/complex.ts";
import { type DigitAlgorithm, smoothAlgorithms, unsplit } from "../../algorithms/cooley-tukey.ts";
import { roughPart } from "../../algorithms/lengths.ts";
import { binsOf, realAlgorithms } from "../../algorithms/real.ts";
import type { TileBudget } from "../../budget.ts";
import { directSums } from "./direct-sum.ts";
import { type ConvolvedAxis, type Framing, framingsOf, pairedFramings } from "./framings.ts";
import { rescaling, scaling } from "./headroom.ts";
import { byPosition, type LoweredGraph, type LoweredNode, type Named } from "./lowered-graph.ts";
import { inMemoryOrder } from "./memory-order.ts";
import { joinAxisPasses, type PassPartition, partitionIntoPasses } from "./partition.ts";
import type { Choice, Site, Surroundings } from "./site.ts";

/** In copies: what the passes there and back save by being one. */
const SHARED_TURN = 0.7;

/** A hook is promised the bins of a real transform up to the middle one, so for it those must be put in order. */
function spectralAlgorithms(
  dim: string,
  { length, real }: Framing,
  hooked: boolean,
  isMiddle: boolean,
  budget: TileBudget,
): DigitAlgorithm[] {
  if (real) {
    const algorithms = realAlgorithms(dim, length, budget, hooked);
    return hooked ? algorithms.map((algorithm) => unsplit(algorithm, dim, binsOf(length))) : algorithms;
  }
  // A middle axis's last digit shares a tile with the next axis. As the slowest, it leaves that tile's lines one long run.
  const layout = isMiddle ? "firstFastest" : "firstSlowest";
  if (roughPart(length, budget) === 1) return smoothAlgorithms(dim, length, budget, layout);
  return complexAlgorithms(dim, length, budget).map((algorithm) => unsplit(algorithm, dim, length));
}

const nameOf = (transform: string, axis: ConvolvedAxis, { isBlocked, real }: Framing): string =>
  isBlocked ? `overlap-save ${transform}${axis.real && !real ? " in pairs" : ""}` : transform;

/** Over the work on the result alone. Padding that only the middle pass adds and drops costs the others nothing. */
function overheadOf({ algorithms, passes }: PassPartition<DigitAlgorithm>, framings: Framing[]): number {
  const staysInTile = (axis: number): boolean =>
    algorithms[axis].axisPasses.length === 1 && framings[axis].signal.every(({ inner }) => inner.length === 1);
  const late = (passes.at(-1) ?? []).flatMap(([axis]) => (staysInTile(axis) ? [framings[axis]] : []));
  const [all, inTile] = [framings, late].map((each) => productOf(each.map(({ overhead }) => overhead)));
  const trips = Math.max(1, 2 * passes.length - 1);
  return (all * (1 + (trips - 1) / inTile)) / trips;
}

/** The kernel's spectrum, with an axis of size 1 for each of the signal's blocks. */
function alignedWith(graph: LoweredGraph, { names }: Named, kernel: Named): LoweredNode {
  const order = names.map((name) => (kernel.names.includes(name) ? kernel.names.indexOf(name) : null));
  return graph.node({ kind: "permute", order }, kernel.node);
}

export function convolutionSite(node: ArrayNode, convolve: Convolve, around: Surroundings): Site {
  const { computation } = around;
  const { edge, hooked = false } = convolve;
  const [signal, kernel] = node.operands;
  const budget = { ...around.budget, shared: convolve.axes.length > 1 };
  const isReal = node.type === "real";
  const first = hooked && isReal ? convolve.axes.at(-1) : undefined;
  const axes = inMemoryOrder(computation, signal, convolve.axes, first).map(
    ({ axis, start, size, innermost }, place) => ({
      dim: axisName(axis),
      samples: signal.shape[axis],
      taps: kernel ? knownSize(kernel.shape[axis]) : 1,
      start,
      results: size,
      edge,
      real: isReal && place === 0,
      innermost,
    }),
  );
  // Sites with one key are lowered alike.
  const key = JSON.stringify([axes, hooked]);

  function lower(
    graph: LoweredGraph,
    operands: LoweredNode[],
    partition: PassPartition<DigitAlgorithm>,
    framings: Framing[],
  ) {
    const toSpectrum = (array: "signal" | "kernel" | "result"): Work[] =>
      joinAxisPasses(
        partition,
        partition.algorithms.map((algorithm, place) => surround(algorithm, framings[place][array].map(gathering), [])),
      );
    const points = productOf(framings.map(({ length }) => length));
    const taps = productOf(axes.map((axis) => axis.taps));
    // A `product` hook sees the true spectra.
    const lifts = convolutionLifts(computation.precision === "f32" && !hooked, points, taps);
    const spectrumOf = (place: number): Named => {
      const array = place === 0 ? "signal" : "kernel";
      const { samples, spectrum: inSpectrum } = lifts[array];
      // What is computed once can afford to keep subnormal values.
      const lift = rescaling(samples, around.isConstant(node.operands[place]));
      return graph.works(
        withSteps(toSpectrum(array), lift, rescaling(inSpectrum - samples)),
        byPosition(operands[place]),
        "complex",
      );
    };
    const spectrum = spectrumOf(0);
    const filter = (): LoweredNode => alignedWith(graph, spectrum, spectrumOf(1));
    const spectra = [spectrum.node];
    // A loop's convolutions with one constant kernel read one spectrum, and so can have the same shaders.
    if (kernel)
      spectra.push(around.isConstant(kernel) ? graph.shared([key, kernel.id, spectrum.names], filter) : filter());
    const coordinateOf = (dim: string) => {
      const digits = partition.algorithms[axes.findIndex((axis) => axis.dim === dim)]?.bins ?? [
        { name: dim, weight: 1 },
      ];
      return digits.map(({ name, weight }) => ({ axis: spectrum.names.indexOf(name), weight }));
    };
    const product = hooked
      ? graph.productHook({ kind: "productHook", at: byPosition(operands[0]).names.map(coordinateOf) }, spectra)
      : graph.node({ kind: "pointwise", name: "multiply" }, ...spectra);
    const finishing = [...scaling(1 / points), ...rescaling(-lifts.signal.spectrum - lifts.kernel.spectrum)];
    return graph.works(
      withSteps(invert(toSpectrum("result")), [], finishing),
      { node: product, names: spectrum.names },
      node.type,
    ).node;
  }

  function byTransforms(): Choice[] {
    const options = axes.map((axis) => framingsOf(axis, hooked, budget));
    const combinations = options[0].map((_, choice) => options.map((framings) => framings[choice]));
    const mayPair = isReal && !hooked && !budget.isForFormat1 && !budget.cpu;
    const paired = (mayPair ? combinations : []).flatMap((framings) =>
      pairedFramings(axes[0], framings[0], budget).map((framing) => framings.with(0, framing)),
    );
    const approachOf = (framings: Framing[]): string => framings.map(({ real, length }) => [real, length]).join();
    const distinct = new Map([...combinations, ...paired].map((framings) => [approachOf(framings), framings]));
    return [...distinct].flatMap(([approach, framings]) => {
      const offered = axes.map((axis, place) => ({
        algorithms: spectralAlgorithms(axis.dim, framings[place], hooked, place > 0 && place < axes.length - 1, budget),
        innermost: axis.innermost,
      }));
      return partitionIntoPasses(offered, budget).map(
        (partition): Choice => ({
          algorithms: partition.algorithms.map(({ name }, place) => nameOf(name, axes[place], framings[place])),
          estimate: (2 * partition.estimate - SHARED_TURN) * overheadOf(partition, framings),
          passCount: Math.max(1, 2 * partition.passes.length - 1),
          approach,
          canSharePasses: true,
          lower: (graph, operands) => lower(graph, operands, partition, framings),
        }),
      );
    });
  }

  let known: Choice[] | undefined;
  return {
    operands: node.operands,
    result: node,
    key,
    choices: () => (known ??= [...byTransforms(), ...(hooked ? [] : directSums(axes, budget))]),
  };
}
