/** The integer types that a user's array may hold in place of floats. */
import type { SampleType } from "../../runtime/program.ts";

export interface SampleRange {
  bits: number;
  least: number;
  most: number;
}

const unsigned = (bits: number): SampleRange => ({ bits, least: 0, most: 2 ** bits - 1 });
const signed = (bits: number): SampleRange => ({ bits, least: -(2 ** (bits - 1)), most: 2 ** (bits - 1) - 1 });

export const SAMPLE_RANGES: Record<SampleType, SampleRange> = {
  u8: unsigned(8),
  i8: signed(8),
  u16: unsigned(16),
  i16: signed(16),
  i32: signed(32),
};

export const SAMPLE_TYPES = Object.keys(SAMPLE_RANGES) as SampleType[];

export const isSampleType = (name: string): name is SampleType => Object.hasOwn(SAMPLE_RANGES, name);
