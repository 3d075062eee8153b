/** Makes the nodes that stand for constants: tables, numbers and positions, and the views and operations above them. */
import type { Size } from "../../../../runtime/program.ts";
import { EXACT_IN_F32 } from "../../arrays/numbers.ts";
import type { GraphBuilder } from "../../graph/builder.ts";
import type { ArrayNode, ElementType, PointwiseFunction } from "../../graph/nodes.ts";
import { type Bounds, boundsOfValues } from "./bounds.ts";
import type { Constant } from "./constants.ts";
import type { Factoring } from "./factoring.ts";
import { commonShape, type Parts } from "./parts.ts";
import { valuesOf } from "./terms.ts";

/** An integer too large for an f32 is two digits of this base. */
const DIGIT_BASE = 2 ** 16;

/** A formula with more steps than this, and more steps than values, gives way to its values. */
const FEW_STEPS = 64;

const longSizesOf = (constant: Constant): number[] => commonShape(constant).filter((size) => size > 1);

export class Tables {
  readonly #builder: GraphBuilder;
  readonly #parts: Parts;
  readonly #nodes = new Map<string, ArrayNode>();
  readonly #bounds = new Map<string, Bounds>();

  constructor(builder: GraphBuilder, parts: Parts) {
    this.#builder = builder;
    this.#parts = parts;
  }

  #key(constant: Constant, type: ElementType): string {
    const ids = this.#parts.aligned(constant).map(({ id }) => id);
    return `${type} ${ids} ${longSizesOf(constant)}`;
  }

  boundsOf(constant: Constant, type: ElementType): Bounds {
    const parts = this.#parts;
    const key = this.#key(constant, type);
    const bounds =
      this.#bounds.get(key) ?? boundsOfValues(valuesOf(parts.terms.expression(parts.aligned(constant))), type);
    this.#bounds.set(key, bounds);
    return bounds;
  }

  nodeOf(factoring: Factoring): ArrayNode {
    const operands = "operands" in factoring ? factoring.operands.map((operand) => this.nodeOf(operand)) : [];
    this.#builder.line = factoring.line;
    const node =
      "constant" in factoring
        ? this.#ranked(factoring.constant, factoring.type)
        : this.#builder.node(factoring.operation, ...operands);
    return factoring.shape.reduce<ArrayNode>((x, size, axis) => this.#broadcast(x, axis, size), node);
  }

  #broadcast(x: ArrayNode, axis: number, size: Size): ArrayNode {
    if (x.shape[axis] === size) return x;
    return this.#builder.node({ kind: "remap", axis, digits: [{ size, weight: 0 }], offset: 0, edge: "zero" }, x);
  }

  /** With the constant's axes of size 1. */
  #ranked(constant: Constant, type: ElementType): ArrayNode {
    const node = this.#bare(constant, type);
    const shape = commonShape(constant);
    if (node.shape.length === shape.length) return node;
    const longAxes = [...shape.keys()].filter((axis) => shape[axis] > 1);
    const order = shape.map((size, axis) => (size > 1 ? longAxes.indexOf(axis) : null));
    return this.#builder.node({ kind: "permute", order }, node);
  }

  /** Without the constant's axes of size 1. */
  #bare(constant: Constant, type: ElementType): ArrayNode {
    const key = this.#key(constant, type);
    const node = this.#nodes.get(key) ?? this.#create(constant, type);
    this.#nodes.set(key, node);
    return node;
  }

  #create(constant: Constant, type: ElementType): ArrayNode {
    const [builder, { terms }] = [this.#builder, this.#parts];
    const shape = longSizesOf(constant);
    const lists = this.#parts.aligned(constant);
    const [{ step, length }] = lists;
    if (shape.length === 0) {
      const values = valuesOf(terms.expression(lists));
      terms.spellOut(lists, values);
      return builder.node({ kind: "number", re: values[0], im: values[1], type });
    }
    if (type !== "complex" && step.kind === "positions" && shape.length === 1)
      return builder.node({ kind: "positions", size: length, type });
    if (type === "integer") return this.#integers(constant);

    terms.count("tableElements", Math.max(...lists.map((list) => list.length)));
    const formulas = lists.map(
      ({ step }, part) => step.kind === "part" && step.part === part && JSON.stringify(step.of),
    );
    const isWholeFormula = step.kind === "part" && formulas.every((formula) => formula && formula === formulas[0]);
    if (isWholeFormula) return builder.node({ kind: "table", formula: step.of, shape, type });
    const formula = terms.expression(lists);
    if (formula.steps.length <= Math.max(formula.length, FEW_STEPS))
      return builder.node({ kind: "table", formula, shape, type });
    terms.spellOut(lists, valuesOf(formula));
    return builder.node({ kind: "table", formula: terms.expression(lists), shape, type });
  }

  #integers([whole]: Constant): ArrayNode {
    const [builder, parts] = [this.#builder, this.#parts];
    const make = (name: PointwiseFunction, ...operands: ArrayNode[]): ArrayNode =>
      builder.node({ kind: "pointwise", name }, ...operands);
    if (this.boundsOf([whole], "integer").largest <= EXACT_IN_F32)
      return make("asInteger", this.#bare([whole], "real"));
    const [high, low] = (["floorDivide", "remainder"] as const).map((name) =>
      make("asInteger", this.#bare([parts.pointwise(name, whole, DIGIT_BASE)], "real")),
    );
    const base = this.#ranked([parts.number(DIGIT_BASE, high.shape.length)], "integer");
    return make("add", make("multiply", high, base), low);
  }
}
