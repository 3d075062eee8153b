/** 64-bit integers as `vec2u(low word, high word)`. The math functions and the integer prelude each have their own, by other names. */

export const wideIntegers = (sum: string, shiftDown: string): string => /* wgsl */ `
fn ${sum}(a: vec2u, b: vec2u) -> vec2u { return vec2u(a.x + b.x, a.y + b.y + u32(a.x + b.x < a.x)); }
fn ${shiftDown}(m: vec2u, count: i32) -> vec2u {
  let n = u32(min(count, 63)) & 31u;
  let high = u32(i32(m.y) >> n);
  return select(vec2u((m.x >> n) | ((m.y << 1u) << (31u - n)), high), vec2u(high, u32(i32(m.y) >> 31u)), count > 31);
}`;
