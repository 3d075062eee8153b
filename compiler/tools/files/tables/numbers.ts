/** Numbers as spreadsheets of any country write them. */

export const DECIMAL_MARKS = ["point", "comma"] as const;

export type DecimalMark = (typeof DECIMAL_MARKS)[number];

const MOST_NUMBER_CHARACTERS = 400;

/** Thousands may be set off by the other mark, a space or an apostrophe. India groups all but the last three in twos. */
function numberPattern(decimal: string, grouping: string): RegExp {
  const separator = `[${grouping}\\s'’]`;
  const whole = `\\d+|[1-9]\\d{0,2}(?:${separator}\\d{3})+|[1-9]\\d?(?:${separator}\\d{2})+${separator}\\d{3}`;
  return new RegExp(`^[-+−]?(?:(?:${whole})(?:[${decimal}]\\d*)?|[${decimal}]\\d+)(?:e[-+−]?\\d+)?$`, "i");
}

const PATTERNS = { point: numberPattern(".", ","), comma: numberPattern(",", ".") };
const GROUPING = { point: /[,\s'’]/g, comma: /[.\s'’]/g };
const PLAIN = /^-?\d+(\.\d+)?([eE][-+]?\d+)?$/;
/** As NumPy and JavaScript print them. */
const NOT_FINITE = /^(?:([-+]?)inf(?:inity)?|[-+]?nan)$/i;

/** Undefined if the cell is not a number. */
export function numberIn(cell: string, mark: DecimalMark): number | undefined {
  if (cell.length > MOST_NUMBER_CHARACTERS) return undefined;
  if (mark === "point" && PLAIN.test(cell)) return Number(cell);
  if (PATTERNS[mark].test(cell)) return Number(cell.replace(GROUPING[mark], "").replace(",", ".").replaceAll("−", "-"));
  const [isSpecial, sign] = NOT_FINITE.exec(cell) ?? [];
  if (!isSpecial) return undefined;
  return sign === undefined ? Number.NaN : Number(`${sign}Infinity`);
}

export const isNumber = (cell: string): boolean => DECIMAL_MARKS.some((mark) => numberIn(cell, mark) !== undefined);

/** The mark that a cell proves, as 0,5 does, or "either" if its value depends on the mark, as that of 1,234 does. */
export function markShownBy(cell: string): DecimalMark | "either" | undefined {
  if (!/[.,]/.test(cell)) return undefined;
  const possible = DECIMAL_MARKS.filter((mark) => numberIn(cell, mark) !== undefined);
  return possible.length > 1 ? "either" : possible[0];
}
