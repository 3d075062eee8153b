/**
 * Moves a sum over many transforms, or the adding of their overlapping frames, into their own pass. A workgroup takes a
 * block of them in turn and keeps the running total in registers, so no single transform's result is stored.
 */
import type { Size } from "../../../runtime/program.ts";
import { ceilDivide, plus, sizeForCost, volume } from "../../math/sizes.ts";
import { dropAxes } from "../arrays/permute.ts";
import type { RemapRequest } from "../arrays/remap.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import { type ArrayGraph, type ArrayNode, nodesOf, overlappingFrames, rootsOf, usersOf } from "../graph/nodes.ts";
import { rebuild } from "../graph/rebuild.ts";
import { blocksOf, regionAbove } from "./blocks.ts";

export interface TurnLimits {
  /** The elements that the workgroups should have in hand together, to keep a GPU busy. */
  busyElements: number;
  /** The most samples that a tile can hold of a frame. */
  longestFrame: number;
}

/** A longer block would lose accuracy in its running sum, and a shorter one saves too little. */
const BLOCK = { least: 4, most: 64 };
/** A block computes again the earlier frames that reach into it. It has at least this many own frames for each of those. */
const OWN_FRAMES = { knownSize: 4, unknownSize: 2 };
/** Blocks of frames are longer by this factor: fewer frames are computed twice, which outweighs a less busy GPU. */
const LONGER_FOR_FRAMES = 2;
/** How many nodes are searched for the other reductions of the same transforms. */
const NEAR_NODES = 64;

/** The innermost axis that a node reduces, if it is a reduction. */
const reducedAxisOf = ({ operation }: ArrayNode): number | undefined =>
  operation.kind === "reduce" ? Math.max(...operation.axes) : undefined;

/** The reductions over the same axis of the same transforms, such as the three spectra of a coherence. */
function siblingsOf(node: ArrayNode, axis: number, users: Map<ArrayNode, ArrayNode[]>): ArrayNode[] {
  const near = new Set(node.operands);
  for (const each of near) {
    if (near.size > NEAR_NODES) break;
    if (each.operation.kind === "pointwise") for (const operand of each.operands) near.add(operand);
    for (const user of users.get(each) ?? [])
      if (user.operation.kind === "pointwise" && each.shape[axis] !== 1) near.add(user);
  }
  const isSibling = (user: ArrayNode): boolean => reducedAxisOf(user) === axis;
  return [...new Set([node, ...[...near].flatMap((each) => users.get(each)?.filter(isSibling) ?? [])])];
}

/** How many lines of its own a block should have. A job whose size comes from `bind` may be small, so its loop is short. */
function wantedLines(transforms: ArrayNode[], before: number, { busyElements }: TurnLimits): number {
  const sizes = transforms.map(({ shape, type }) => ({ elements: volume(shape), perValue: type === "real" ? 2 : 1 }));
  if (sizes.some(({ elements }) => typeof elements !== "number"))
    return Math.max(BLOCK.least, OWN_FRAMES.unknownSize * before);
  const values = Math.min(...sizes.map(({ elements, perValue }) => (elements as number) / perValue));
  return Math.max(
    (values / busyElements) * (before > 0 ? LONGER_FOR_FRAMES : 1),
    BLOCK.least,
    OWN_FRAMES.knownSize * before,
  );
}

/** Gives nothing if the graph has no such sum. */
export function takeTurns(graph: ArrayGraph, builder: GraphBuilder, limits: TurnLimits): ArrayGraph | undefined {
  const roots = rootsOf(graph);
  const nodes = nodesOf(roots);
  const users = usersOf(nodes);
  const usersUnlessRoot = (node: ArrayNode): ArrayNode[] | undefined =>
    roots.includes(node) ? undefined : users.get(node);

  /** The part of the graph that a block's workgroup would compute, and how many lines of its own the block has. */
  function blockFor(
    node: ArrayNode,
  ): { axis: number; region: Set<ArrayNode>; own: number; before: number } | undefined {
    const {
      operation,
      operands: [x],
    } = node;
    const isFramed = operation.kind === "overlapAdd";
    const axis = isFramed ? operation.axis : reducedAxisOf(node);
    if (axis === undefined) return undefined;
    const region = regionAbove(isFramed ? [node] : siblingsOf(node, axis, users), axis, usersUnlessRoot);
    const transforms = [...region].filter((each) => each.operation.kind === "transform");
    const frame = x.shape[axis + 1] as number;
    if (transforms.length === 0 || (isFramed && (frame > limits.longestFrame || operation.hop > frame)))
      return undefined;
    const before = isFramed ? overlappingFrames(frame, operation.hop) : 0;
    const wanted = wantedLines(transforms, before, limits);
    const lines = sizeForCost(x.shape[axis]);
    const own = Math.ceil(lines / Math.ceil(lines / Math.min(Math.round(wanted), BLOCK.most)));
    return own >= Math.max(2, before) ? { axis, region, own, before } : undefined;
  }

  const blocks = new Map(nodes.map((node) => [node, blockFor(node)]));
  if (![...blocks.values()].some((block) => block)) return undefined;

  return rebuild(graph, builder, (node, rebuilt) => {
    const {
      operation,
      operands: [x],
    } = node;
    const block = blocks.get(node);
    if (!block) return undefined;
    const { axis, region, own, before } = block;
    const count = x.shape[axis];
    const inBlocks = (lines: Size): ArrayNode => {
      const digits = [
        { size: ceilDivide(lines, own), weight: own },
        { size: before + own, weight: 1 },
      ];
      const request: RemapRequest = { axis, digits, offset: -before, edge: "edge" };
      const terms = blocksOf(builder, region, request, rebuilt)(x);
      builder.line = node.line;
      return terms;
    };
    if (operation.kind === "reduce") {
      const totals = builder.node({ kind: "accumulate", name: operation.name, axis, count }, inBlocks(count));
      return builder.node(operation, dropAxes(builder, totals, [axis + 1]));
    }
    if (operation.kind !== "overlapAdd") return undefined;
    const { hop, window, padding, size } = operation;
    const frames = inBlocks(ceilDivide(plus(size, padding), hop));
    const hops = builder.node({ kind: "accumulate", name: "sum", axis, count, overlap: { hop, window } }, frames);
    const samples = builder.node({ kind: "merge", axis, count: 3 }, hops);
    const digits = [{ size, weight: 1 }];
    return builder.node({ kind: "remap", axis, digits, offset: padding, edge: "zero", isCrop: true }, samples);
  });
}
