/** Writes a fused pass as chains of steps: one for each member, and one for each value that it stores. */

import { isView } from "../../../pipeline/graph/nodes.ts";
import { canScatter, isSplit, scatterMapOf } from "../../../recipe/maps.ts";
import { type Dim, ENTRY, type Field, type Memory, type UntiledStep } from "../../../recipe/steps.ts";
import { scattering } from "../../algorithms/axis-algorithm.ts";
import { lineSizesOf, type Seat } from "../fusion/groups.ts";
import type { FusedPass } from "../fusion/results.ts";
import type { Scope } from "../fusion/scope.ts";
import { dimsOf, type LoweredNode } from "../lowering/lowered-graph.ts";
import { named, type Storage } from "../storage/memory.ts";
import type { UntiledChain, UntiledPass } from "../untiled-pass.ts";
import { joinChains } from "./join.ts";
import { lineNamesOf, namesAlongLines, renamed, renamingOf } from "./names.ts";
import { Reader } from "./reader.ts";

export interface WrittenPass {
  pass: UntiledPass;
  /** The stored nodes that it reads, once for each place that does. */
  reads: LoweredNode[];
  /** The lines of source that it computes. */
  lines: number[];
}

/** A chain that has no sink yet, with the names of its result's axes. */
interface OpenChain extends Omit<UntiledChain, "sink"> {
  names: string[];
}

class PassWriter {
  readonly #fused: FusedPass;
  readonly #scope: Scope;
  readonly #storage: Storage;
  readonly #lineNames: string[];
  readonly #seats: Map<LoweredNode, Seat>;
  readonly #entryRank: number | undefined;
  readonly #reader: Reader;
  readonly #chains: UntiledChain[] = [];
  /** The values that the tile holds, with the names that each was made with. */
  readonly #fields = new Map<LoweredNode, { field: string; names: string[] }>();
  readonly #reads: LoweredNode[] = [];
  readonly #lines = new Set<number>();

  constructor(fused: FusedPass, scope: Scope, storage: Storage) {
    this.#fused = fused;
    this.#scope = scope;
    this.#storage = storage;
    this.#lineNames = lineNamesOf(fused.group);
    this.#seats = new Map(fused.group.seats.map((seat) => [seat.member.node, seat]));
    this.#entryRank = scope.entryRankOf(fused.group.seats[0].member.node);
    this.#reader = new Reader({
      find: (node, names) => (this.#isField(node) ? this.#field(node, names) : this.#memory(node, names)),
      has: (node) => this.#isField(node) || this.#isInMemory(node),
      blank: (node, names) => this.#blank(node, names),
      merit: (node) => (fused.reaches.has(node) ? 2 : Number(scope.entryRankOf(node) === this.#entryRank)),
      note: (node) => this.#note(node),
    });
  }

  #note({ line, absorbedLines = [] }: LoweredNode): void {
    for (const each of [line ?? [], absorbedLines].flat()) this.#lines.add(each);
  }

  #isInMemory(node: LoweredNode): boolean {
    return !this.#fused.reaches.has(node) && this.#storage.has(node);
  }

  #memory(node: LoweredNode, names: string[]): Memory | undefined {
    if (!this.#isInMemory(node)) return undefined;
    this.#reads.push(node);
    return named(this.#storage.source(node), names);
  }

  /** In place of the axes that number the entries, a pass has one dimension. */
  #withEntry(dims: readonly Dim[]): Dim[] {
    if (this.#entryRank === undefined) return [...dims];
    return [{ name: ENTRY, size: this.#storage.entries }, ...dims.slice(this.#entryRank)];
  }

  #blank(node: LoweredNode, names: string[]): Memory {
    const dims = dimsOf({ node, names });
    return this.#storage.blank(this.#scope.entryRankOf(node) === this.#entryRank ? this.#withEntry(dims) : dims);
  }

  #membersUnder(node: LoweredNode): Set<LoweredNode> {
    const reached = new Set([node]);
    for (const each of reached)
      if (!this.#seats.has(each))
        for (const operand of each.operands) if (this.#fused.reaches.has(operand)) reached.add(operand);
    return new Set([...reached].filter((each) => this.#seats.has(each)));
  }

  /**
   * Members are fields. So is a function of several members that must wait for others: one field takes fewer registers.
   */
  #isField(node: LoweredNode): boolean {
    if (this.#seats.has(node)) return true;
    const [user, ...more] = this.#scope.usersOf(node);
    if (node.operation.kind !== "pointwise" || !user || more.length > 0 || !this.#fused.reaches.get(node)?.lineAxes)
      return false;
    const later = user.operands.slice(user.operands.lastIndexOf(node) + 1);
    const own = this.#membersUnder(node);
    const others = later.flatMap((operand) => [...this.#membersUnder(operand)]);
    return own.size > 1 && others.length > 0 && !others.some((member) => own.has(member));
  }

  /** Writes a field's chain when it is first asked for. */
  #madeField(node: LoweredNode): { field: string; names: string[] } {
    let made = this.#fields.get(node);
    if (!made) {
      const seat = this.#seats.get(node);
      const { names, ...chain } = seat ? this.#memberChain(seat) : this.#computeHeld(node);
      made = { field: `field${this.#fields.size}`, names };
      this.#fields.set(node, made);
      this.#chains.push({ ...chain, sink: this.#field(node, names) });
    }
    return made;
  }

  #field(node: LoweredNode, names: string[]): Field {
    const { field } = this.#madeField(node);
    return { field, dims: this.#withEntry(dimsOf({ node, names })), complex: node.type === "complex" };
  }

  /** A chain's source must have the entry dimension. An array without it is read as an operand, with a blank source. */
  #opening(node: LoweredNode, names: string[], compute = false): Pick<OpenChain, "source" | "before"> {
    const operand = compute ? this.#reader.compute(node, names) : this.#reader.read(node, names);
    const hasEntries = operand.source.dims[0]?.name === ENTRY;
    if (hasEntries || this.#entryRank === undefined) return { source: operand.source, before: operand.steps };
    return {
      source: this.#storage.blank(this.#withEntry(dimsOf({ node, names }))),
      before: [{ kind: "expression", terms: [{ kind: "operand", type: node.type, operand }] }],
    };
  }

  #memberChain(seat: Seat): OpenChain {
    const { node } = seat.member;
    const { operation, operands, shape, type } = node;
    this.#note(node);
    if (operation.kind === "work") {
      const rename = renamingOf(seat, this.#lineNames);
      const { load, body, store } = renamed(operation.work, rename);
      const { source, before } = this.#opening(operands[0], operation.from.map(rename));
      const names = operation.to.map(rename);
      if (load.length + body.length + store.length === 0) return { source, before, body, after: [], names };
      return {
        source,
        before: [...before, { kind: "normalizeExponent" }, ...load],
        body,
        after: [...store, { kind: "restoreExponent" }],
        names,
      };
    }
    const names = namesAlongLines(
      shape.length,
      seat.lines.map(({ from, to }) => to ?? from),
      this.#lineNames,
    );
    const reducing = (from: string[], step: UntiledStep): OpenChain => {
      const { source, before } = this.#opening(operands[0], from);
      return { source, before: [...before, step], body: [], after: [], names };
    };
    if (operation.kind === "fold") {
      const over = { name: this.#reader.freshName(), size: operands[0].shape[operation.axis] };
      const { stripAxis, ...window } = operation.window ?? { samples: 0 };
      return reducing(names.toSpliced(operation.axis, 0, over.name), {
        kind: "fold",
        name: operation.name,
        type,
        over,
        ...(operation.window && { window: { ...window, ...(stripAxis !== undefined && { strip: names[stripAxis] }) } }),
      });
    }
    if (operation.kind === "accumulate") {
      const { axis, name, count, overlap } = operation;
      const [turns, samples] = [axis + 1, axis + 2].map((each) => ({
        name: names[each],
        size: operands[0].shape[each] as number,
      }));
      const step: UntiledStep = {
        kind: "accumulate",
        name,
        count,
        type,
        blocks: names[axis],
        turns,
        ...(overlap && { overlap: { ...overlap, samples } }),
      };
      return { ...this.#opening(operands[0], names), body: [], after: [step], names };
    }
    if (operation.kind === "filterbank")
      return reducing(names, { kind: "filterbank", dim: names[operation.axis], rows: operation.rows });
    if (operation.kind === "overlapAdd") {
      const { axis, hop, padding, window } = operation;
      const [frames, samples] = [axis, axis + 1].map((each) => operands[0].shape[each]);
      const step: UntiledStep = {
        kind: "overlapAdd",
        frames: { name: this.#reader.freshName(), size: frames },
        samples: { name: names[axis], size: samples as number, weight: 1 },
        time: { name: names[axis], size: shape[axis] },
        hop,
        padding,
        window,
      };
      return reducing(names.toSpliced(axis, 0, step.frames.name), step);
    }
    return { ...this.#opening(node, names, true), body: [], after: [], names };
  }

  /** The chain from a field to a node that depends on it. Values stay in their registers wherever they can. */
  #held(node: LoweredNode): OpenChain {
    if (!this.#isField(node)) return this.#computeHeld(node);
    const { names } = this.#madeField(node);
    return { source: this.#field(node, names), before: [], body: [], after: [], names };
  }

  #computeHeld(node: LoweredNode): OpenChain {
    const { operation, operands, shape } = node;
    const then = (chain: OpenChain, steps: UntiledStep[], names = chain.names): OpenChain => ({
      ...chain,
      after: [...chain.after, ...steps],
      names,
    });
    const { lineAxes = [] } = this.#fused.reaches.get(node) ?? {};
    const afresh = (): OpenChain => {
      const names = namesAlongLines(shape.length, lineAxes, this.#lineNames);
      return { ...this.#opening(node, names, true), body: [], after: [], names };
    };
    if (!isView(node)) {
      const streamed = operation.kind === "hook" ? operands[0] : this.#reader.streamedOperand(node);
      if (!streamed || !this.#fused.reaches.has(streamed)) return afresh();
      const chain = this.#held(streamed);
      return then(chain, [this.#reader.pointwiseStep(node, chain.names, streamed)]);
    }
    const [operand] = operands;
    if (operation.kind === "remap" && !canScatter(operation, operand.shape[operation.axis])) return afresh();
    const chain = this.#held(operand);
    const dims = dimsOf({ node: operand, names: chain.names });
    const fresh = (size: Dim["size"]): Dim => ({ name: this.#reader.freshName(), size });
    if (operation.kind === "permute")
      return then(
        chain,
        [],
        operation.order.map((axis) => (axis === null ? this.#reader.freshName() : chain.names[axis])),
      );
    if (operation.kind === "remap" && !isSplit(operation, operand.shape[operation.axis])) {
      const map = scatterMapOf(operation, dims[operation.axis]);
      return then(chain, map ? [scattering(map)] : []);
    }
    if (operation.kind !== "merge" && operation.kind !== "remap") return afresh();
    const { axis } = operation;
    const [taken, made] = operation.kind === "merge" ? [operation.count, 1] : [1, operation.digits.length];
    const [from, to] = [dims.slice(axis, axis + taken), shape.slice(axis, axis + made).map(fresh)];
    return then(
      chain,
      [{ kind: "reshape", from, to }],
      chain.names.toSpliced(axis, taken, ...to.map(({ name }) => name)),
    );
  }

  write(): WrittenPass {
    for (const node of this.#fused.stored)
      for (const sink of this.#storage.sinks(node)) {
        const { names, ...chain } = this.#held(node);
        this.#chains.push({ ...chain, sink: named(sink, names) });
      }
    const sizes = lineSizesOf(this.#fused.group);
    const lines = this.#withEntry(this.#lineNames.map((name, line) => ({ name, size: sizes[line] })));
    return {
      pass: { chains: joinChains(this.#chains), lines },
      reads: this.#reads,
      lines: [...this.#lines],
    };
  }
}

export const writePass = (fused: FusedPass, scope: Scope, storage: Storage): WrittenPass =>
  new PassWriter(fused, scope, storage).write();
