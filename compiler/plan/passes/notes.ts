/** For `explain`: which lines of a pipeline went into a pass, and why it stores what it does. */
import type { PassNotes } from "../../recipe/pass.ts";
import type { WrittenPass } from "./chains/writer.ts";
import type { FusedPass } from "./fusion/results.ts";
import type { LoweredNode } from "./lowering/lowered-graph.ts";

function reasonToStore(node: LoweredNode, readers: FusedPass[]): string {
  const [{ node: next, takesFromTile }] = readers[0].group.seats.map(({ member }) => member);
  const { operation } = next;
  if (operation.kind === "work" && operation.continues) return "its transform does not fit one tile";
  if ([node.operation, operation].some(({ kind }) => kind === "fold" || kind === "accumulate"))
    return "a reduction spans several tiles";
  if (operation.kind === "overlapAdd") return "its frames are added across tiles";
  if (readers.length > 1) return "several passes read it";
  if (takesFromTile || operation.kind === "work") return "one tile cannot hold all that the next transform needs";
  return "what follows reads across tiles, or is too long for the same pass";
}

/** Each line once, in order. */
export const linesIn = (passes: { lines: number[] }[]): number[] =>
  [...new Set(passes.flatMap(({ lines }) => lines))].sort((a, b) => a - b);

/** One shader may serve several lines that do the same. */
export const mergeNotes = (notes: PassNotes[]): PassNotes => ({
  lines: linesIn(notes),
  stores: [...new Map(notes.flatMap(({ stores }) => stores).map((store) => [JSON.stringify(store), store])).values()],
});

/** `results` names the roots. The passes past the fused ones are copies. */
export function notesOf(fused: FusedPass[], written: WrittenPass[], results: Map<LoweredNode, string>): PassNotes[] {
  const readers = new Map<LoweredNode, FusedPass[]>();
  for (const [place, pass] of fused.entries())
    for (const node of new Set(written[place].reads)) readers.set(node, [...(readers.get(node) ?? []), pass]);
  return written.map(({ lines }, place) => ({
    lines,
    stores: fused[place]?.stored.map((node) => ({
      ...(node.line !== undefined && { line: node.line }),
      reason: results.get(node) ?? reasonToStore(node, readers.get(node) as FusedPass[]),
    })) ?? [{ reason: "earlier passes still needed what it replaces" }],
  }));
}
