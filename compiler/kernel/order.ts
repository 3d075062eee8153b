/** Which tile each workgroup takes. GPUs start workgroups roughly in order, so this decides what the cache still holds. */
import type { Size } from "../../runtime/program.ts";
import { not, within } from "../ir/condition.ts";
import { difference, divide, type Index, product, sum, variable } from "../ir/integer.ts";
import { GROUP_INDEX } from "../ir/kernel.ts";
import { ceilDivide, times } from "../math/sizes.ts";
import { rowsOf } from "../recipe/shape.ts";
import type { KernelBuilder } from "./builder.ts";

/** The variable that holds the number of this workgroup's tile. */
export const TILE = "tile";

function returnUnlessBelow({ code }: KernelBuilder, value: Index, limit: Index): void {
  const beyond = not(within(value, limit));
  if (beyond) code.branch(beyond, () => code.return());
}

/** Entries take turns, so that each part of a table serves them all while it is cached. */
function interleave(builder: KernelBuilder, tiles: Size): { tile: Index; workgroups: Size } {
  const { resources, settings } = builder;
  // With fewer tiles in a turn, all would wait for the same memory channels.
  const block = settings.device.memory.tilesAcrossChannels;
  const share = times(ceilDivide(tiles, times("entries", block)), block);
  const workgroups = times(share, "entries");
  const [entries, apart] = [resources.uniform("entries"), resources.uniform(share, { name: "share" })];
  const turn = variable(GROUP_INDEX);
  returnUnlessBelow(builder, turn, resources.uniform(workgroups, { name: "turns" }));
  const [blockNumber, inBlock] = divide(turn, block);
  const [round, entry] = divide(blockNumber, entries);
  return { tile: sum(product(entry, apart), product(round, block), inBlock), workgroups };
}

/**
 * Defines `TILE`, ends the workgroups that have none, and gives how many to dispatch. `descending` begins with the last
 * tile, where the pass before has just left its results.
 */
export function takeTile(builder: KernelBuilder, descending: boolean): Size {
  const { pass, code, resources } = builder;
  const { rows, linesInRow } = rowsOf(pass);
  const tiles = times(rows, ceilDivide(linesInRow, pass.linesPerTile));
  const count = resources.uniform(tiles, { name: "tiles" });
  const inOrder = descending ? difference(sum(count, -1), variable(GROUP_INDEX)) : variable(GROUP_INDEX);
  const { tile, workgroups } = pass.tactics.interleaveEntries
    ? interleave(builder, tiles)
    : { tile: inOrder, workgroups: tiles };
  code.define(TILE, tile);
  returnUnlessBelow(builder, variable(TILE), count);
  return workgroups;
}
