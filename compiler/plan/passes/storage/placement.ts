/**
 * Decides where values lie between passes. Where it is safe, a value goes into the buffer that its reader writes, so that
 * the reader works in place. Otherwise it takes the first free scratch buffer. This works from the last pass back, so a
 * value is placed when its last reader is.
 */
import type { Size } from "../../../../runtime/program.ts";
import { greatest } from "../../../math/sizes.ts";
import type { Memory } from "../../../recipe/steps.ts";
import { type WrittenPass, writePass } from "../chains/writer.ts";
import type { FusedPass } from "../fusion/results.ts";
import type { Scope } from "../fusion/scope.ts";
import { byPosition, type LoweredNode } from "../lowering/lowered-graph.ts";
import { onlyChainOf, sourceInSink } from "./in-place.ts";
import { bytesOf, entrySizeOf, named, type OwnedLayout, ownedMemory, packedMemory, workingFormat } from "./memory.ts";

/** Where a root must end up. */
export interface Destination {
  node: LoweredNode;
  memory: Memory;
  /** Whether later passes may read the value back from there. */
  isReadable: boolean;
  /** Whether earlier passes may use the buffer as scratch. */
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

/** Stands for the buffer of a value that has none yet. */
const unplacedName = ({ id }: LoweredNode): string => `unplaced${id}`;

export function placeValues(fused: FusedPass[], request: PlacementRequest): Placement {
  const { scope, destinations, entries, precision } = request;
  const producers = new Map(fused.flatMap(({ stored }, place) => stored.map((node) => [node, place])));
  const locations = new Map(
    destinations.filter(({ isReadable, isLate }) => isReadable && !isLate).map(({ node, memory }) => [node, memory]),
  );
  const reusable = new Set(
    destinations.filter(({ isReusable, isLate }) => isReusable && !isLate).map(({ memory }) => memory.buffer),
  );
  /** The value that each scratch buffer holds at the pass being placed. */
  const contents: (LoweredNode | undefined)[] = [];
  const scratch: ScratchSize[] = [];

  const inBuffer = (buffer: string, node: LoweredNode): Memory =>
    ownedMemory(buffer, node, { ...request, entries: scope.entryRankOf(node) === undefined ? undefined : entries });

  function placeInScratch(node: LoweredNode): void {
    const slot = [...contents, undefined].indexOf(undefined);
    const memory = inBuffer(scratchName(slot), node);
    const [needed, before = needed] = [bytesOf(memory), scratch[slot]];
    scratch[slot] = {
      entryBytes: greatest(before.entryBytes, needed.entryBytes),
      bytes: greatest(before.bytes, needed.bytes),
    };
    contents[slot] = node;
    reusable.add(memory.buffer);
    locations.set(node, memory);
  }

  function sinksOf(node: LoweredNode): Memory[] {
    const direct = destinations.filter((each) => each.node === node && !each.isLate).map(({ memory }) => memory);
    return [...new Set([...direct, locations.get(node)])].filter((memory) => memory !== undefined);
  }

  const write = (place: number): WrittenPass =>
    writePass(fused[place], scope, {
      entries: entries ? entrySizeOf(entries) : 1,
      has: (node) => scope.isGiven(node) || (producers.get(node) ?? place) < place,
      source: (node) =>
        scope.isGiven(node) ? request.given(node) : (locations.get(node) ?? inBuffer(unplacedName(node), node)),
      sinks: sinksOf,
      blank: (dims) => ({ ...packedMemory("blank", dims, false, workingFormat(precision)), absent: true }),
    });

  function placeInSink({ pass, reads }: WrittenPass): void {
    const chain = onlyChainOf(pass);
    // A chain's source is read last, unless the steps after its transforms have operands.
    const streamed = reads.at(-1);
    if (!streamed || chain?.source.buffer !== unplacedName(streamed)) return;
    if (request.apart || !reusable.has(chain.sink.buffer) || reads.indexOf(streamed) < reads.length - 1) return;
    const memory = sourceInSink(chain);
    if (!memory) return;
    locations.set(streamed, memory);
    const slot = contents.findIndex((_, each) => scratchName(each) === memory.buffer);
    if (slot >= 0) contents[slot] = streamed;
  }

  const late = destinations.filter(({ isLate }) => isLate);
  for (const { node } of late) if (!locations.has(node)) placeInScratch(node);
  const passes: WrittenPass[] = [];
  for (let place = fused.length - 1; place >= 0; place--) {
    const trial = write(place);
    const unplaced = [...new Set(trial.reads)].filter((node) => !scope.isGiven(node) && !locations.has(node));
    placeInSink(trial);
    for (const node of unplaced) if (!locations.has(node)) placeInScratch(node);
    passes[place] = unplaced.length > 0 ? write(place) : trial;
    for (const [slot, content] of contents.entries())
      if (content && producers.get(content) === place) contents[slot] = undefined;
  }

  const copies = late.map(({ node, memory }): WrittenPass => {
    const [source, sink] = [locations.get(node) as Memory, memory].map((each) => named(each, byPosition(node).names));
    const lines = source.dims.map(({ name, size }) => ({ name, size }));
    return { pass: { chains: [{ source, before: [], body: [], after: [], sink }], lines }, reads: [node], lines: [] };
  });
  return { passes: [...passes, ...copies], scratch };
}
