import { seededRandom } from "../../compiler/reference/random.ts";

export const ARRAY_TYPES = { u8: Uint8Array, i8: Int8Array, u16: Uint16Array, i16: Int16Array, i32: Int32Array };

/** Seeded, over the type's whole range: a typed array keeps the low bits. */
export function randomSamples(type: string, length: number, seed = 1) {
  const random = seededRandom(seed);
  return ARRAY_TYPES[type].from({ length }, () => Math.floor(2 ** 32 * random()));
}
