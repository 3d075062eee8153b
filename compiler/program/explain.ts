/** A plan as plain data, for people and for tools. */

import type { Limits, Size } from "../../runtime/program.ts";
import type { GpuName } from "../descriptor/gpu.ts";
import type { Zeroing } from "../descriptor/zeroing.ts";
import { workgroupBytesOf } from "../ir/counts.ts";
import { productOf } from "../math/number-theory.ts";
import { sizeForCost, volume } from "../math/sizes.ts";
import type { Computation } from "../pipeline/computation.ts";
import { flopsPerLine } from "../plan/cost/profile.ts";
import { modelOf } from "../plan/devices/hosts.ts";
import type { Recipe } from "../plan/recipe.ts";
import { memoriesOf } from "../recipe/chains.ts";
import { describeSize, describeStep } from "../recipe/describe.ts";
import { type PassNotes, stagesIn, stepsIn } from "../recipe/pass.ts";
import { butterfliesIn, type Memory } from "../recipe/steps.ts";
import { limitsBeside } from "../wgsl/hooks/limits.ts";
import { cpuKernelsOf, cpuRecipeOf } from "./cpu.ts";
import { fittingPlan } from "./fitting.ts";
import type { RecipeKernels } from "./kernels.ts";
import { supportOf } from "./support.ts";
import { type Tuning, tunedFor } from "./tuning/tuning.ts";
import { writeVariant } from "./variant.ts";

/** The notes are only for a pipeline. */
export interface PassExplanation extends Partial<PassNotes> {
  reads: string;
  writes: string;
  /** For each stage of butterflies, the product of its radices. */
  radices: number[];
  steps: string[];
  /** The independent transforms that one workgroup takes, and the real additions and multiplications in each. */
  linesPerWorkgroup: number;
  operationsPerLine: number;
  invocations: number;
  workgroupBytes: number;
  tableBytes: number;
}

export interface Explanation {
  descriptor: Record<string, unknown>;
  /** Of the first output. A pipeline has all by name in `outputs`. */
  outputShape: (number | string)[];
  outputs?: Record<string, (number | string)[]>;
  /** The least that a GPU must offer. A plan for the CPU has none. */
  limits?: Limits;
  /** For each axis, in the order that they are transformed. */
  algorithms: string[];
  /** For each entry of the batch. A string where it depends on `length`. */
  scratchBytesPerEntry: (number | string)[];
  /** For the whole job, where its size is fixed. */
  operations?: number;
  /** One for each distinct dispatch, and for a pipeline the order that they run in. */
  passes: PassExplanation[];
  sequence?: number[];
  /** The dispatches of `setKernel` or `setConstants`. */
  kernelPasses: number;
  /** For a pipeline, the lines of its source that those compute. */
  setupLines?: number[];
  /** Where a tuning was given, whether one of its entries applies. */
  tuned?: boolean;
}

function explainRecipe(
  computation: Computation,
  recipe: Recipe,
  { main, buffers }: RecipeKernels,
  limits?: Limits,
): Explanation {
  const onGpu = !recipe.device.processor;
  const generated = main.map((each) => each.generated);
  const double = computation.precision === "f64";
  const plain = (size: Size): number | string => (typeof size === "number" ? size : describeSize(size));
  const entries = sizeForCost(volume(computation.entries.shape));
  const operations = recipe.sequence
    .map((place) => recipe.passes[place])
    .reduce(
      (total, pass) =>
        total + flopsPerLine(pass, double) * sizeForCost(volume(pass.lineDims.map(({ size }) => size)), entries),
      0,
    );
  const outputs = Object.values(computation.arrays).filter(({ role }) => role === "output");
  const namesOf = (memories: Memory[]): string =>
    [...new Set(memories.map(({ buffer }) => computation.arrays[buffer]?.name ?? buffer))].join(", ");
  return {
    descriptor: computation.descriptor,
    outputShape: outputs[0].shape.map(plain),
    ...(!computation.op && {
      outputs: Object.fromEntries(outputs.map(({ name, shape }) => [name, shape.map(plain)])),
      sequence: recipe.sequence,
      setupLines: recipe.setup.lines ?? [],
    }),
    ...(limits && { limits }),
    algorithms: recipe.algorithms,
    scratchBytesPerEntry: buffers.flatMap((buffer) => (buffer.kind === "scratch" ? [plain(buffer.entryBytes)] : [])),
    ...(Object.keys(computation.parameters).length === 0 && { operations: Math.round(operations) }),
    passes: recipe.passes.map((pass, place) => ({
      reads: namesOf(memoriesOf(pass.chains).read) || "nothing",
      writes: namesOf(memoriesOf(pass.chains).written),
      ...(!computation.op && recipe.notes[place]),
      radices: stagesIn(pass)
        .map((stage) => productOf(butterfliesIn(stage).map(({ radix }) => radix)))
        .filter((radix) => radix > 1),
      steps: stepsIn(pass)
        .filter(({ kind }) => (double && onGpu) || (kind !== "normalizeExponent" && kind !== "restoreExponent"))
        .map(describeStep),
      linesPerWorkgroup: pass.linesPerTile,
      operationsPerLine: Math.round(flopsPerLine(pass, double)),
      invocations: generated[place].kernel.invocations,
      workgroupBytes: workgroupBytesOf(generated[place].kernel),
      tableBytes: generated[place].table.length * (double ? 16 : 8) + generated[place].indices.length * 4,
    })),
    kernelPasses: recipe.setup.sequence.length,
  };
}

export function explainOnCpu(computation: Computation): Explanation {
  const recipe = cpuRecipeOf(computation);
  return explainRecipe(computation, recipe, cpuKernelsOf(computation, recipe));
}

export function explainOnGpu(
  computation: Computation,
  target: Limits,
  { gpu, zeroing, tuning }: { gpu: GpuName; zeroing: Zeroing; tuning?: Tuning },
): Explanation {
  const support = supportOf(computation);
  const tuned = tunedFor(computation, support, target, { tuning, gpu, borrows: true });
  const limits = limitsBeside(support.hooks, target);
  const { recipe, kernels } = tuned ?? fittingPlan(computation, limits, modelOf(gpu, zeroing), support);
  const { variant } = tuned ?? writeVariant(computation, recipe, limits, support, kernels);
  const explanation = explainRecipe(computation, recipe, kernels, variant.limits);
  return tuning ? { ...explanation, tuned: tuned !== undefined } : explanation;
}
