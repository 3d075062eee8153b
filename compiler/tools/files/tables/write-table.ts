/** Writes results as CSV or TSV: vectors and channels as columns under a header, and a matrix as it is. */
import { productOf } from "../../../math/number-theory.ts";
import type { PrepareWriter, Provenance, Result, Write } from "../arrays/result.ts";
import { readLine, type StoredArray } from "../arrays/stored-array.ts";

const VALUES_AT_A_TIME = 2 ** 15;
/** So many digits give every single-precision number back. */
const SINGLE_DIGITS = 9;

const partsOf = ({ complex }: Pick<Result, "complex">): number => (complex ? 2 : 1);

function numberText(value: number, { encoding }: StoredArray): string {
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "-inf";
  return String(encoding.name === "f4" ? Number(value.toPrecision(SINGLE_DIGITS)) : value);
}

/**
 * A heading starts with the result's name and has only letters, digits and _. So no spreadsheet takes a user's column
 * name for a formula, a number or two cells, whichever delimiter it expects.
 */
function headingsOf(result: Result, label?: string): string[] {
  const heading = label === undefined ? result.name : `${result.name}_${label.replace(/[^\p{L}\p{N}]+/gu, "_")}`;
  return result.complex ? [`${heading}_re`, `${heading}_im`] : [heading];
}

/** The next `count` elements of a line, as text. */
function cellsOf(array: StoredArray, line: number, first: number, count: number): string[] {
  const values = new Float64Array(count * partsOf(array));
  readLine(array.shape.length === 0 ? { ...array, shape: [1] } : array, line, first, values);
  return Array.from(values, (value) => numberText(value, array));
}

function asColumns(results: Result[], { channelNames, frequencyAt }: Provenance, delimiter: string): Write {
  const length = results[0].shape.at(-1) ?? 1;
  const labelsOf = ({ shape }: Result) => (shape.length === 2 ? (channelNames as string[]) : [undefined]);
  const headings = results.flatMap((result) => labelsOf(result).flatMap((label) => headingsOf(result, label)));
  const rowsAtATime = Math.ceil(VALUES_AT_A_TIME / headings.length);
  return (arrays, append) => {
    append(`${[...(frequencyAt ? ["frequency_hz"] : []), ...headings].join(delimiter)}\n`);
    for (let first = 0; first < length; first += rowsAtATime) {
      const count = Math.min(rowsAtATime, length - first);
      const rows = Array.from({ length: count }, (_, row) => (frequencyAt ? [`${frequencyAt(first + row)}`] : []));
      for (const [index, array] of arrays.entries()) {
        for (const line of labelsOf(results[index]).keys()) {
          for (const [at, cell] of cellsOf(array, line, first, count).entries())
            rows[Math.floor(at / partsOf(array))].push(cell);
        }
      }
      append(`${rows.map((row) => row.join(delimiter)).join("\n")}\n`);
    }
    return undefined;
  };
}

/** A real matrix has no header, so `np.loadtxt` and fftgen read it back as it was. */
function asMatrix(result: Result, delimiter: string): Write {
  const [elements, width] = [productOf(result.shape), result.shape[1]];
  const parts = partsOf(result);
  return ([array], append) => {
    if (result.complex)
      append(
        `${Array.from({ length: width }, (_, at) => headingsOf(result, `${at}`))
          .flat()
          .join(delimiter)}\n`,
      );
    for (let first = 0; first < elements; first += VALUES_AT_A_TIME) {
      const cells = cellsOf({ ...array, shape: [elements] }, 0, first, Math.min(VALUES_AT_A_TIME, elements - first));
      const endsRow = (at: number): boolean => (first * parts + at + 1) % (width * parts) === 0;
      append(cells.map((cell, at) => cell + (endsRow(at) ? "\n" : delimiter)).join(""));
    }
    return undefined;
  };
}

export const tableWriter =
  (delimiter: string): PrepareWriter =>
  (results, provenance, refuse) => {
    const isColumns = ({ shape }: Result): boolean =>
      shape.length < 2 || (shape.length === 2 && shape[0] === provenance.channelNames?.length);
    const lengths = new Set(results.map(({ shape }) => shape.at(-1) ?? 1));
    if (results.every(isColumns) && lengths.size === 1) return asColumns(results, provenance, delimiter);
    if (results.length === 1 && results[0].shape.length === 2) return asMatrix(results[0], delimiter);
    const shapes = results.map(({ shape }) => `[${shape.join(", ")}]`).join(" and ");
    return refuse(`a table holds one matrix, or vectors of one length, not ${shapes}. Use .npz, or .npy for each`);
  };
