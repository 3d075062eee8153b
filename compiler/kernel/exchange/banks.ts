/** Estimates the bank conflicts of a layout, by simulating a few warps of a few accesses to workgroup memory. */
import { type Index, sample } from "../../ir/integer.ts";

/**
 * An access is the digits of an address. For a few warps of each, this gives the digits of every lane, end to end. Lanes
 * that share an address, by the unpadded `strides`, are served by one broadcast, so only the first is kept.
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

/** The mean number of extra turns that a warp takes, because several of its lanes hit one bank. */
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
