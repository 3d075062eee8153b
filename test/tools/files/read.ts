import { writeFileSync } from "node:fs";
import { productOf } from "../../../compiler/math/number-theory.ts";
import { openArrays, type ReadingFlags } from "../../../compiler/tools/files/arrays/open-array.ts";
import { readRows } from "../../../compiler/tools/files/arrays/stored-array.ts";
import { OpenFiles } from "../../../compiler/tools/files/open-files.ts";

/** Reads a file as `fftgen run` does, after writing `content` to it. `values` are in row-major order. */
export async function readArray(word: string, content?: Uint8Array | string, flags?: ReadingFlags) {
  if (content !== undefined) writeFileSync(word, content);
  using files = new OpenFiles();
  const [array] = await openArrays([word], files, flags);
  const values = new Float64Array(array.shape.includes(0) ? 0 : productOf(array.shape) * (array.complex ? 2 : 1));
  readRows(array, 0, 0, values);
  return { ...array, file: undefined, values: [...values] };
}
