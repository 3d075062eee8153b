/** Finds how the GPU can make a large constant from much smaller tables, with no loss of accuracy. */
import type { Size } from "../../../../runtime/program.ts";
import type { ArrayNode, ArrayOperation, ElementType } from "../../graph/nodes.ts";
import { type Bounds, losslessBounds } from "./bounds.ts";
import { type Constant, elementsOf, pointwiseConstant } from "./constants.ts";
import { commonShape, type Part, type Parts } from "./parts.ts";

/** A table, or an operation that stays in the graph. Either is then broadcast to `shape`. */
export type Factoring = { shape: readonly Size[]; type: ElementType; line?: number } & (
  | { constant: Constant }
  | { operation: ArrayOperation; operands: Factoring[] }
);

interface Bounded {
  factoring: Factoring;
  bounds: Bounds;
}

export interface FactoringContext {
  parts: Parts;
  constantOf(node: ArrayNode): Constant;
  boundsOf(constant: Constant, type: ElementType): Bounds;
}

/** A table of up to this many elements stays in the GPU's cache, and is quick to compute. */
const SMALL_TABLE = 2 ** 20;
/** Each table must be this many times smaller than the constant. */
const LEAST_SAVING = 8;
/** How many operations are looked at for one constant. It bounds their roundings, and keeps the time linear. */
const MOST_OPERATIONS = 32;

const MULTIPLY = { kind: "pointwise", name: "multiply" } as const;

class Search {
  readonly #context: FactoringContext;
  readonly #largestTable: number;
  #operationsLeft = MOST_OPERATIONS;

  constructor(context: FactoringContext, elements: number) {
    this.#context = context;
    this.#largestTable = elements / LEAST_SAVING;
  }

  find(node: ArrayNode): Bounded | undefined {
    const constant = this.#context.constantOf(node);
    const elements = elementsOf(constant);
    const isSmall = elements <= Math.min(SMALL_TABLE, this.#largestTable);
    const opened = isSmall ? undefined : this.#open(node);
    return opened ?? (elements <= this.#largestTable ? this.#table(constant, node) : undefined);
  }

  #table(constant: Constant, { shape, type, line }: Omit<Factoring, "constant" | "operation">): Bounded {
    return { factoring: { constant, shape, type, line }, bounds: this.#context.boundsOf(constant, type) };
  }

  /** Leaves the node's own operation in the graph. */
  #open(node: ArrayNode): Bounded | undefined {
    const { operation, operands } = node;
    this.#operationsLeft--;
    if (this.#operationsLeft < 0 || operands.length === 0) return undefined;
    if (operation.kind === "pointwise" && (operation.name === "cis" || operation.name === "exp"))
      return this.#exponential(node, operation.name);
    const found = new Map([...new Set(operands)].map((operand) => [operand, this.find(operand)]));
    return combined(
      node,
      operation,
      operands.map((operand) => found.get(operand)),
    );
  }

  /** exp(a + b) is exp(a) exp(b), and so with `cis`. */
  #exponential(node: ArrayNode, name: "cis" | "exp"): Bounded | undefined {
    const { parts, constantOf } = this.#context;
    const byShape = new Map<string, Part>();
    for (const summand of this.#summands(constantOf(node.operands[0])[0])) {
      const earlier = byShape.get(String(summand.shape));
      byShape.set(String(summand.shape), earlier ? parts.pointwise("add", earlier, summand) : summand);
    }
    const summands = [...byShape.values()].sort((a, b) => a.term.length - b.term.length);
    if (summands.some(({ term }) => term.length > this.#largestTable)) return undefined;
    const spanning = (some: Part[]): Factoring["shape"] =>
      some.length === summands.length ? node.shape : commonShape(some);
    const [first, ...others] = summands.map((summand) =>
      this.#table(pointwiseConstant(parts, name, [[summand]]), { ...node, shape: spanning([summand]) }),
    );
    return others.reduce<Bounded | undefined>(
      (product, factor, index) =>
        combined({ ...node, shape: spanning(summands.slice(0, index + 2)) }, MULTIPLY, [product, factor]),
      first,
    );
  }

  #summands(part: Part): Part[] {
    const isSmall = part.term.length <= Math.min(SMALL_TABLE, this.#largestTable);
    if (isSmall || !part.linear || this.#operationsLeft <= 0) return [part];
    this.#operationsLeft--;
    return part.linear.flatMap(({ of, map }) => this.#summands(of).map(map));
  }
}

function combined(
  { shape, type, line }: ArrayNode,
  operation: ArrayOperation,
  operands: (Bounded | undefined)[],
): Bounded | undefined {
  if (!operands.every((operand) => operand !== undefined)) return undefined;
  const bounds = losslessBounds(
    operation,
    type,
    operands.map((operand) => operand.bounds),
  );
  const factorings = operands.map(({ factoring }) => factoring);
  return bounds && { factoring: { operation, operands: factorings, shape, type, line }, bounds };
}

/** One table, unless the node is large and factors. */
export function factoringOf(context: FactoringContext, node: ArrayNode): Factoring {
  const { shape, type, line } = node;
  const constant = context.constantOf(node);
  const elements = elementsOf(constant);
  const found = elements > SMALL_TABLE ? new Search(context, elements).find(node) : undefined;
  return found?.factoring ?? { constant, shape, type, line };
}
