/**
 * The *members* of passes: the nodes that a pass computes once and holds, such as transforms and folds. All other nodes
 * are *lazy*: expressions that are evaluated wherever their values are needed.
 */
import type { Size } from "../../../../runtime/program.ts";
import { productOf } from "../../../math/number-theory.ts";
import { knownSize } from "../../../math/sizes.ts";
import { type Shape, shapeAfter } from "../../../recipe/shape.ts";
import { LONGEST_FOLD, type UntiledStep } from "../../../recipe/steps.ts";
import { tileDims } from "../../algorithms/axis-algorithm.ts";
import type { TileBudget } from "../../budget.ts";
import { dimsOf, type Fold, type LoweredNode, type TileWork } from "../lowering/lowered-graph.ts";
import { axesInTile } from "../lowering/reduction.ts";

/** A dimension along which a member's work is independent. */
export interface Line {
  size: Size;
  /** The operand's axis that it runs along, and the result's. Left out where an index map lies between. */
  from?: number;
  to?: number;
  /** What a transform's own steps call it. */
  name?: string;
  /** Whether a workgroup takes its positions in turn. */
  isSerial?: boolean;
}

export interface Member {
  node: LoweredNode;
  /** Slowest first, so those that number the entries lead. */
  lines: Line[];
  /** The values of one line that a tile must hold at once. */
  tile: number;
  /** Whether it may take its operand from the tile of the member that makes it, and hand its result on in its own. */
  takesFromTile: boolean;
  givesInTile: boolean;
  /** Whether it keeps the whole tile in workgroup memory, so that the tile may not grow. */
  isResident?: boolean;
}

const hasMap = (steps: UntiledStep[]): boolean => steps.some((step) => "map" in step);

function workMember(node: LoweredNode, { work, from, to, continues }: TileWork): Member {
  const inTile = tileDims(work.body);
  const start = work.load.reduce(shapeAfter, dimsOf({ node: node.operands[0], names: from }));
  const held = (shape: Shape): number =>
    productOf(shape.flatMap(({ name, size }) => (inTile.has(name) ? knownSize(size) : [])));
  let [shape, tile] = [start, 1];
  for (const step of work.body) {
    if (step.kind === "dft") tile = Math.max(tile, held(shape));
    shape = shapeAfter(shape, step);
  }
  const [takes, gives] = [!hasMap(work.load), !hasMap(work.store)];
  const lines = start
    .filter(({ name }) => !inTile.has(name))
    .map(({ name, size }) => ({
      name,
      size,
      ...(takes && { from: from.indexOf(name) }),
      ...(gives && { to: to.indexOf(name) }),
    }));
  return { node, lines, tile, takesFromTile: takes && !continues, givesInTile: gives };
}

/** Each element of the result is computed on its own, from memory. */
export const elementwiseMember = (node: LoweredNode, givesInTile: boolean): Member => ({
  node,
  lines: node.shape.map((size, to) => ({ size, to })),
  tile: 1,
  takesFromTile: false,
  givesInTile,
});

/** A pointwise value that is computed in the tile of its operands, and handed on there. */
export const pointwiseMember = (node: LoweredNode): Member => ({
  node,
  lines: node.shape.map((size, to) => ({ size, from: to, to })),
  tile: 1,
  takesFromTile: true,
  givesInTile: true,
});

/** A tile holds each strip whole, and hands it on only to the step that puts its results in their places. */
function windowMember(node: LoweredNode, { stripAxis, inTile }: NonNullable<Fold["window"]>): Member {
  if (stripAxis === undefined) return elementwiseMember(node, false);
  const member = inTile ? pointwiseMember(node) : elementwiseMember(node, true);
  return { ...member, lines: member.lines.toSpliced(stripAxis, 1), tile: knownSize(node.shape[stripAxis]) };
}

export function memberOf(node: LoweredNode, budget: TileBudget): Member | undefined {
  const { operation, operands, shape } = node;
  switch (operation.kind) {
    case "work":
      return workMember(node, operation);
    case "fold": {
      const { axis, endsPass, window } = operation;
      if (window) return windowMember(node, window);
      const count = operands[0].shape[axis];
      if (typeof count !== "number" || count > LONGEST_FOLD) return elementwiseMember(node, false);
      const lines = shape.map((size, to) => ({ size, from: to < axis ? to : to + 1, to }));
      return { node, lines, tile: count, takesFromTile: true, givesInTile: !endsPass };
    }
    case "filterbank": {
      const { axis, rows } = operation;
      const held = axesInTile(operands[0]);
      const fits = rows[0].length <= budget.reals && rows.length <= budget.tile;
      // A tile that held all the bands would have to hold all the bins.
      if (!fits || held.length !== 1 || held[0] !== axis) return elementwiseMember(node, false);
      const lines = shape.map((size, to) => ({ size, from: to, to })).toSpliced(axis, 1);
      return { node, lines, tile: 1, takesFromTile: true, givesInTile: false, isResident: true };
    }
    case "accumulate": {
      const { axis, overlap } = operation;
      const lines = operands[0].shape.map(
        (size, from): Line => (from === axis + 1 ? { size, from, isSerial: true } : { size, from, to: from }),
      );
      const tile = overlap ? knownSize(lines.splice(axis + 2, 1)[0].size) / 2 : 1;
      return { node, lines, tile, takesFromTile: true, givesInTile: false };
    }
    case "overlapAdd":
      return elementwiseMember(node, true);
    default:
      return undefined;
  }
}
