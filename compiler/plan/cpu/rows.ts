/**
 * Tiles for a pass of one stage, whose lanes run across its lines. Such a pass does little for each line, so finding a
 * line's position must cost nothing. Its tile takes the fastest dimensions whole, and the printer makes a loop of each.
 */
import type { Size } from "../../../runtime/program.ts";
import { divisors } from "../../math/number-theory.ts";
import { sizeForCost } from "../../math/sizes.ts";
import type { Dim } from "../../recipe/steps.ts";

/** So many lines repay the call of a tile. */
const LEAST_LINES = 128;
/** An engine optimizes a function only for its next call, so no call may be long. */
const MOST_LINES = 4096;
/** What a tile takes of a longer row. */
const USUAL_LINES = 256;
/** The same where each of many rows ends in a tile that is partly empty, whose missing lines take longer than others. */
const LINES_OF_RAGGED_ROW = 64;

export interface RowTile {
  lines: number;
  rowRank?: number;
}

export interface RowContext {
  entries: number;
  /** The lanes in a vector. */
  width: number;
  /** Of an overlap-add. A tile of one hop reads the same frames throughout. */
  hop?: number;
}

/** The positions that a tile takes of a long dimension, each of which has `inner` lines. It divides the size if it can. */
function partOf(size: Size, inner: number, isSlowest: boolean, { entries, width, hop = 0 }: RowContext): number {
  if (inner === 1 && hop >= LEAST_LINES && hop <= MOST_LINES) return hop;
  const fits = (lines: number): boolean => lines >= USUAL_LINES && lines <= MOST_LINES && lines % width === 0;
  const exact = typeof size === "number" ? divisors(size).filter((part) => fits(part * inner)) : [];
  if (exact.length > 0) return Math.min(...exact);
  const wanted = Math.min(sizeForCost(size, entries), (isSlowest ? USUAL_LINES : LINES_OF_RAGGED_ROW) / inner);
  return inner >= width ? Math.ceil(wanted) : width * Math.ceil(wanted / width);
}

export function rowTileOf(lineDims: Dim[], context: RowContext): RowTile {
  let lines = 1;
  for (const [place, { size }] of lineDims.entries()) {
    if (lines >= LEAST_LINES) break;
    if (typeof size === "number" && size * lines <= MOST_LINES) lines *= size;
    else {
      const isSlowest = lineDims.slice(place + 1).every((dim) => dim.size === 1);
      return { lines: lines * partOf(size, lines, isSlowest, context), ...(!isSlowest && { rowRank: place + 1 }) };
    }
  }
  return { lines };
}
