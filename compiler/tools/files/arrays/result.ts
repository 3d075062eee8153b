/** What the writers of all formats have in common. */
import type { Append } from "../atomic.ts";
import type { StoredArray } from "./stored-array.ts";

/** A row-major array that is about to be computed. */
export interface Result extends Pick<StoredArray, "shape" | "complex" | "encoding"> {
  /** An identifier: a pipeline's variable, or `result`. */
  name: string;
}

/** What the inputs tell of the results, for the formats that can use it. */
export interface Provenance {
  sampleRate?: number;
  /** One for each channel of a recording that has several. */
  channelNames?: string[];
  /** An input was an image of 16 bits. */
  isDeepImage?: boolean;
  /** In Hz, for an index of the last axis. */
  frequencyAt?(index: number): number;
}

/** Takes the computed results in their order, and may return a warning about what the format lost. */
export type Write = (arrays: StoredArray[], append: Append) => string | undefined | Promise<undefined>;

/** Runs before anything is computed, and calls `refuse` if the format cannot hold these results. */
export type PrepareWriter = (results: Result[], provenance: Provenance, refuse: (cause: string) => never) => Write;

/** For a format that holds one real array. */
export function onlyRealResult([result, other]: Result[], refuse: (cause: string) => never): Result {
  if (other) refuse(`it holds one array, not both ${result.name} and ${other.name}. Give each a file, or use .npz`);
  if (result.complex)
    refuse("the result is complex. Use .npy, or make it real: with --output-value, or in a pipeline `abs` or `real`");
  return result;
}

/** NumPy's name for the type. */
export function dtypeOf({ complex, encoding }: Result): string {
  if (complex) return `complex${16 * encoding.bytes}`;
  return `${{ f: "float", i: "int", u: "uint" }[encoding.name[0]]}${8 * encoding.bytes}`;
}
