/** The plan, for people and for tools. */

import type { Limits } from "../../runtime/program.ts";
import { workgroupBytesOf } from "../ir/counts.ts";
import { REDUCTIONS } from "../kernel/all-reductions.ts";
import { productOf } from "../math/number-theory.ts";
import { sizeForCost, volume } from "../math/sizes.ts";
import type { Computation } from "../pipeline/computation.ts";
import { flopsPerLine } from "../plan/cost/profile.ts";
import type { Recipe } from "../plan/recipe.ts";
import { describeTiling, tilingOf } from "../plan/tiles/tiling.ts";
import { memoriesOf } from "../recipe/chains.ts";
import { describeSize, describeStep } from "../recipe/describe.ts";
import { type PassNotes, stepsIn } from "../recipe/pass.ts";
import { butterfliesIn, type Memory } from "../recipe/steps.ts";
import { generateKernels } from "./kernels.ts";
import { supportOf } from "./support.ts";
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

export function explainRecipe(computation: Computation, recipe: Recipe, limits: Limits): Explanation {
  const onGpu = !recipe.device.processor;
  const support = onGpu ? supportOf(computation) : undefined;
  const kernels = generateKernels(computation, recipe, limits, support ?? { reductions: REDUCTIONS });
  const { main, buffers } = kernels;
  const generated = main.map((each) => each.generated);
  const double = computation.precision === "f64";
  const plain = (size: Parameters<typeof describeSize>[0]): number | string =>
    typeof size === "number" ? size : describeSize(size);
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
    ...(support && { limits: writeVariant(computation, recipe, limits, support, kernels).variant.limits }),
    algorithms: recipe.algorithms,
    scratchBytesPerEntry: buffers.flatMap((buffer) => (buffer.kind === "scratch" ? [plain(buffer.entryBytes)] : [])),
    ...(Object.keys(computation.parameters).length === 0 && { operations: Math.round(operations) }),
    passes: recipe.passes.map((pass, place) => ({
      reads: namesOf(memoriesOf(pass.chains).read) || "nothing",
      writes: namesOf(memoriesOf(pass.chains).written),
      ...(!computation.op && recipe.notes[place]),
      radices: stepsIn(pass)
        .flatMap((step) => (step.kind === "stage" ? [productOf(butterfliesIn(step).map(({ radix }) => radix))] : []))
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

/** In one line. */
export const summarizeRecipe = ({ algorithms, passes }: Pick<Recipe, "algorithms" | "passes">): string =>
  `${algorithms.join("; ") || "copying"}: ${passes.map((pass) => `[${describeTiling(tilingOf(pass))}]`).join(" ")}`;

function describeJob({ descriptor, outputShape, outputs }: Explanation): string {
  const precision = descriptor.precision ?? "f32";
  const describeShape = (shape: (number | string | null)[]): string =>
    shape.map((size) => size ?? "any").join(" x ") || "a number";
  if (!outputs)
    return `${descriptor.op} of ${describeShape(descriptor.shape as number[])} to ${describeShape(outputShape)}, in ${precision}`;
  return `pipeline to ${Object.entries(outputs)
    .map(([name, shape]) => `${name} (${describeShape(shape)})`)
    .join(", ")}, in ${precision}`;
}

function quoteLines({ descriptor }: Explanation, lines: number[] = []): string[] {
  const source = String(descriptor.source).split(/\r\n?|\n/);
  return lines.map((line) => `  Line ${line}: ${source[line - 1]?.trim()}`);
}

function describePass(pass: PassExplanation, place: number, explanation: Explanation): string[] {
  const { passes, sequence = [] } = explanation;
  const { lines, stores = [] } = pass;
  const runs = sequence.filter((each) => each === place).length;
  return [
    "",
    `Pass ${place + 1} of ${passes.length}${runs > 1 ? `, run ${runs} times` : ""}: ${pass.reads} to ${pass.writes}, radices ${pass.radices.join(", ") || "none"}`,
    ...quoteLines(explanation, lines),
    ...stores.map(({ line, reason }) => `  Stores a value${line ? ` of line ${line}` : ""}, as ${reason}`),
    `  Each workgroup: ${pass.linesPerWorkgroup} lines of ${pass.operationsPerLine} operations, ${pass.invocations} invocations, ${pass.workgroupBytes} bytes`,
    `  Tables: ${pass.tableBytes} bytes`,
    ...pass.steps.map((step) => `  - ${step}`),
  ];
}

export function formatExplanation(explanation: Explanation): string {
  const { algorithms, scratchBytesPerEntry, operations, passes, sequence, kernelPasses, tuned } = explanation;
  return [
    describeJob(explanation),
    ...(tuned === undefined ? [] : [`Tuning: ${tuned ? "applied" : "no entry for this transform fits the target"}`]),
    `Algorithms: ${algorithms.join("; ") || "none"}`,
    `Scratch: ${scratchBytesPerEntry.length > 0 ? `${scratchBytesPerEntry.join(" + ")} bytes for each entry of the batch` : "none"}`,
    ...(operations === undefined ? [] : [`Real operations in butterflies: ${operations}`]),
    ...(sequence ? [`Dispatches in each run: ${sequence.length}`] : []),
    ...(kernelPasses > 0 ? [`Dispatches in ${sequence ? "the set-up" : "setKernel"}: ${kernelPasses}`] : []),
    ...quoteLines(explanation, explanation.setupLines),
    ...passes.flatMap((pass, place) => describePass(pass, place, explanation)),
  ].join("\n");
}
