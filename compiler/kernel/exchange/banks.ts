/** Plays a few accesses to workgroup memory against its banks. */
import { type Index, sample } from "../../ir/integer.ts";

/**
 * For a few warps of each access, the distinct positions that the lanes touch: their digits, end to end. An access is
 * its digits, which `strides` tell apart.
 */
export function sampleWarps(accesses: Index[][], strides: number[], threads: number, banks: number): number[][] {
  const warps = Math.ceil(threads / banks);
  return accesses.flatMap((values, access) =>
    [...new Set(access % 2 === 0 ? [0, 2] : [1, warps >> 1].map((warp) => warp % warps))]
      .filter((warp) => warp < warps)
      .map((warp) => {
        const positions: number[] = [];
        const seen = new Set<number>();
        for (let thread = warp * banks; thread < Math.min(threads, (warp + 1) * banks); thread++) {
          let address = 0;
          for (let place = 0; place < values.length; place++) {
            const digit = sample(values[place], thread);
            positions.push(digit);
            address += digit * strides[place];
          }
          if (seen.has(address)) positions.length -= values.length;
          seen.add(address);
        }
        return positions;
      }),
  );
}

/** Accesses beyond the one that each warp needs. */
export function conflicts(warps: number[][], strides: number[], banks: number): number {
  const digits = strides.length - 1;
  const hits = new Uint8Array(banks);
  let extra = 0;
  for (const warp of warps) {
    hits.fill(0);
    let worst = 1;
    for (let lane = 0; lane < warp.length; lane += digits) {
      let address = 0;
      for (let place = 0; place < digits; place++) address += warp[lane + place] * strides[place];
      worst = Math.max(worst, ++hits[address & (banks - 1)]);
    }
    extra += worst - 1;
  }
  return extra / warps.length;
}
