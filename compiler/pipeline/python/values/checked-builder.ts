/** A graph builder that holds each new node to the limits, and keeps what the front end must know about it. */

import type { FreeSize, Size } from "../../../../runtime/program.ts";
import { evaluate } from "../../../../runtime/size.ts";
import { LIMITS } from "../../../descriptor/limits.ts";
import { lastPassing } from "../../../math/bisection.ts";
import { mapFreeSizes } from "../../../math/sizes.ts";
import { GraphBuilder } from "../../graph/builder.ts";
import { type ArrayNode, type ArrayOperation, nodesOf } from "../../graph/nodes.ts";
import { SOURCE_LIMITS } from "../limits.ts";
import { refuse, refuseLimit } from "../refusal.ts";
import { overflows, type Range, rangeOf } from "./ranges.ts";

export type NullSizes = Record<FreeSize, number>;

interface Facts {
  /** Whether it depends on no input and on no null size, and so is computed in doubles. */
  isConstant: boolean;
  range: Range;
}

const operatorsIn = (size: Size): number =>
  typeof size === "object" ? 1 + operatorsIn(size[1]) + operatorsIn(size[2]) : 0;

export function checkedSize(size: Size): Size {
  if (operatorsIn(size) <= SOURCE_LIMITS.sizeOperators) return size;
  return refuseLimit(
    `This size is a formula of a null size with over ${SOURCE_LIMITS.sizeOperators} operators. Declare that size.`,
  );
}

export function checkRank(rank: number): void {
  if (rank > LIMITS.rank) refuseLimit(`This array has ${rank} axes, above the limit of ${LIMITS.rank}. Merge some.`);
}

export class CheckedBuilder extends GraphBuilder {
  /** The least that each null size may be for the source to run. */
  readonly least: NullSizes = mapFreeSizes(() => 1);
  readonly #facts: Facts[] = [];
  #isChecking = true;

  override node(operation: ArrayOperation, ...operands: ArrayNode[]): ArrayNode {
    const node = super.node(operation, ...operands);
    if (!this.#isChecking || this.#facts[node.id]) return node;
    const facts = operands.map((operand) => this.factsOf(operand));
    const isSource = operation.kind === "input" || operation.kind === "size";
    const hasFixedShape = node.shape.every((size) => typeof size === "number");
    const ranges = facts.map(({ range }) => range);
    this.#facts[node.id] = {
      isConstant: !isSource && hasFixedShape && facts.every(({ isConstant }) => isConstant),
      range: rangeOf(node, ranges, this.least),
    };
    this.#check(node);
    return node;
  }

  factsOf(node: ArrayNode): Facts {
    return this.#facts[node.id];
  }

  #check(node: ArrayNode): void {
    if (node.id >= SOURCE_LIMITS.operations) {
      const limit = `the limit of ${SOURCE_LIMITS.operations} array operations`;
      refuseLimit(`The source goes beyond ${limit}. Loop fewer times, and run the plan more often.`);
    }
    checkRank(node.shape.length);
    const sizes = node.shape.map((size) => evaluate(checkedSize(size), this.least));
    if (sizes.some((size) => size > LIMITS.integer) || sizes.reduce((a, b) => a * b, 1) > LIMITS.elements) {
      const limits = `${LIMITS.integer} along an axis and ${LIMITS.elements} in all`;
      refuseLimit(`An array of shape (${sizes.join(", ")}) is beyond the limits of ${limits}. Make it smaller.`);
    }
    if (overflows(node, this.factsOf(node).range)) {
      refuse("These integers could pass the 32 bits that they have on the GPU. Make them floats first, with `* 1.0`.");
    }
  }

  /** The most that a null size may be before an integer that the roots depend on could overflow. */
  mostNullSize(roots: ArrayNode[]): number {
    const dependsOnSizes = (node: ArrayNode): boolean => node.type === "integer" && !this.factsOf(node).isConstant;
    const nodes = nodesOf(nodesOf(roots).filter(dependsOnSizes));
    const fits = (most: number): boolean => {
      const ranges: Range[] = [];
      return nodes.every((node) => {
        const operands = node.operands.map(({ id }) => ranges[id]);
        ranges[node.id] = rangeOf(
          node,
          operands,
          mapFreeSizes(() => most),
        );
        return !overflows(node, ranges[node.id]);
      });
    };
    return lastPassing(1, LIMITS.integer, fits);
  }

  /** The limits are on the source. They do not bind the rewrites that go on to use this builder. */
  stopChecking(): void {
    this.#isChecking = false;
  }
}
