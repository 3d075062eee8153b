/** The ways to lower a graph: one choice of algorithms for each kind of transform in it. */
import { sizeForCost, volume } from "../../../math/sizes.ts";
import type { Computation } from "../../../pipeline/computation.ts";
import { type ArrayGraph, type ArrayNode, mapRoots, nodesOf, rootsOf } from "../../../pipeline/graph/nodes.ts";
import type { TileBudget } from "../../budget.ts";
import { convolutionSite } from "./convolution.ts";
import { LoweredGraph, type LoweredNode, type LoweredOperation } from "./lowered-graph.ts";
import { lowerReduction } from "./reduction.ts";
import type { Choice, Site, Surroundings } from "./site.ts";
import { surroundingsOf } from "./surroundings.ts";
import { type PartitionCache, transformSite } from "./transform.ts";

export interface Lowering {
  /** For people: the algorithm for each axis of each kind of transform. */
  algorithms: string[];
  /** A rough cost, by which lowerings are short-listed. */
  estimate: number;
  /** Before fusion, which may merge passes of different transforms. */
  passCount: number;
  /** Those of the transform that has the most, since its own are never joined. */
  leastPasses: number;
  /** Of all its choices together. */
  approach: string;
  lower(): ArrayGraph<LoweredOperation> & { nodes: LoweredGraph };
}

/** The sites with one key: a kind of transform. */
interface SiteClass {
  key: string;
  /** The elements that they transform in each run. */
  weight: number;
  count: number;
  /** Best first. */
  ranked: { place: number; estimate: number; choice: Choice }[];
}

/** What a transform loses if its neighbours cannot share its passes, in units of the time to copy its data. */
const UNSHARED_PASSES = 0.7;
/** Only the heaviest kinds of transform get more than their best choice tried. */
const VARIED_KINDS = 3;

function sitesOf(nodes: ArrayNode[], around: Surroundings): Site[] {
  const cache: PartitionCache = new Map();
  return nodes.flatMap((node) => {
    const { operation } = node;
    if (operation.kind === "transform") return [transformSite(node, operation, around, cache)];
    return operation.kind === "convolve" ? [convolutionSite(node, operation, around)] : [];
  });
}

/** Heaviest first. */
function kindsOf(sites: Site[], around: Surroundings): SiteClass[] {
  const hasNeighbours = sites.filter(({ result }) => !around.isConstant(result)).length > 1;
  const kinds = new Map<string, SiteClass>();
  for (const site of sites) {
    const rank = (): SiteClass["ranked"] =>
      site
        .choices()
        .map((choice, place) => {
          const loss = hasNeighbours && !choice.canSharePasses ? UNSHARED_PASSES : 0;
          return { place, choice, estimate: choice.estimate + loss };
        })
        .filter(({ estimate }) => Number.isFinite(estimate))
        .sort((a, b) => a.estimate - b.estimate);
    const kind = kinds.get(site.key) ?? { key: site.key, weight: 0, count: 0, ranked: rank() };
    kinds.set(site.key, kind);
    if (around.isConstant(site.result)) continue;
    kind.weight += sizeForCost(volume(site.result.shape));
    kind.count++;
  }
  return [...kinds.values()].sort((a, b) => b.weight - a.weight);
}

/** The passes take the transform's line. What it absorbed before itself counts for the first, and the rest for the last. */
function lowerSite(site: Site, choice: Choice, lowered: LoweredGraph, operands: LoweredNode[]): LoweredNode {
  const isOperand = (node: ArrayNode): boolean => site.operands.includes(node);
  const inside = nodesOf([site.result], isOperand).filter((node) => node.operands.length > 0 && !isOperand(node));
  const place = inside.findIndex(({ operation: { kind } }) => kind === "transform" || kind === "convolve");
  lowered.line = inside[place].line;
  const last = choice.lower(lowered, operands);
  const made = nodesOf([last], (node) => operands.includes(node));
  const absorb = (node: LoweredNode, absorbed: ArrayNode[]): void => {
    node.absorbedLines = [...(node.absorbedLines ?? []), ...absorbed.flatMap(({ line }) => line ?? [])];
  };
  absorb(made.find((node) => node.operands.includes(operands[0])) ?? last, inside.slice(0, place));
  absorb(last, inside.slice(place + 1));
  return last;
}

function lowerGraph(
  graph: ArrayGraph,
  nodes: ArrayNode[],
  sites: Site[],
  budget: TileBudget,
  choiceFor: (site: Site) => Choice,
) {
  const lowered = new LoweredGraph();
  const endingAt = new Map(sites.map((site) => [site.result, site]));
  const done = new Map<ArrayNode, LoweredNode | undefined>();
  const lowerNode = (node: ArrayNode): LoweredNode | undefined => {
    const { operation } = node;
    const site = endingAt.get(node);
    const operands = (site ?? node).operands.map((operand) => done.get(operand));
    // The node lies inside a site, which will stand for it.
    if (!operands.every((operand) => operand !== undefined)) return undefined;
    if (site) return lowerSite(site, choiceFor(site), lowered, operands);
    if (operation.kind === "transform" || operation.kind === "convolve") return undefined;
    if (operation.kind === "reduce")
      return lowerReduction(lowered, operation.name, operands[0], operation.axes, budget);
    return lowered.node(operation, ...operands);
  };
  for (const node of nodes) {
    lowered.line = node.line;
    done.set(node, lowerNode(node));
  }
  return { ...mapRoots(graph, (root) => done.get(root) as LoweredNode), nodes: lowered };
}

/** The most promising first. It is empty if some transform is too long for the budget. */
export function loweringsOf(computation: Computation, budget: TileBudget): Lowering[] {
  const nodes = nodesOf(rootsOf(computation.graph));
  const around = surroundingsOf(computation, budget);
  const sites = sitesOf(nodes, around);
  const kinds = kindsOf(sites, around);
  if (kinds.some(({ ranked }) => ranked.length === 0)) return [];
  const totalWeight = kinds.reduce((total, { weight }) => total + weight, 0) || 1;

  function loweringWith(varied?: SiteClass, rank = 0): Lowering {
    const picks = new Map(kinds.map((kind) => [kind.key, { kind, ...kind.ranked[kind === varied ? rank : 0] }]));
    const chosen = [...picks.values()];
    return {
      algorithms: [...new Set(chosen.map(({ choice }) => choice.algorithms.join("\n")))].flatMap((text) =>
        text.split("\n"),
      ),
      estimate: chosen.reduce((total, { kind, estimate }) => total + (kind.weight / totalWeight) * estimate, 0),
      passCount: chosen.reduce((total, { kind, choice }) => total + kind.count * choice.passCount, 0),
      leastPasses: Math.max(0, ...chosen.map(({ kind, choice }) => (kind.count > 0 ? choice.passCount : 0))),
      approach: chosen.map(({ choice }) => choice.approach).join(";"),
      lower: () =>
        lowerGraph(computation.graph, nodes, sites, budget, (site) => site.choices()[picks.get(site.key)?.place ?? 0]),
    };
  }

  const others = kinds
    .filter(({ weight }) => weight > 0)
    .slice(0, VARIED_KINDS)
    .flatMap((kind) => kind.ranked.slice(1).map((_, later) => loweringWith(kind, later + 1)));
  return [loweringWith(), ...others].sort((a, b) => a.estimate - b.estimate);
}
