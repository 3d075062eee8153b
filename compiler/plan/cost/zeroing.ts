/**
 * The cost of a host that zeroes workgroup memory from one invocation, while the others wait. It is paid once for each
 * workgroup, so a few workgroups that each take many tiles pay less. But then each runs longer, and so does the last
 * wave of them, in which part of the GPU is idle.
 */
import type { SerialZeroing } from "../../recipe/device-model.ts";

/** A pass's time on a host that zeroes in parallel, in clocks. */
export interface PassPace {
  /** What the busiest unit needs, and what the workgroups that follow each other in one place wait for. */
  busy: number;
  waiting: number;
  /** How many do follow each other, with one tile each. */
  waves: number;
}

/** A soft maximum: the busiest unit sets the pace, unless there are too few workgroups to keep it busy. */
export const pacedBy = (busy: number, waiting: number): number =>
  Math.cbrt(busy * busy * busy + waiting * waiting * waiting);

/** The quickest number of waves in which to share out the tiles, and the pass's clocks with it. */
export function withZeroing(
  { busy, waiting, waves: most }: PassPace,
  workgroupBytes: number,
  { clocksPerWord, idleShare }: SerialZeroing,
): { waves: number; clocks: number } {
  const zeroing = (clocksPerWord * workgroupBytes) / 4;
  // Nothing hides the zeroing of the first wave. Later workgroups zero while others work.
  const clocksIn = (waves: number): number =>
    zeroing + pacedBy(busy, waiting + zeroing * (waves - 1)) + idleShare * waiting * (1 / waves - 1 / most);
  let best = { waves: Math.ceil(most), clocks: clocksIn(most) };
  for (let waves = 1; waves < most; waves = Math.ceil(1.4 * waves)) {
    const clocks = clocksIn(waves);
    if (clocks < best.clocks) best = { waves, clocks };
  }
  return best;
}
