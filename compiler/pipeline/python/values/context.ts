/** The state of one lowering: the graph so far, the place being run, and what is left of the limits. */
import type { Size } from "../../../../runtime/program.ts";
import { evaluate, FREE_SIZES } from "../../../../runtime/size.ts";
import { LIMITS } from "../../../descriptor/limits.ts";
import { lastPassing } from "../../../math/bisection.ts";
import { pointwise, pointwiseOf } from "../../arrays/pointwise.ts";
import type { ArrayNode } from "../../graph/nodes.ts";
import { SOURCE_LIMITS } from "../limits.ts";
import { type Place, refuse, refuseLimit } from "../refusal.ts";
import { CheckedBuilder } from "./checked-builder.ts";
import { type Kind, NdArray } from "./ndarray.ts";

export class Context {
  readonly builder = new CheckedBuilder();
  readonly make = pointwiseOf(this.builder);
  at: Place = { line: 1, column: 1 };
  /** The function written in the language itself that is running. Its work and its errors belong to its call. */
  libraryFunction?: string;
  /** Whether the source has imported something. It is then a whole script, whose bare `sum` may be Python's. */
  hasImports = false;
  #steps = 0;
  #iterations = 0;

  moveTo(at: Place): void {
    if (this.libraryFunction) return;
    this.at = at;
    this.builder.line = at.line;
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps <= SOURCE_LIMITS.steps) return;
    refuseLimit(`The source takes over ${SOURCE_LIMITS.steps} steps to compile. Use arrays for long loops and lists.`);
  }

  spendIterations(count: number): void {
    this.#iterations += count;
    if (this.#iterations <= SOURCE_LIMITS.iterations) return;
    const limit = `the limit of ${SOURCE_LIMITS.iterations} iterations`;
    refuseLimit(`The loops go beyond ${limit}. Loop fewer times, and run the plan more often.`);
  }

  /** Raises the least value of a null size until `size`, which grows with it, is at least `least`. */
  require(size: Size, least: number): void {
    const variables = this.builder.least;
    if (evaluate(size, variables) >= least) return;
    for (const name of FREE_SIZES.toReversed()) {
      const isShort = (value: number): boolean => evaluate(size, { ...variables, [name]: value }) < least;
      if (isShort(LIMITS.integer)) continue;
      variables[name] = lastPassing(variables[name], LIMITS.integer, isShort) + 1;
      return;
    }
    refuse(`This needs an axis of at least ${least} elements, which it cannot have. Use a longer one.`);
  }

  /** The node in the graph's type for a kind. Constant integers are reals, as doubles hold them exactly; others are integers. */
  stored(node: ArrayNode, kind: Kind): ArrayNode {
    if (kind !== "int") return node;
    const { isConstant, range } = this.builder.factsOf(node);
    if (isConstant && range.some((end) => Number.isFinite(end) && Math.abs(end) > Number.MAX_SAFE_INTEGER)) {
      refuse(
        "These integers could pass 2 ** 53, beyond which they are not exact. Make them floats first, with `* 1.0`.",
      );
    }
    return pointwise(this.builder, isConstant ? "asReal" : "asInteger", node);
  }

  /** A new array, or with no axes a scalar, as NumPy's ufuncs and reductions give. */
  array(node: ArrayNode, kind: Kind): NdArray {
    return new NdArray(this.stored(node, kind), kind);
  }

  /** A new array, even with no axes. */
  created(node: ArrayNode, kind: Kind): NdArray {
    return new NdArray(this.stored(node, kind), kind, { isScalar: false });
  }
}
