/** The rows of a text table, read a piece at a time, and the delimiter between their cells. */
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import Papa from "papaparse";
import type { InputFile } from "../input-file.ts";
import { type DecimalMark, isNumber } from "./numbers.ts";

export interface Row {
  /** From 1, as a spreadsheet shows it. */
  number: number;
  /** Trimmed, and without the empty ones at the end. */
  cells: string[];
  /** With the empty ones at the end. */
  cellCount: number;
}

/** A quote that is never closed would make one row of the whole file. */
const MOST_ROW_CHARACTERS = 2 ** 22;
/** The layout of a table is judged by its first rows. */
const SAMPLE = { rows: 200, cells: 2 ** 16 };
/** Stands for any run of blanks, as `np.savetxt` and aligned columns have them. */
const BLANKS = " ";
/** Parses each line as one cell. */
const NO_DELIMITER = "\x1f";
/** The comma comes after those that may stand between numbers with decimal commas. */
const DELIMITERS = ["\t", ";", "|", ",", BLANKS];

/** Between blanks, the # that `np.savetxt` puts before its header is no cell. */
const isWord = (cell: string, index: number): boolean => cell !== "" && (index > 0 || cell !== "#");

/** Every line ends with a line feed, whatever the file has. */
function* textOf(file: InputFile): Generator<string> {
  const decoder = new TextDecoder(getBOMEncoding(Buffer.from(file.head, "latin1")) ?? "utf-8");
  let endedInReturn = false;
  for (const piece of file.pieces()) {
    const text = decoder.decode(piece, { stream: true });
    if (text.includes("\0")) {
      throw file.error(
        "is binary, or UTF-16 with no byte order mark. Save a table as UTF-8 text, or read bare samples with --raw TYPE.",
      );
    }
    yield text.slice(endedInReturn && text.startsWith("\n") ? 1 : 0).replace(/\r\n?/g, "\n");
    endedInReturn = text.endsWith("\r");
  }
  yield `${decoder.decode()}\n`;
}

/** Leaves out empty rows. */
export function* rowsOf(file: InputFile, delimiter: string): Generator<Row> {
  const parser = new Papa.Parser({ delimiter, newline: "\n" });
  let [unfinished, number] = ["", 0];
  const unclosed = () =>
    file.error(
      `has a quote in row ${number + 1} that is not closed, or a row of over ${MOST_ROW_CHARACTERS} characters.`,
    );
  for (const piece of textOf(file)) {
    const text = unfinished + piece;
    // A long row is parsed once, when its end has come.
    const finished: Papa.ParseResult<string[]> | undefined = piece.includes("\n")
      ? parser.parse(text, 0, true)
      : undefined;
    unfinished = finished ? text.slice(finished.meta.cursor) : text;
    for (const parsed of finished?.data ?? []) {
      number++;
      const cells = (delimiter === BLANKS ? parsed.filter(isWord) : parsed).map((cell) => cell.trim());
      const cellCount = cells.length;
      cells.length = cells.findLastIndex(Boolean) + 1;
      if (cells.length > 0) yield { number, cells, cellCount };
    }
    if (unfinished.length > MOST_ROW_CHARACTERS) throw unclosed();
  }
  if (unfinished !== "") throw unclosed();
}

function* firstRowsOf(file: InputFile, delimiter: string): Generator<Row> {
  let [rows, cells] = [0, 0];
  for (const row of rowsOf(file, delimiter)) {
    yield row;
    rows++;
    cells += row.cells.length;
    if (rows >= SAMPLE.rows || (cells >= SAMPLE.cells && rows > 2)) return;
  }
}

export const sampleOf = (file: InputFile, delimiter: string): Row[] => [...firstRowsOf(file, delimiter)];

/** The rows before any fault. With the wrong delimiter, quotes may seem unclosed. */
function trialSampleOf(file: InputFile, delimiter: string): Row[] {
  const sample: Row[] = [];
  try {
    for (const row of firstRowsOf(file, delimiter)) sample.push(row);
  } catch {
    // A real fault comes up again with the delimiter that is chosen.
  }
  return sample;
}

/** Lines such as 1,5 are two columns of integers, or one column with decimal commas. A header tells which. */
function commaOrNone(file: InputFile, sample: Row[], mark?: DecimalMark): string {
  const first = sample.findIndex(({ cells }) => isNumber(cells[0]));
  const body = sample.slice(first);
  const mayBeOneColumn =
    first >= 0 &&
    body.every(({ cells, cellCount }) => cellCount <= 2 && cellCount === cells.length && isNumber(cells.join(",")));
  if (!mayBeOneColumn || body.some(({ cells }) => cells.some((cell) => cell.includes(",")))) return ",";
  const isRagged = body.some(({ cells }) => cells.length !== body[0].cells.length);
  if (isRagged || mark === "comma") return NO_DELIMITER;
  if (first > 0) return sample[first - 1].cells.length > 1 ? "," : NO_DELIMITER;
  if (mark === "point") return ",";
  throw file.error(
    `has ${body[0].cells.join(",")} in row ${body[0].number}, which is one number or two. Add --decimal comma for one, or --decimal point for two.`,
  );
}

/** Whether a delimiter parts at least half of the rows that have digits into several cells, with a number among them. */
function partsRows(sample: Row[], delimiter: string): boolean {
  const withDigits = sample.filter(({ cells }) => cells.some((cell) => /\d/.test(cell)));
  // Blanks also stand before a unit, as in 3 kV.
  const holdsNumbers = (cells: string[]): boolean =>
    delimiter === BLANKS ? cells.every(isNumber) : cells.some(isNumber);
  const parted = withDigits.filter(({ cells, cellCount }) => cellCount > 1 && holdsNumbers(cells));
  return parted.length > 0 && 2 * parted.length >= withDigits.length;
}

export function delimiterOf(file: InputFile, mark?: DecimalMark): string {
  for (const delimiter of DELIMITERS) {
    const sample = trialSampleOf(file, delimiter);
    if (partsRows(sample, delimiter)) return delimiter === "," ? commaOrNone(file, sample, mark) : delimiter;
  }
  return NO_DELIMITER;
}
