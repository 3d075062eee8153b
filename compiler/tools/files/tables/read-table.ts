/** CSV and TSV files as spreadsheets, instruments and `np.savetxt` write them. */
import { nativeEncoding } from "../arrays/encodings.ts";
import { recordingOf, type StoredArray } from "../arrays/stored-array.ts";
import type { InputFile } from "../input-file.ts";
import type { OpenFiles } from "../open-files.ts";
import { layoutOf, quoted, type TableLayout } from "./layout.ts";
import { type DecimalMark, isNumber, markShownBy, numberIn } from "./numbers.ts";
import { delimiterOf, type Row, rowsOf, sampleOf } from "./rows.ts";

const VALUES_AT_A_TIME = 2 ** 16;

interface Table extends TableLayout {
  file: InputFile;
  delimiter: string;
}

function* dataRowsOf({ file, delimiter, firstRow }: Table): Generator<Row> {
  for (const row of rowsOf(file, delimiter)) if (row.number >= firstRow) yield row;
}

/** The mark that the first telling number has, in a chosen column or else in any other. */
function decimalMarkOf(table: Table): DecimalMark {
  const { file, delimiter, columns } = table;
  let unclear: { number: number; cell: string } | undefined;
  let elsewhere: DecimalMark | undefined;
  const chosen = new Set(columns);
  for (const { number, cells } of dataRowsOf(table)) {
    for (const [column, cell] of cells.entries()) {
      const shown = markShownBy(cell);
      if (shown === undefined) continue;
      if (shown === "either") unclear ??= chosen.has(column) ? { number, cell } : undefined;
      else if (chosen.has(column)) return shown;
      else elsewhere ??= shown;
    }
    if (unclear && elsewhere) return elsewhere;
  }
  // Where a point sets off thousands, spreadsheets put semicolons between cells.
  if (!unclear || (unclear.cell.includes(".") && delimiter !== ";")) return "point";
  throw file.error(
    `has ${quoted(unclear.cell)} in row ${unclear.number}, where the mark may set off decimals or thousands. Add --decimal comma or --decimal point.`,
  );
}

/** Refuses a row that would shift the columns, or that is no sample, as a row of totals is. */
function checkRow({ file, width, typical }: Table, { number, cells }: Row): void {
  if (cells.length > width) {
    throw file.error(
      `has ${cells.length} cells in row ${number}, but ${width} columns. Quote any cell that holds the delimiter.`,
    );
  }
  const startsWithWord = /^\D*\p{L}\D*$/u.test(cells[0].slice(0, 40)) && !isNumber(cells[0]);
  if (startsWithWord && /\d/.test(typical.cells[0]))
    throw file.error(
      `has ${quoted(cells[0])} at the start of row ${number}, among the data. Correct or remove that row.`,
    );
}

function valueAt({ file }: Table, { number, cells }: Row, column: number, mark: DecimalMark): number {
  const cell = cells[column] ?? "";
  const value = numberIn(cell, mark);
  if (value !== undefined) return value;
  const place = `row ${number}, column ${column + 1}`;
  if (cell === "") throw file.error(`has no value in ${place}. Fill it in, or remove the row.`);
  if (isNumber(cell))
    throw file.error(`has ${quoted(cell)} in ${place}, but is read with a decimal ${mark}. Use one mark throughout.`);
  throw file.error(`has ${quoted(cell)} in ${place}, which is not a plain number. Correct it, or remove the row.`);
}

/** In a table of one column, a missing value looks like an empty row, and a bad first value like a header. */
function doubtsAbout({ file, width, preamble }: Table, emptyRows: number): string[] {
  if (width > 1) return [];
  const header = preamble.length > 1 ? preamble.at(-1) : undefined;
  return [
    header && /\d/.test(header.cells[0]) && `took ${quoted(header.cells[0])} in row ${header.number} for the header.`,
    emptyRows > 0 && `skipped empty rows among the data (${emptyRows}). If they are missing samples, fill them in.`,
  ].flatMap((doubt) => (doubt ? `${file.path}: ${doubt}` : []));
}

/**
 * Chosen columns are the channels of a recording. With no choice, a table with no header is a matrix, as `np.loadtxt`
 * reads it: a single row or column is a vector.
 */
export function openTable(file: InputFile, files: OpenFiles, wanted?: string, givenMark?: DecimalMark): StoredArray {
  const delimiter = delimiterOf(file, givenMark);
  const table = { file, delimiter, ...layoutOf(file, sampleOf(file, delimiter), wanted) };
  const { columns, names } = table;
  const mark = givenMark ?? decimalMarkOf(table);
  const unpacked = files.temporary(file.path);
  const values = new Float64Array(VALUES_AT_A_TIME);
  let [rows, lastRow, count] = [0, 0, 0];
  for (const row of dataRowsOf(table)) {
    checkRow(table, row);
    rows++;
    lastRow = row.number;
    for (const column of columns) {
      values[count++] = valueAt(table, row, column, mark);
      if (count < values.length) continue;
      unpacked.append(values);
      count = 0;
    }
  }
  unpacked.append(values.subarray(0, count));
  const warnings = doubtsAbout(table, lastRow + 1 - table.firstRow - rows);
  const stored = { file: unpacked, start: 0, complex: false, encoding: nativeEncoding("f", 8), warnings };
  if (wanted !== undefined || columns.length === 1)
    return { ...stored, ...recordingOf(columns.length, rows), channelNames: names };
  return { ...stored, shape: rows === 1 ? [columns.length] : [rows, columns.length], columnMajor: false };
}
