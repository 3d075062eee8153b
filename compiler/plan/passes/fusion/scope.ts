/** The part of a lowered graph that one list of passes computes: that of each run, or that of the set-up. */
import { nodesOf, usersOf } from "../../../pipeline/graph/nodes.ts";
import type { TileBudget } from "../../budget.ts";
import type { LoweredNode } from "../lowering/lowered-graph.ts";

/** How far to fuse. Every setting gives the same values. */
export interface Fusion {
  /** The most transforms in one pass. With 0, no two members at all share one. */
  transforms: number;
  /** The most arrays that a tile holds side by side. */
  fields: number;
  /** The most operations in one lazy expression. With 1, every value is stored. */
  terms: number;
}

/** From the most fused down to none. In f64 a kernel has room for the exponents of two transforms. */
export function fusionLevels(double: boolean): Fusion[] {
  const [transforms, terms] = double ? [2, 32] : [6, 128];
  return [
    { transforms, fields: 4, terms },
    { transforms, fields: 1, terms },
    { transforms: 1, fields: 1, terms },
    { transforms: 0, fields: 1, terms: 1 },
  ];
}

export interface ScopeRequest {
  roots: LoweredNode[];
  /** Whether a node is in memory before the first pass. */
  isGiven(node: LoweredNode): boolean;
  /** The storage bindings that a node takes if it lies in memory. */
  bindingsOf(node: LoweredNode): number;
  /** The storage bindings that one pass may use. */
  bindings: number;
  /** How many leading axes of a node number the entries; undefined if each chunk needs all of it. */
  entryRankOf(node: LoweredNode): number | undefined;
  budget: TileBudget;
  fusion: Fusion;
}

export interface Scope extends ScopeRequest {
  /** Operands first, back to those that are given. */
  nodes: LoweredNode[];
  usersOf(node: LoweredNode): LoweredNode[];
}

export function scopeOf(request: ScopeRequest): Scope {
  const nodes = nodesOf(request.roots, request.isGiven);
  const users = usersOf(nodes.filter((node) => !request.isGiven(node)));
  return { ...request, nodes, usersOf: (node) => users.get(node) ?? [] };
}

/** The storage bindings that some arrays take together. All tables of one type share theirs. */
export function bindingsFor(scope: Scope, arrays: Iterable<LoweredNode>): number {
  const bound = new Map([...arrays].map((array) => [array.operation.kind === "table" ? array.type : array, array]));
  return [...bound.values()].reduce((total, array) => total + scope.bindingsOf(array), 0);
}
