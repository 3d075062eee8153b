/**
 * The array graph once its algorithms are chosen. Each transform has become the work of one or more tiles, and each
 * reduction a few short folds.
 */
import { resultOf } from "../../../pipeline/graph/inference.ts";
import type { ArrayNode, ArrayOperation, ElementType, ReductionFunction } from "../../../pipeline/graph/nodes.ts";
import { axisName, complexAfter, type Shape, shapeAfter } from "../../../recipe/shape.ts";
import type { SlidingWindow } from "../../../recipe/steps.ts";
import type { Work } from "../../algorithms/axis-algorithm.ts";

/** A transform's share of one pass. `from` and `to` are the names that its steps give the operand's axes and the result's. */
export interface TileWork {
  kind: "work";
  work: Work;
  from: string[];
  to: string[];
  /** Whether the operand is the previous pass of the same transform. Fusion must not merge the two again. */
  continues: boolean;
}

/** One invocation combines all positions of an axis, which the result lacks. */
export interface Fold {
  kind: "fold";
  name: ReductionFunction;
  axis: number;
  /** Whether its result goes to memory whatever follows. */
  endsPass?: boolean;
  /** As in the recipe's step. One invocation takes all the results along `stripAxis`. */
  window?: Omit<SlidingWindow, "strip"> & { stripAxis?: number };
}

/** The user's hook on two spectra. Each coordinate that it is told is a weighted sum of positions along their axes. */
export interface ProductHook {
  kind: "productHook";
  at: { axis: number; weight: number }[][];
}

type Kept = Exclude<ArrayOperation, { kind: "transform" | "convolve" | "reduce" }>;

export type LoweredOperation = Kept | TileWork | Fold | ProductHook;
export type LoweredNode = ArrayNode<LoweredOperation> & {
  /** Other lines of source whose work it does, such as a window that a transform took in. */
  absorbedLines?: number[];
};

/** A node with a name for each of its axes. */
export interface Named {
  node: LoweredNode;
  names: string[];
}

export const byPosition = (node: LoweredNode): Named => ({ node, names: node.shape.map((_, axis) => axisName(axis)) });

export const dimsOf = ({ node, names }: Named): Shape => names.map((name, axis) => ({ name, size: node.shape[axis] }));

export class LoweredGraph {
  /** The line of source that new nodes are marked with. */
  line?: number;
  #count = 0;
  readonly #shared = new Map<string, LoweredNode>();

  #add(operation: LoweredOperation, operands: LoweredNode[], { shape, type }: Pick<ArrayNode, "shape" | "type">) {
    return { id: this.#count++, operation, operands, shape, type, line: this.line };
  }

  node(operation: Kept, ...operands: LoweredNode[]): LoweredNode {
    return this.#add(operation, operands, resultOf(operation, operands));
  }

  /** The node that `make` gave for the first equal `key`, which is compared as JSON. */
  shared(key: unknown, make: () => LoweredNode): LoweredNode {
    const text = JSON.stringify(key);
    const node = this.#shared.get(text) ?? make();
    this.#shared.set(text, node);
    return node;
  }

  fold(operation: Fold, x: LoweredNode): LoweredNode {
    return this.#add(operation, [x], { shape: x.shape.toSpliced(operation.axis, 1), type: x.type });
  }

  productHook(operation: ProductHook, spectra: LoweredNode[]): LoweredNode {
    return this.#add(operation, spectra, resultOf({ kind: "pointwise", name: "multiply" }, spectra));
  }

  /**
   * The passes of one transform, each on the result of the last. `result` is the last one's type, which the steps of a
   * length 1 do not show.
   */
  works(works: Work[], operand: Named, result: ElementType): Named {
    return works.reduce((x: Named, work, place): Named => {
      const steps = [...work.load, ...work.body, ...work.store];
      const dims = steps.reduce(shapeAfter, dimsOf(x));
      const names = dims.map(({ name }) => name);
      const computed = steps.reduce(complexAfter, x.node.type === "complex") ? "complex" : "real";
      const type = place === works.length - 1 ? result : computed;
      const operation: TileWork = { kind: "work", work, from: x.names, to: names, continues: place > 0 };
      return { node: this.#add(operation, [x.node], { shape: dims.map(({ size }) => size), type }), names };
    }, operand);
  }
}
