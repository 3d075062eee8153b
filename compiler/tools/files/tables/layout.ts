/** Finds a table's header and its first row of data below any titles, and the columns that the user asks for. */
import { clip } from "../../../descriptor/options.ts";
import type { InputFile } from "../input-file.ts";
import { isNumber } from "./numbers.ts";
import type { Row } from "./rows.ts";

export interface TableLayout {
  /** The number of the first row of data. */
  firstRow: number;
  /** The titles, the header and any units: the rows above the data. */
  preamble: Row[];
  /** A row of data that looks like most others. */
  typical: Row;
  /** No row of data has more cells. */
  width: number;
  /** Counted from 0. */
  columns: number[];
  /** The heading of each of `columns`, or its number. */
  names: string[];
}

const MOST_NAMES_SHOWN = 12;
/** A missing value, a spreadsheet's error, or a number with a flaw. Such a cell is bad data, and no heading. */
const BAD_DATA = /^(#[A-Z/]+\d?[!?]?|n\/?a|null|none|[^\p{L}]*|[^\p{L}]*\d.*|.*\s[-+]?\d+[.,]\d+)$/isu;

const isHeading = (cell = ""): boolean => !isNumber(cell) && !BAD_DATA.test(cell.slice(0, 100));

export const quoted = (cell: string): string => JSON.stringify(clip(cell));

/** `np.savetxt` puts a # before its header. */
const headingsOf = ({ cells }: Row): string[] => cells.map((cell) => cell.replace(/^#\s*/, ""));

const folded = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_]+/g, " ")
    .trim();

const indicesOf = (cells: string[], holds: (cell: string) => unknown): number[] =>
  cells.flatMap((cell, index) => (holds(cell) ? index : []));

/** The first of the rows that have numbers in the most common places. Of equally common ones, the later are the data. */
function typicalRow(sample: Row[]): Row | undefined {
  const groups = new Map<string, Row[]>();
  let largest: Row[] = [];
  for (const row of sample) {
    const places = indicesOf(row.cells, isNumber).join();
    if (places === "") continue;
    const group = groups.get(places) ?? [];
    group.push(row);
    groups.set(places, group);
    if (group.length >= largest.length) largest = group;
  }
  return largest[0];
}

/** pandas heads unnamed columns with 0, 1 and so on, after an empty cell for its index. */
const isCountingHeader = ({ cells }: Row): boolean =>
  cells.length > 1 && cells.every((cell, index) => cell === (index === 0 ? "" : `${index - 1}`));

function preambleOf(sample: Row[], typical: Row): Row[] {
  const above = sample.slice(0, sample.indexOf(typical));
  const numeric = indicesOf(typical.cells, isNumber);
  const isFullHeader = ({ cells }: Row): boolean =>
    numeric.some((at) => isHeading(cells[at])) && numeric.every((at) => cells[at] && !isNumber(cells[at]));
  const hasWords = (row: Row): boolean => row.cells.some(isHeading) || isCountingHeader(row);
  const hasNumbers = ({ cells }: Row): boolean => numeric.some((at) => isNumber(cells[at] ?? ""));
  // Below a full header, a row with a number is data, even if another of its cells is bad.
  const header = above.findLastIndex(isFullHeader);
  const last = above.findLastIndex((row) => hasWords(row) && (header < 0 || !hasNumbers(row)));
  return above.slice(0, last + 1);
}

/** A title has fewer cells than the header, a line of settings has numbers, and units come later. */
function headerOf(preamble: Row[], typical: Row): Row | undefined {
  const filled = ({ cells }: Row): number => cells.filter(Boolean).length;
  const isComplete = (row: Row): boolean => filled(row) >= filled(typical) && !row.cells.some(isNumber);
  return preamble.find(isComplete) ?? preamble.findLast((row) => filled(row) > 1 || isCountingHeader(row));
}

/** An exact match of a heading comes first, then one in another letter case, then a column's number. */
function findColumn(file: InputFile, preamble: Row[], width: number, wanted: string): number | undefined {
  const isExact = (name: string): boolean => name === wanted;
  const isAlike = (name: string): boolean => folded(name) === folded(wanted);
  for (const matches of [isExact, isAlike]) {
    for (const row of preamble.toReversed()) {
      const [column, other] = indicesOf(headingsOf(row), matches);
      if (other !== undefined)
        throw file.error(`has ${quoted(wanted)} over columns ${column + 1} and ${other + 1}. Give the number of one.`);
      if (column !== undefined) return column;
    }
  }
  const number = /^\d+$/.test(wanted) ? Number(wanted) : 0;
  return number >= 1 && number <= width ? number - 1 : undefined;
}

/** `wanted` is a heading or a number from 1, or a list of them. */
export function layoutOf(file: InputFile, sample: Row[], wanted?: string): TableLayout {
  const typical = typicalRow(sample);
  if (!typical) {
    const last = sample.at(-1);
    const example = last ? `: row ${last.number} has ${last.cells.slice(0, 4).map(quoted).join(", ")}` : "";
    throw file.error(`has no plain numbers in its first rows${example}. Save the numbers with no units or symbols.`);
  }
  const preamble = preambleOf(sample, typical);
  const body = sample.slice(preamble.length);
  const header = headerOf(preamble, typical);
  const headings = header ? headingsOf(header) : [];
  // Data that is wider than its header has delimiters inside its cells, as with unquoted decimal commas.
  const width = header ? Math.max(header.cellCount, preamble.at(-1)?.cellCount ?? 0) : typical.cells.length;
  const used = [...Array(width).keys()].filter((at) => body.some(({ cells }) => cells[at]));
  if (used.length === 0) throw file.error(`has no data below its header, from row ${typical.number} on.`);
  const refuse = (problem: string): never => {
    const shown = used.slice(0, MOST_NAMES_SHOWN).map((at) => `${at + 1} ${quoted(headings[at] ?? "")}`);
    const choices = header ? `${shown.join(", ")}${used.length > shown.length ? ", ..." : ""}` : `1 to ${width}`;
    throw file.error(`${problem}. Choose by name or number, with --column or as FILE:COLUMN, from ${choices}.`);
  };
  const columnsOf = (text: string): number[] => {
    const find = (name: string): number | undefined => findColumn(file, preamble, width, name.trim());
    const whole = find(text);
    return whole === undefined
      ? text.split(",").map((name) => find(name) ?? refuse(`has no column ${quoted(name)}`))
      : [whole];
  };
  if (wanted === undefined && header && used.length > 1) refuse("has several columns");
  // An empty column inside a matrix is a gap, to be refused.
  const spanned = Array.from({ length: used[used.length - 1] + 1 - used[0] }, (_, index) => used[0] + index);
  const columns = wanted === undefined ? spanned : columnsOf(wanted);
  return {
    firstRow: body[0].number,
    preamble,
    typical,
    width,
    columns,
    names: columns.map((at) => headings[at] || `${at + 1}`),
  };
}
