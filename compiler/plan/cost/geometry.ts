/** How a tile's work is spread over the invocations of its workgroup. */
import { LINE } from "../../recipe/steps.ts";
import type { StageProfile } from "./stage-work.ts";

export interface Workgroup {
  lines: number;
  threadsPerLine: number;
}

export interface Geometry extends Workgroup {
  halveExchanges: boolean;
  /** For each stage. */
  lanes: string[][];
}

/** A line's invocations fill their accesses well if they are at least so many, and a multiple of the second number. */
const WIDE_LINE = 16;
const ALIGNED_THREADS = 4;

/** Where a line's own invocations would fill their accesses badly, a stage without butterflies pools those of all lines. */
export function stageCrossesLines(
  { values, mayCrossLines }: StageProfile,
  lanes: string[],
  workgroup: Workgroup,
): boolean {
  const fillsBadly = workgroup.threadsPerLine < WIDE_LINE || workgroup.threadsPerLine % ALIGNED_THREADS !== 0;
  return mayCrossLines && values === 1 && lanes[0] !== LINE && workgroup.lines > 1 && fillsBadly;
}
