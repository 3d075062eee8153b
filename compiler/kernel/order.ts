/** Which tile each workgroup takes. GPUs start workgroups roughly in order, so this decides what the cache still holds. */
import type { Size } from "../../runtime/program.ts";
import { ceilDivide, times } from "../math/sizes.ts";
import { rowsOf } from "../recipe/shape.ts";
import type { Kernel } from "./context.ts";

const TURN = "group.x + group.y * groups.x";

/** Entries take turns, so that each part of a table serves them all while it is cached. */
function interleave({ printer, resources, settings }: Kernel, tiles: Size): Size {
  // With fewer tiles in a turn, all would wait for the same memory channels.
  const block = settings.device.memory.tilesAcrossChannels;
  const share = times(ceilDivide(tiles, times("entries", block)), block);
  const workgroups = times(share, "entries");
  const [entries, apart] = [resources.uniform("entries"), resources.uniform(share, "share")];
  printer.line(`let turn = ${TURN};`);
  printer.line(`if turn >= ${resources.uniform(workgroups, "turns")} { return; }`);
  printer.line(`let block = turn / ${block}u;`);
  printer.line(`let tile = block % ${entries} * ${apart} + block / ${entries} * ${block}u + turn % ${block}u;`);
  return workgroups;
}

/**
 * Declares `tile`, ends the workgroups that have none, and gives how many to dispatch. `descending` begins with the last
 * tile, where the pass before has just left its results.
 */
export function takeTile(kernel: Kernel, descending: boolean): Size {
  const { pass, printer, resources } = kernel;
  const { rows, linesInRow } = rowsOf(pass);
  const tiles = times(rows, ceilDivide(linesInRow, pass.linesPerTile));
  const count = resources.uniform(tiles, "tiles");
  if (!pass.tactics.interleaveEntries) printer.line(`let tile = ${descending ? `${count} - 1u - (${TURN})` : TURN};`);
  const workgroups = pass.tactics.interleaveEntries ? interleave(kernel, tiles) : tiles;
  printer.line(`if tile >= ${count} { return; }`);
  return workgroups;
}
