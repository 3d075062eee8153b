/** Decides which values each group stores: those that later passes need, at the point where they are smallest. */
import { productOf } from "../../../math/number-theory.ts";
import { sameShape, sizeForCost, volume } from "../../../math/sizes.ts";
import { axesKept } from "../../../pipeline/graph/axes-kept.ts";
import { isView, nodesOf } from "../../../pipeline/graph/nodes.ts";
import { canScatter } from "../../../recipe/maps.ts";
import type { LoweredNode } from "../lowering/lowered-graph.ts";
import { type Group, groupOfOne, groupsOf, lineSizesOf } from "./groups.ts";
import { elementwiseMember } from "./members.ts";
import { bindingsFor, type Scope } from "./scope.ts";

/** How a group can compute a value that depends on its members. */
export interface Reach {
  /** The member or view that it is a pointwise function of, if there is just one. It needs no exchange then. */
  base?: LoweredNode;
  /** Its axis for each of the group's lines, if each of its elements is still in its line's tile. */
  lineAxes?: (number | undefined)[];
}

export interface FusedPass {
  group: Group;
  stored: LoweredNode[];
  /** For the values that depend on its members and on none of a later group. */
  reaches: Map<LoweredNode, Reach | undefined>;
}

const numbersIn = ({ shape, type }: LoweredNode): number => sizeForCost(volume(shape)) * (type === "complex" ? 2 : 1);
const totalNumbers = (nodes: Iterable<LoweredNode>): number =>
  [...nodes].reduce((total, node) => total + numbersIn(node), 0);

function reachOf(node: LoweredNode, { group, reaches }: FusedPass, scope: Scope): Reach | undefined {
  const own = node.operands.filter((operand) => reaches.has(operand));
  const known = own.flatMap((operand) => reaches.get(operand) ?? []);
  const sizes = lineSizesOf(group);
  const isAlike = (operand: LoweredNode): boolean => scope.entryRankOf(operand) === scope.entryRankOf(node);
  if (known.length < own.length || !own.every(isAlike)) return undefined;

  const options = own.map((operand, place) => {
    const kept = axesKept(node, operand);
    return known[place].lineAxes?.map((axis) =>
      axis !== undefined && kept.includes(axis) ? kept.indexOf(axis) : undefined,
    );
  });
  const [axes] = options;
  const keepsLines = options.every((each) =>
    sizes.every((size, line) => size === 1 || (each?.[line] ?? -1) === axes?.[line]),
  );
  const inTile = node.shape.filter((_, axis) => !axes?.includes(axis));
  const tile = productOf(inTile.map((size) => (typeof size === "number" ? size : Number.POSITIVE_INFINITY)));
  // A real value takes half the room of a complex one, and a half spectrum has one bin to spare.
  const lineAxes = axes && keepsLines && tile <= 2 * Math.min(scope.budget.tile, 16 * group.tile) ? axes : undefined;

  const { operation } = node;
  const staysHeld = operation.kind !== "remap" || canScatter(operation, node.operands[0].shape[operation.axis]);
  if (isView(node)) return staysHeld || lineAxes ? { base: node, lineAxes } : undefined;
  const [{ base }] = known;
  const hasOneBase = base && known.every((each) => each.base === base) && sameShape(base.shape, node.shape);
  if (hasOneBase) return { base, lineAxes };
  return lineAxes && { lineAxes };
}

/** Assigns each node to the latest pass that it depends on, and records there how that pass can compute it. */
function findReaches(passes: FusedPass[], scope: Scope): Map<LoweredNode, number> {
  const homes = new Map<LoweredNode, number>();
  for (const [place, { group, reaches }] of passes.entries())
    for (const { member, lines } of group.seats) {
      homes.set(member.node, place);
      const axes = lines.map(({ to }) => to);
      reaches.set(member.node, {
        base: member.node,
        lineAxes: member.lines.every(({ to }) => to !== undefined) && !member.isResident ? axes : undefined,
      });
    }
  for (const node of scope.nodes) {
    if (homes.has(node) || scope.isGiven(node)) continue;
    const home = Math.max(-1, ...node.operands.map((operand) => homes.get(operand) ?? -1));
    if (home < 0) continue;
    homes.set(node, home);
    passes[home].reaches.set(node, reachOf(node, passes[home], scope));
  }
  return homes;
}

function chooseStored(pass: FusedPass, scope: Scope, isInPass: (node: LoweredNode) => boolean): LoweredNode[] {
  const { reaches, group } = pass;
  const nodes = [...reaches.keys()].sort((a, b) => a.id - b.id);
  const members = new Set(group.seats.map(({ member }) => member.node));
  const inPass = (node: LoweredNode): LoweredNode[] => node.operands.filter((operand) => reaches.has(operand));
  const results = nodes.filter((node) => scope.roots.includes(node) && reaches.get(node));

  /**
   * The nodes to store: the pass's results, and for each value that later passes need, the nearest that `stores`
   * accepts.
   */
  function storing(stores: (node: LoweredNode) => boolean): Set<LoweredNode> {
    const isWanted = (node: LoweredNode): boolean =>
      scope.roots.includes(node) || scope.usersOf(node).some((user) => !isInPass(user));
    const wanted = new Set(nodes.filter(isWanted));
    const stored = new Set(results);
    for (const node of nodes.toReversed()) {
      if (!wanted.has(node) || stored.has(node)) continue;
      if (members.has(node) || stores(node)) stored.add(node);
      else for (const operand of inPass(node)) wanted.add(operand);
    }
    return stored;
  }

  /** The fewest numbers to store for a node alone: its own, or those of what it is made from. */
  const least = new Map<LoweredNode, number>();
  const leastBeneath = (node: LoweredNode): number =>
    [...new Set(inPass(node))].reduce((total, operand) => total + (least.get(operand) ?? 0), 0);
  const isSmallest = (node: LoweredNode): boolean =>
    reaches.get(node) !== undefined && numbersIn(node) <= leastBeneath(node);
  for (const node of nodes)
    least.set(node, members.has(node) || isSmallest(node) ? numbersIn(node) : leastBeneath(node));

  // Several small values may come from one member, and together be larger.
  const [late, early] = [storing(isSmallest), storing(() => false)];
  const isLateBetter = totalNumbers(late) <= totalNumbers(early) && late.size <= Math.max(1, early.size);
  return [...(isLateBetter ? late : early)].sort((a, b) => a.id - b.id);
}

/** About how many storage bindings a pass takes to store `stored`, with one for its twiddles. */
function bindingsToStore(stored: LoweredNode[], scope: Scope, isInMemory: (node: LoweredNode) => boolean): number {
  return 1 + bindingsFor(scope, [...stored, ...nodesOf(stored, isInMemory).filter(isInMemory)]);
}

/** The same pass, computing nothing after its members. */
function endingAtMembers(pass: FusedPass): FusedPass {
  const isMember = (node: LoweredNode): boolean => pass.group.seats.some(({ member }) => member.node === node);
  return {
    ...pass,
    reaches: new Map([...pass.reaches].map(([node, reach]) => [node, isMember(node) ? reach : undefined])),
  };
}

/** The passes that compute a scope's roots, in order. */
export function fusedPassesOf(scope: Scope): FusedPass[] {
  const passOf = (group: Group): FusedPass => ({ group, stored: [], reaches: new Map() });
  const passes = groupsOf(scope).map(passOf);
  const homes = findReaches(passes, scope);
  const isStored = new Set<LoweredNode>();
  const isInMemory = (node: LoweredNode): boolean => scope.isGiven(node) || isStored.has(node);
  for (const [place, whole] of passes.entries()) {
    const storing = (pass: FusedPass) => {
      const stored = chooseStored(pass, scope, (node) => homes.get(node) === place);
      return { pass: { ...pass, stored }, bindings: bindingsToStore(stored, scope, isInMemory) };
    };
    // With every value stored, or too few bindings for what follows its members, later passes compute that.
    const long = storing(scope.fusion.terms === 1 ? endingAtMembers(whole) : whole);
    const short = long.bindings > scope.bindings ? storing(endingAtMembers(whole)) : long;
    passes[place] = (short.bindings < long.bindings ? short : long).pass;
    for (const node of passes[place].stored) isStored.add(node);
  }

  const rest = [...new Set(scope.roots)].filter((root) => !isStored.has(root));
  return [
    ...passes,
    ...rest.map(
      (root): FusedPass => ({
        group: groupOfOne(elementwiseMember(root, false)),
        stored: [root],
        reaches: new Map([[root, { base: root }]]),
      }),
    ),
  ];
}
