/**
 * Decides where values lie between passes: under the result that will overwrite them where that is safe, and otherwise
 * in the first scratch buffer that is free. It works from the last pass back, so a value's last reader places it.
 */
import type { Size } from "../../../../runtime/program.ts";
import { greatest } from "../../../math/sizes.ts";
import type { Memory } from "../../../recipe/steps.ts";
import { type WrittenPass, writePass } from "../chains/writer.ts";
import type { FusedPass } from "../fusion/results.ts";
import type { Scope } from "../fusion/scope.ts";
import { byPosition, type LoweredNode } from "../lowering/lowered-graph.ts";
import { onlyChainOf, underSink } from "./in-place.ts";
import { bytesOf, entrySizeOf, named, type OwnedLayout, ownedMemory, packedMemory, workingFormat } from "./memory.ts";

/** Where a root must end up. */
export interface Destination {
  node: LoweredNode;
  memory: Memory;
  /** Whether later passes may read the value back from there, and earlier ones keep their own values there. */
  isReadable: boolean;
  isReusable: boolean;
  /** Whether passes still need what lies there, so that the value waits in scratch and is copied at the end. */
  isLate?: boolean;
}

export interface PlacementRequest extends OwnedLayout {
  scope: Scope;
  given(node: LoweredNode): Memory;
  destinations: Destination[];
  /** No pass reads the buffer that it writes. That takes more scratch, but loads from a read-only buffer are faster. */
  apart: boolean;
}

export interface ScratchSize {
  entryBytes: Size;
  bytes: Size;
}

export interface Placement {
  passes: WrittenPass[];
  /** Of `scratch0` and on. */
  scratch: ScratchSize[];
}

export const scratchName = (slot: number): string => `scratch${slot}`;

export function placeValues(fused: FusedPass[], request: PlacementRequest): Placement {
  const { scope, destinations, entries, precision } = request;
  const makers = new Map(fused.flatMap(({ stored }, place) => stored.map((node) => [node, place])));
  const homes = new Map(
    destinations.filter(({ isReadable, isLate }) => isReadable && !isLate).map(({ node, memory }) => [node, memory]),
  );
  const reusable = new Set(
    destinations.filter(({ isReusable, isLate }) => isReusable && !isLate).map(({ memory }) => memory.buffer),
  );
  /** The value that each scratch buffer holds at the pass being placed. */
  const tenants: (LoweredNode | undefined)[] = [];
  const scratch: ScratchSize[] = [];

  const inBuffer = (buffer: string, node: LoweredNode): Memory =>
    ownedMemory(buffer, node, { ...request, entries: scope.entryRankOf(node) === undefined ? undefined : entries });

  function placeInScratch(node: LoweredNode): void {
    const slot = [...tenants, undefined].indexOf(undefined);
    const memory = inBuffer(scratchName(slot), node);
    const [needed, before = needed] = [bytesOf(memory), scratch[slot]];
    scratch[slot] = {
      entryBytes: greatest(before.entryBytes, needed.entryBytes),
      bytes: greatest(before.bytes, needed.bytes),
    };
    tenants[slot] = node;
    reusable.add(memory.buffer);
    homes.set(node, memory);
  }

  function sinksOf(node: LoweredNode): Memory[] {
    const direct = destinations.filter((each) => each.node === node && !each.isLate).map(({ memory }) => memory);
    return [...new Set([...direct, homes.get(node)])].filter((memory) => memory !== undefined);
  }

  const write = (place: number): WrittenPass =>
    writePass(fused[place], scope, {
      entries: entries ? entrySizeOf(entries) : 1,
      has: (node) => scope.isGiven(node) || (makers.get(node) ?? place) < place,
      source: (node) => (scope.isGiven(node) ? request.given(node) : (homes.get(node) ?? inBuffer("unplaced", node))),
      sinks: sinksOf,
      blank: (dims) => ({ ...packedMemory("blank", dims, false, workingFormat(precision)), absent: true }),
    });

  function placeUnderSink({ pass, reads }: WrittenPass, unplaced: LoweredNode[]): void {
    const chain = onlyChainOf(pass);
    // The stream is read last, after the operands beside it.
    const streamed = reads.at(-1) as LoweredNode;
    if (request.apart || chain?.source.buffer !== "unplaced" || !reusable.has(chain.sink.buffer)) return;
    if (!unplaced.includes(streamed) || reads.indexOf(streamed) < reads.length - 1) return;
    const memory = underSink(chain);
    if (!memory) return;
    homes.set(streamed, memory);
    const slot = tenants.findIndex((_, each) => scratchName(each) === memory.buffer);
    if (slot >= 0) tenants[slot] = streamed;
  }

  const late = destinations.filter(({ isLate }) => isLate);
  for (const { node } of late) if (!homes.has(node)) placeInScratch(node);
  const passes: WrittenPass[] = [];
  for (let place = fused.length - 1; place >= 0; place--) {
    const trial = write(place);
    const unplaced = [...new Set(trial.reads)].filter((node) => !scope.isGiven(node) && !homes.has(node));
    placeUnderSink(trial, unplaced);
    for (const node of unplaced) if (!homes.has(node)) placeInScratch(node);
    passes[place] = unplaced.length > 0 ? write(place) : trial;
    for (const [slot, tenant] of tenants.entries())
      if (tenant && makers.get(tenant) === place) tenants[slot] = undefined;
  }

  const copies = late.map(({ node, memory }): WrittenPass => {
    const [source, sink] = [homes.get(node) as Memory, memory].map((each) => named(each, byPosition(node).names));
    const lines = source.dims.map(({ name, size }) => ({ name, size }));
    return { pass: { chains: [{ source, before: [], body: [], after: [], sink }], lines }, reads: [node], lines: [] };
  });
  return { passes: [...passes, ...copies], scratch };
}
