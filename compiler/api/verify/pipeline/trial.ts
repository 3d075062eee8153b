/** How a pipeline is checked. */

import type { FreeSizes } from "../../../../runtime/plan.ts";
import { evaluate } from "../../../../runtime/size.ts";
import { volume } from "../../../math/sizes.ts";
import { entryGraphOf } from "../../../pipeline/entry-graph.ts";
import { type ArrayGraph, nodesOf, rootsOf } from "../../../pipeline/graph/nodes.ts";
import { convolvesAlong } from "../../../pipeline/null-axes.ts";
import type { ResolvedPipeline } from "../../../pipeline/resolve.ts";
import { sizeOf } from "../../../reference/index.ts";
import {
  ENOUGH_VALUES,
  type Range,
  RUNS_WITH_STATE,
  sampleRange,
  spreadOver,
  type Trial,
  USUAL_BATCH,
  usualConvolvedSizes,
  WHOLE,
} from "../trial.ts";
import { positiveInputsOf } from "./positive-inputs.ts";

const SIGNED: Range = [-1, 1];
const POSITIVE: Range = [0.5, 1];
/** No more runs are made for the sake of enough values once they have computed this many elements. */
const REPEATED_WORK = 2 ** 18;

/** The elements that the reference computes. */
const workOf = (graph: ArrayGraph, free: FreeSizes): number =>
  nodesOf(rootsOf(graph)).reduce((sum, { shape }) => sum + evaluate(volume(shape), free), 0);

export function pipelineTrial({ graphAsWritten: graph, arrays, parameters }: ResolvedPipeline): Trial {
  const { batch, length } = parameters;
  const positive = positiveInputsOf(graph);
  const outputs = Object.keys(arrays).filter((id) => arrays[id].role === "output");
  const hasState = Object.keys(graph.nextState).length > 0;
  const hasTexture = Object.values(arrays).some(({ texture }) => texture);
  const convolvesLength = convolvesAlong(graph, "length");
  return {
    arrays,
    free: {
      ...usualConvolvedSizes(parameters),
      batch: batch && Math.min(batch[0] + USUAL_BATCH - 1, batch[1]),
      // The least length fills one frame, so this gives several.
      ...(!convolvesLength && { length: length && Math.min(4 * length[0] + 11, length[1]) }),
    },
    rangeOf(id) {
      const { name, type } = arrays[id];
      if (!type) return positive.has(name) ? POSITIVE : SIGNED;
      const [least, most] = sampleRange(type);
      return [positive.has(name) ? most / 2 : least, most];
    },
    samplingOf(layouts, free, count = Infinity) {
      const [size, ...others] = outputs.map((id) => layouts[id].shape[0] ?? 1);
      if (hasState || hasTexture || count >= size || others.some((other) => other !== size)) return WHOLE;
      const { graph: part, inputAxes } = entryGraphOf(graph, 0);
      // Where the source mixes the entries, each would cost as much as all.
      if (count * workOf(part, free) >= workOf(graph, free)) return WHOLE;
      const axes = Object.entries(arrays).map(([id, { role, name }]) => [
        id,
        role === "output" ? 0 : inputAxes.get(name),
      ]);
      return { entries: spreadOver(size, count), axes: Object.fromEntries(axes) };
    },
    runsFor(layouts, free) {
      const fewest = Math.min(...outputs.map((id) => sizeOf(layouts[id].shape)));
      const forValues = Math.min(ENOUGH_VALUES / fewest, REPEATED_WORK / workOf(graph, free));
      return Math.max(hasState ? RUNS_WITH_STATE : 1, Math.ceil(forValues));
    },
  };
}
