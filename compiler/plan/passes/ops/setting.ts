import type { Problem } from "../../../descriptor/problem.ts";
import { sizeForCost } from "../../../recipe/strides.ts";
import type { TileBudget } from "../../algorithms/cooley-tukey.ts";
import type { Boundary } from "../boundary.ts";

/** What every op's planner is given. */
export interface Setting {
  problem: Problem;
  boundary: Boundary;
  budget: TileBudget;
}

/** The axes in the order to transform them: a real one first, as it halves the data, then from the innermost out. */
export function inMemoryOrder<A extends { axis: number }>(
  { problem }: Setting,
  axes: A[],
  first?: A,
): (A & { innermost: boolean })[] {
  const { shape, strides } = problem.input;
  const strideOf = (axis: number): number => (shape[axis] === 1 ? Number.MAX_SAFE_INTEGER : sizeForCost(strides[axis]));
  const least = Math.min(...shape.map((_, axis) => strideOf(axis)));
  return axes
    .toSorted((a, b) => Number(b === first) - Number(a === first) || strideOf(a.axis) - strideOf(b.axis))
    .map((each) => ({ ...each, innermost: strideOf(each.axis) === least }));
}
