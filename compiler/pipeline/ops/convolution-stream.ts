/**
 * Streaming convolution, by uniform partitions. The history holds the spectra of the latest blocks, newest first. Each is
 * multiplied by the spectrum of the two blocks of taps that delay it into the present block, and the products are summed.
 */
import type { Precision } from "../../../runtime/program.ts";
import { fastLengths } from "../../math/fast-lengths.ts";
import { convolutionLifts, type OperandLift } from "../../math/headroom.ts";
import { knownSize } from "../../math/sizes.ts";
import { concatenate } from "../arrays/assemble.ts";
import { resize } from "../arrays/axes.ts";
import { dropAxes, insertAxis } from "../arrays/permute.ts";
import { pointwise } from "../arrays/pointwise.ts";
import { reduce } from "../arrays/reduce.ts";
import { remap } from "../arrays/remap.ts";
import { transform } from "../arrays/transform.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import type { ArrayNode } from "../graph/nodes.ts";
import { historyOf, type Streamed } from "./history.ts";

export function streamedConvolution(
  builder: GraphBuilder,
  x: ArrayNode,
  kernel: ArrayNode,
  axis: number,
  precision: Precision,
): Streamed {
  const [block, taps] = [x, kernel].map(({ shape }) => knownSize(shape[axis]));
  const ages = Math.floor((taps + block - 2) / block) + 1;
  const [length] = fastLengths(2 * block, 1, 2);
  const lifts = convolutionLifts(precision === "f32", length, taps);
  const along = (each: number) => ({
    family: x.type === "complex" ? ("complex" as const) : ("real" as const),
    axes: [each],
    lengths: [length],
  });
  const spectrumOf = (y: ArrayNode, each: number, { samples, spectrum }: OperandLift): ArrayNode =>
    transform(builder, pointwise(builder, "multiply", y, 2 ** samples), {
      ...along(each),
      inverse: false,
      scale: 2 ** (spectrum - samples),
    });

  const digits = [
    { size: ages, weight: block },
    { size: 2 * block, weight: 1 },
  ];
  const partitions = spectrumOf(
    remap(builder, kernel, { axis, digits, offset: -block, edge: "zero" }),
    axis + 1,
    lifts.kernel,
  );
  const newest = insertAxis(builder, spectrumOf(x, axis, lifts.signal), axis);
  const history = historyOf(builder, newest, axis, ages - 1);
  const spectra = history ? concatenate(builder, [newest, history.earlier], axis) : newest;
  const total = dropAxes(builder, reduce(builder, "sum", pointwise(builder, "multiply", spectra, partitions), [axis]), [
    axis,
  ]);
  const scale = 2 ** -(lifts.signal.spectrum + lifts.kernel.spectrum) / length;
  const result = resize(
    builder,
    transform(builder, total, { ...along(axis), inverse: true, scale }),
    axis,
    block,
    -block,
  );
  return { result, history };
}
