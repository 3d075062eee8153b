/** An explanation in words. */
import type { Recipe } from "../plan/recipe.ts";
import { describeTiling, tilingOf } from "../plan/tiles/tiling.ts";
import type { Explanation, PassExplanation } from "./explain.ts";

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
