/**
 * Within a tile, Rader's algorithm takes its elements in a table's order and uses its bins only for the product. So both may lie in
 * the orders of the prime-factor algorithm, in which blocks of coprime length need no twiddles between them.
 */
import { productOf, range } from "../../math/number-theory.ts";
import type { Butterfly, Dft, Step } from "../../recipe/steps.ts";

export const hasFreeOrder = ({ size, spare }: Pick<Dft, "size" | "spare">): boolean => spare === size + 1;

/** The length of the block that each stage belongs to. */
const blockOf = ({ coprime, size }: Butterfly, stages: Butterfly[]): number =>
  (stages.find((later) => later.coprime > coprime)?.coprime ?? size) / coprime;

const exponentDigits = (stages: Butterfly[]): [number, number][] =>
  stages.map(({ size, radix, span, coprime }) => [radix, (size * coprime) / span / radix]);

/** The last block is the slowest digit. Each weight is 1 modulo its own block, and 0 modulo the others. */
function binDigits(stages: Butterfly[]): [number, number][] {
  const blocks = stages.filter(({ span, coprime }) => span === coprime).map((stage) => blockOf(stage, stages));
  return blocks.toReversed().map((block) => {
    const others = productOf(blocks) / block;
    return [block, others * range(block).findIndex((multiple) => (multiple * others) % block === 1)];
  });
}

/** The forward stages of the convolution that the step at `place` begins or ends, or whose product it is. */
function stagesAround(steps: Step[], place: number, direction: 1 | -1): Butterfly[] {
  const stages: Butterfly[] = [];
  for (let next = place + direction; next in steps; next += direction) {
    const step = steps[next];
    if (step.kind !== "stage" || step.operations.length === 0) continue;
    const [operation] = step.operations;
    if (operation.kind !== "butterfly" || !hasFreeOrder(operation)) return [];
    stages.push(operation);
    if (productOf(stages.map(({ radix }) => radix)) === operation.size) break;
  }
  return stages.sort((a, b) => a.span - b.span);
}

/** Puts Rader's maps and filters in the orders that the chosen stages need. */
export const fitOrders = (steps: Step[]): Step[] =>
  steps.map((step, place) => {
    if ("map" in step && step.map.kind === "rader") {
      const stages = stagesAround(steps, place, step.kind === "gather" ? 1 : -1);
      return stages.length > 0 ? { ...step, map: { ...step.map, exponents: exponentDigits(stages) } } : step;
    }
    if (step.kind !== "multiply" || step.by.kind !== "dft" || step.by.of.kind !== "raderFilter") return step;
    const digits = binDigits(stagesAround(steps, place, 1));
    return digits.length > 1 ? { ...step, by: { kind: "permuted", of: step.by, digits } } : step;
  });
