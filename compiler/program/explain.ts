/** The plan, for people and for tools. */
import type { Limits } from "../../runtime/program.ts";
import type { Problem } from "../descriptor/problem.ts";
import { workgroupBytesOf } from "../ir/counts.ts";
import { productOf } from "../math/number-theory.ts";
import { volume } from "../math/sizes.ts";
import { flopsPerLine } from "../plan/cost/profile.ts";
import type { Recipe } from "../plan/recipe.ts";
import { describeTiling, tilingOf } from "../plan/tiles/tiling.ts";
import { describeSize, describeStep } from "../recipe/describe.ts";
import { sizeForCost } from "../recipe/strides.ts";
import { readHooks } from "../wgsl/hooks/hooks.ts";
import { writeVariant } from "./variant.ts";

export interface PassExplanation {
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
  outputShape: (number | string)[];
  limits: Limits;
  /** For each axis, in the order that they are transformed. */
  algorithms: string[];
  /** For each entry of the batch. A string where it depends on `length`. */
  scratchBytesPerEntry: (number | string)[];
  /** For the whole job, where its size is fixed. */
  operations?: number;
  /** One for each dispatch. */
  passes: PassExplanation[];
  /** The dispatches of `setKernel`. */
  kernelPasses: number;
  /** Where a tuning was given, whether one of its entries applies. */
  tuned?: boolean;
}

export function explainRecipe(problem: Problem, recipe: Recipe, limits: Limits): Explanation {
  const { variant, generated } = writeVariant(problem, recipe, limits, readHooks(problem));
  const double = problem.precision === "f64";
  const plain = (size: Parameters<typeof describeSize>[0]): number | string =>
    typeof size === "number" ? size : describeSize(size);
  const entries = sizeForCost(volume(recipe.boundary.entryAxes.map(({ size }) => size)));
  const operations = recipe.passes.reduce(
    (total, pass) =>
      total + flopsPerLine(pass, double) * sizeForCost(volume(pass.lineDims.map(({ size }) => size)), entries),
    0,
  );
  return {
    descriptor: problem.descriptor,
    outputShape: problem.output.shape.map(plain),
    limits: variant.limits,
    algorithms: recipe.algorithms,
    scratchBytesPerEntry: variant.buffers.flatMap((buffer) =>
      buffer.kind === "scratch" ? [plain(buffer.entryBytes)] : [],
    ),
    ...(Object.keys(problem.parameters).length === 0 && { operations: Math.round(operations) }),
    passes: recipe.passes.map((pass, place) => ({
      reads: pass.source.buffer,
      writes: pass.sink.buffer,
      radices: pass.steps
        .flatMap((step) =>
          step.kind === "stage"
            ? [productOf(step.operations.map((each) => (each.kind === "butterfly" ? each.radix : 1)))]
            : [],
        )
        .filter((radix) => radix > 1),
      steps: pass.steps
        .filter(({ kind }) => double || (kind !== "normalizeExponent" && kind !== "restoreExponent"))
        .map(describeStep),
      linesPerWorkgroup: pass.linesPerTile,
      operationsPerLine: Math.round(flopsPerLine(pass, double)),
      invocations: generated[place].kernel.invocations,
      workgroupBytes: workgroupBytesOf(generated[place].kernel),
      tableBytes: generated[place].table.length * (double ? 16 : 8) + generated[place].indices.length * 4,
    })),
    kernelPasses: recipe.setup.length,
  };
}

/** In one line. */
export const summarizeRecipe = ({ algorithms, passes }: Pick<Recipe, "algorithms" | "passes">): string =>
  `${algorithms.join("; ") || "copying"}: ${passes.map((pass) => `[${describeTiling(tilingOf(pass))}]`).join(" ")}`;

export function formatExplanation({
  descriptor,
  outputShape,
  algorithms,
  scratchBytesPerEntry,
  operations,
  passes,
  kernelPasses,
  tuned,
}: Explanation): string {
  const shape = (descriptor.shape as (number | null)[]).map((size) => size ?? "any").join(" x ");
  return [
    `${descriptor.op} of ${shape} to ${outputShape.join(" x ")}, in ${descriptor.precision ?? "f32"}`,
    ...(tuned === undefined ? [] : [`Tuning: ${tuned ? "applied" : "no entry for this transform fits the target"}`]),
    `Algorithms: ${algorithms.join("; ") || "none"}`,
    `Scratch: ${scratchBytesPerEntry.length > 0 ? `${scratchBytesPerEntry.join(" + ")} bytes for each entry of the batch` : "none"}`,
    ...(operations === undefined ? [] : [`Real operations in butterflies: ${operations}`]),
    ...(kernelPasses > 0 ? [`Dispatches in setKernel: ${kernelPasses}`] : []),
    ...passes.flatMap((pass, place) => [
      "",
      `Pass ${place + 1} of ${passes.length}: ${pass.reads} to ${pass.writes}, radices ${pass.radices.join(", ") || "none"}`,
      `  Each workgroup: ${pass.linesPerWorkgroup} lines of ${pass.operationsPerLine} operations, ${pass.invocations} invocations, ${pass.workgroupBytes} bytes`,
      `  Tables: ${pass.tableBytes} bytes`,
      ...pass.steps.map((step) => `  - ${step}`),
    ]),
  ].join("\n");
}
