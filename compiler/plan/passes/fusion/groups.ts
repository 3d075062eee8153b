/**
 * Puts members that can share a tile into one *group*, which becomes one pass.
 *
 * Each group has dimensions along which its work is independent, its lines. When two groups join, a line stays one if
 * every value that passes between them keeps its position along it. The tile must hold the other dimensions whole, and
 * the join fails if it cannot.
 */
import type { Size } from "../../../../runtime/program.ts";
import { productOf } from "../../../math/number-theory.ts";
import { sameSize } from "../../../math/sizes.ts";
import type { AxisMap } from "../../../pipeline/graph/axes-kept.ts";
import type { LoweredNode } from "../lowering/lowered-graph.ts";
import { type Feeds, feedsOf, feedsThrough } from "./feeds.ts";
import { longExpressions } from "./long-expressions.ts";
import { elementwiseMember, type Line, type Member, memberOf, pointwiseMember } from "./members.ts";
import { bindingsFor, type Scope } from "./scope.ts";

/** A member's place in a group. `lines` are the member's own, in the order of the group's. */
export interface Seat {
  member: Member;
  lines: Line[];
  /** What feeds its operand. */
  feeds: Feeds;
}

export interface Group {
  /** Operands first. */
  seats: Seat[];
  /** The values of one line that the tile must hold at once, for each field. */
  tile: number;
  /** The arrays that it may have to hold side by side. */
  fields: number;
}

/** Each fold is little code, but a pass must not grow without end. */
const MOST_MEMBERS = 16;
/** What a pass binds beside the arrays that its members read: at least its twiddles and a result. */
const OTHER_BINDINGS = 2;

export const lineSizesOf = ({ seats }: Group): Size[] => seats[0].lines.map(({ size }) => size);

const firstIdOf = ({ seats }: Group): number => seats[0].member.node.id;
const lastIdOf = ({ seats }: Group): number => seats[seats.length - 1].member.node.id;

export const groupOfOne = (member: Member, feeds: Feeds = new Map()): Group => ({
  seats: [{ member, lines: member.lines, feeds }],
  tile: member.tile,
  fields: 1,
});

/** Whether line `a` of one group and line `b` of another may become one line. */
type Agreement = (a: number, b: number) => boolean;

const sourceAxis = ({ from }: Line, axes: AxisMap): number | undefined => (from === undefined ? undefined : axes[from]);

class Grouping {
  readonly #scope: Scope;
  readonly #groups = new Map<LoweredNode, Group>();
  /** The members that read each member or array. */
  readonly #readers = new Map<LoweredNode, LoweredNode[]>();
  /** A group is deeper than all that it depends on. That keeps the search for a detour short, however long a loop is. */
  readonly #depths = new WeakMap<Group, number>();

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  #producersOf({ seats }: Group): Group[] {
    const sources = seats.flatMap(({ feeds }) => [...feeds.keys()]);
    return [...new Set(sources.flatMap((source) => this.#groups.get(source) ?? []))];
  }

  #depthOf(group: Group): number {
    return this.#depths.get(group) ?? 0;
  }

  /** Records a new group, and deepens those that depend on it as far as they need. */
  #record(group: Group): void {
    for (const { member } of group.seats) this.#groups.set(member.node, group);
    this.#depths.set(group, 1 + Math.max(0, ...this.#producersOf(group).map((producer) => this.#depthOf(producer))));
    const deepened = [group];
    for (const producer of deepened)
      for (const reader of producer.seats.flatMap(({ member }) => this.#readers.get(member.node) ?? [])) {
        const consumer = this.#groupOf(reader);
        if (consumer === producer || this.#depthOf(consumer) > this.#depthOf(producer)) continue;
        this.#depths.set(consumer, this.#depthOf(producer) + 1);
        deepened.push(consumer);
      }
  }

  /** Whether `later` depends on `earlier` through some third group, which would have to run between the two. */
  #hasDetour(earlier: Group, later: Group): boolean {
    const reached = new Set(this.#producersOf(later).filter((group) => group !== earlier && group !== later));
    for (const group of reached)
      for (const producer of this.#producersOf(group)) {
        if (producer === earlier) return true;
        if (this.#depthOf(producer) > this.#depthOf(earlier)) reached.add(producer);
      }
    return false;
  }

  /**
   * A constraint on the lines for each value that `consumer` reads from `producer`. Undefined if one must go through
   * memory.
   */
  #handOvers(producer: Group, consumer: Group): Agreement[] | undefined {
    const agreements: Agreement[] = [];
    for (const giver of producer.seats)
      for (const taker of consumer.seats) {
        const axes = taker.feeds.get(giver.member.node);
        if (!axes) continue;
        // A filterbank's tile cannot grow, which suits only another filterbank.
        const gives = giver.member.givesInTile || (giver.member.isResident && taker.member.isResident);
        if (!gives || !taker.member.takesFromTile) return undefined;
        agreements.push((a, b) => sourceAxis(taker.lines[b], axes) === giver.lines[a].to);
      }
    return agreements;
  }

  /** Joins two groups on the lines that all `agreements` allow. */
  #join(first: Group, second: Group, agreements: Agreement[], fields: number, mayGrow: boolean): boolean {
    const { budget, fusion, entryRankOf } = this.#scope;
    const [entryRank, other] = [first, second].map(({ seats }) => entryRankOf(seats[0].member.node));
    const seats = [...first.seats, ...second.seats];
    const transforms = seats.filter(({ member }) => member.node.operation.kind === "work").length;
    if (entryRank !== other || transforms > fusion.transforms || seats.length > MOST_MEMBERS) return false;

    const [sizes, otherSizes] = [first, second].map(lineSizesOf);
    const pairs = sizes.flatMap((size, a) => {
      const agrees = (b: number): boolean =>
        Math.min(a, b) < (entryRank ?? 0) ? a === b : agreements.every((agreement) => agreement(a, b));
      const b = otherSizes.findIndex((otherSize, line) => sameSize(size, otherSize) && agrees(line));
      return b < 0 ? [] : [[a, b]];
    });
    const growths = [sizes, otherSizes].map((own, side) => {
      const unpaired = own.filter((_, line) => !pairs.some((pair) => pair[side] === line));
      return productOf(unpaired.map((size) => (typeof size === "number" ? size : Number.POSITIVE_INFINITY)));
    });
    const grows = growths.some((growth) => growth > 1);
    if (grows && (!mayGrow || seats.some(({ member }) => member.isResident))) return false;
    const tile = Math.max(first.tile * growths[0], second.tile * growths[1]);
    if (fields > fusion.fields || tile * fields > budget.tile) return false;
    const read = seats.flatMap(({ feeds }) => [...feeds.keys()]);
    const loaded = read.filter((source) => !seats.some(({ member }) => member.node === source));
    if (bindingsFor(this.#scope, loaded) + OTHER_BINDINGS > this.#scope.bindings) return false;
    if (this.#hasDetour(first, second) || this.#hasDetour(second, first)) return false;

    const reseated = [first, second].flatMap((group, side) =>
      group.seats.map((seat) => ({ ...seat, lines: pairs.map((pair) => seat.lines[pair[side]]) })),
    );
    // A pass has one loop, and no tile holds its dimension.
    const serial = reseated.flatMap(({ member, lines }) =>
      member.lines.filter(({ isSerial }) => isSerial).map((line) => lines.indexOf(line)),
    );
    if (serial.some((line) => line < 0 || line !== serial[0])) return false;
    const joined = { seats: reseated.sort((a, b) => a.member.node.id - b.member.node.id), tile, fields };
    this.#record(joined);
    return true;
  }

  #groupOf(node: LoweredNode): Group {
    return this.#groups.get(node) as Group;
  }

  /** Adds a member, and joins it to those that make its operand where it can. */
  add(member: Member, feeds: Feeds): void {
    const { node } = member;
    for (const source of feeds.keys()) {
      if (!this.#readers.has(source)) this.#readers.set(source, []);
      this.#readers.get(source)?.push(node);
    }
    this.#record(groupOfOne(member, feeds));
    if (this.#scope.fusion.transforms === 0) return;
    // The latest first, since it may depend on the others.
    for (const source of [...feeds.keys()].sort((a, b) => b.id - a.id)) {
      const [producer, own] = [this.#groups.get(source), this.#groupOf(node)];
      if (!producer || producer === own) continue;
      const [forth, back] = [this.#handOvers(producer, own), this.#handOvers(own, producer)];
      if (!forth || !back) continue;
      const agreements = [
        ...forth,
        ...back.map(
          (agreement): Agreement =>
            (a, b) =>
              agreement(b, a),
        ),
      ];
      // A member's operands are all in registers at once, a field each. A fold's result is too small to count.
      const waits = own.seats.length > 1 && source.operation.kind === "work";
      const fields = Math.max(producer.fields, own.fields + Number(waits));
      this.#join(producer, own, agreements, fields, true);
    }
  }

  /** Joins transforms that read one large array in the same tiles, so that all but the first find it in the cache. */
  joinSiblings(): void {
    const latestReader = new Map<LoweredNode, LoweredNode>();
    for (const node of [...this.#groups.keys()]) {
      const seatOf = (each: LoweredNode): Seat =>
        this.#groupOf(each).seats.find(({ member }) => member.node === each) as Seat;
      const isWhole = (source: LoweredNode, { feeds, member }: Seat): boolean =>
        member.lines.every((line) => line.size === 1 || sourceAxis(line, feeds.get(source) as AxisMap) !== undefined);
      if (node.operation.kind !== "work") continue;
      for (const source of seatOf(node).feeds.keys()) {
        if (!isWhole(source, seatOf(node))) continue;
        const sibling = latestReader.get(source);
        latestReader.set(source, node);
        if (!sibling) continue;
        const [first, second] = [sibling, node].map((each) => this.#groupOf(each));
        const areApart =
          first !== second && !this.#producersOf(first).includes(second) && !this.#producersOf(second).includes(first);
        if (!areApart || first.tile !== second.tile) continue;
        const axisOf = (seat: Seat, line: number) => sourceAxis(seat.lines[line], seat.feeds.get(source) as AxisMap);
        const readAlike: Agreement = (a, b) => axisOf(seatOf(sibling), a) === axisOf(seatOf(node), b);
        this.#join(first, second, [readAlike], Math.max(first.fields, second.fields), false);
      }
    }
  }

  /** Each group after those that it depends on. */
  inOrder(): Group[] {
    const ordered = new Set<Group>();
    const pending = [...new Set(this.#groups.values())].sort((a, b) => lastIdOf(b) - lastIdOf(a));
    for (let group = pending.pop(); group; group = pending.pop()) {
      const missing = this.#producersOf(group).filter((producer) => producer !== group && !ordered.has(producer));
      if (missing.length > 0) pending.push(group, ...missing.sort((a, b) => firstIdOf(b) - firstIdOf(a)));
      else ordered.add(group);
    }
    return [...ordered];
  }
}

/** The groups, in the order to run them. */
export function groupsOf(scope: Scope): Group[] {
  const members = new Map<LoweredNode, Member>();
  for (const node of scope.nodes) {
    const member = scope.isGiven(node) ? undefined : memberOf(node, scope.budget);
    if (member) members.set(node, member);
  }
  const { stored: long, runningValues } = longExpressions(scope, (node) => members.has(node));
  for (const node of long)
    members.set(node, runningValues.has(node) ? pointwiseMember(node) : elementwiseMember(node, false));
  const seenFrom = feedsOf(scope, (node) => members.has(node));

  const grouping = new Grouping(scope);
  for (const node of scope.nodes) {
    const member = members.get(node);
    if (member) grouping.add(member, long.has(node) ? feedsThrough(node, seenFrom) : seenFrom(node.operands[0]));
  }
  if (scope.fusion.fields > 1) grouping.joinSiblings();
  return grouping.inOrder();
}
