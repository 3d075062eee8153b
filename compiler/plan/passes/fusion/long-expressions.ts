/** Finds the lazy nodes that must be stored after all, to keep each expression short and within a pass's bindings. */

import { sameShape } from "../../../math/sizes.ts";
import { isView, nodesOf } from "../../../pipeline/graph/nodes.ts";
import type { LoweredNode } from "../lowering/lowered-graph.ts";
import { bindingsFor, type Scope } from "./scope.ts";

/** What a pass binds beside the arrays that one expression reads: its tables and its result. */
const OTHER_BINDINGS = 3;

/** One number costs little to store. A loop that updates one, as in `t += dt`, then soon repeats its shaders. */
const TERMS_OF_ONE_NUMBER = 8;

/** A running value is stored once it would read this many arrays of its own size. */
const ARRAYS_OF_RUNNING_VALUE = 3;

interface Extent {
  /** One token for each operation that evaluating it takes. A token that two operands share is computed once. */
  terms: Set<object>;
  arrays: Set<LoweredNode>;
}

export interface Cuts {
  stored: Set<LoweredNode>;
  /** Those of them that are short, and so may be computed in the tile of a transform that they read. */
  runningValues: Set<LoweredNode>;
}

export function longExpressions(scope: Scope, isMember: (node: LoweredNode) => boolean): Cuts {
  const stored = new Set<LoweredNode>();
  const runningValues = new Set<LoweredNode>();
  const extents = new Map<LoweredNode, Extent>();
  const asArray = (node: LoweredNode): Extent => ({ terms: new Set(), arrays: new Set([node]) });
  const extentOf = (node: LoweredNode): Extent => extents.get(node) as Extent;

  function combined(node: LoweredNode): Extent {
    const parts = node.operands.map(extentOf);
    // Through a view, the same operations are at other positions, so nothing is shared.
    if (isView(node)) return { terms: new Set([...parts[0].terms, node].map(() => ({}))), arrays: parts[0].arrays };
    return {
      terms: new Set([node, ...parts.flatMap(({ terms }) => [...terms])]),
      arrays: new Set(parts.flatMap(({ arrays }) => [...arrays])),
    };
  }

  function isTooLong({ terms, arrays }: Extent): boolean {
    return terms.size > scope.fusion.terms || bindingsFor(scope, arrays) > scope.bindings - OTHER_BINDINGS;
  }

  const isArray = (node: LoweredNode): boolean => scope.isGiven(node) || isMember(node) || stored.has(node);
  const isShared = (node: LoweredNode): boolean => new Set(scope.usersOf(node)).size > 1;
  const weightOf = (node: LoweredNode): number => extentOf(node).terms.size + extentOf(node).arrays.size;
  /** Heaviest first. What reads no array is a number or a position, which costs less to compute again than to load. */
  const storable = (nodes: readonly LoweredNode[]): LoweredNode[] =>
    nodes
      .filter((node) => extentOf(node).terms.size > 0 && extentOf(node).arrays.size > 0)
      .sort((a, b) => weightOf(b) - weightOf(a));
  const measure = (node: LoweredNode): void => void extents.set(node, isArray(node) ? asArray(node) : combined(node));

  /** Measures all of a node's expression again, since parts of it may have been stored meanwhile. */
  function measureAgain(node: LoweredNode): void {
    for (const part of nodesOf([node], isArray)) measure(part);
  }

  function shorten(node: LoweredNode): void {
    const fits = (): boolean => !isTooLong(extentOf(node));
    measureAgain(node);
    // A shared value, such as a loop's variable, shortens the other expressions that use it too.
    const [shared] = storable(nodesOf(node.operands, isArray).filter(isShared));
    if (shared && !fits()) {
      stored.add(shared);
      measureAgain(node);
      if (fits()) return;
      stored.delete(shared);
      measureAgain(node);
    }
    for (const operand of storable(node.operands)) {
      if (fits()) return;
      stored.add(operand);
      measureAgain(node);
    }
  }

  /** Whether a shared value adds a transform to an earlier one, as `u += dt * f(u)` does. Each step would read one more. */
  function isRunningValue(node: LoweredNode): boolean {
    const whole = [...extentOf(node).arrays].filter(({ shape }) => sameShape(shape, node.shape));
    const isArithmetic = node.operation.kind === "pointwise" && node.type !== "integer";
    if (!isArithmetic || whole.length < ARRAYS_OF_RUNNING_VALUE) return false;
    const parts = nodesOf(node.operands, isArray).filter((part) => sameShape(part.shape, node.shape));
    const readsTransform = parts.some((part) => isMember(part) && !scope.isGiven(part));
    return readsTransform && parts.some((part) => !isArray(part) && !isView(part) && isShared(part));
  }

  for (const node of scope.nodes) {
    measure(node);
    if (isArray(node)) continue;
    if (isTooLong(extentOf(node))) shorten(node);
    if (!isShared(node)) continue;
    if (isRunningValue(node)) runningValues.add(node);
    const isLongNumber = node.shape.every((size) => size === 1) && extentOf(node).terms.size > TERMS_OF_ONE_NUMBER;
    if (runningValues.has(node) || (isLongNumber && extentOf(node).arrays.size > 0)) {
      stored.add(node);
      measure(node);
    }
  }
  return { stored, runningValues };
}
