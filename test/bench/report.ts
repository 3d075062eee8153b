/** What a benchmark run writes as JSON, and its tables. */
import { markdownTable } from "markdown-table";

export type Row = Record<string, string | number | undefined>;

export interface Section {
  title: string;
  /** Row keys, in the order to print them, with their headings. */
  columns: Record<string, string>;
  rows: Row[];
  summary: string[];
}

export interface Report {
  format: 1;
  date: string;
  adapter?: string;
  processor?: string;
  sections: Record<string, Section>;
}

const geometricMean = (values: number[]): number =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/** One column's numbers, from the rows that have one. */
export const column = (rows: Row[], key: string): number[] =>
  rows.map((row) => row[key] as number).filter(Number.isFinite);

export const ratio = (top?: number, bottom?: number): number | undefined => (top && bottom ? top / bottom : undefined);

export function cell(value: Row[string] | null): string {
  if (typeof value !== "number") return (value ?? "").replace(/[|\n]/g, " ");
  if (Number.isInteger(value)) return String(value);
  return Math.abs(value) < 1e-3 ? value.toExponential(1) : value.toFixed(Math.abs(value) < 100 ? 2 : 0);
}

/** A line on a column of ratios, or none if it is empty. */
export function meanLine(label: string, rows: Row[], key: string): string[] {
  const values = column(rows, key);
  if (values.length === 0) return [];
  const [mean, least, most] = [geometricMean(values), Math.min(...values), Math.max(...values)].map((x) =>
    x.toFixed(2),
  );
  return [`${label}: ${mean}x as a geometric mean of ${values.length} (from ${least}x to ${most}x)`];
}

/** Markdown. Columns that no row fills are left out. */
export function formatSection({ title, columns, rows, summary }: Section): string {
  const keys = Object.keys(columns).filter((key) => rows.some((row) => cell(row[key]) !== ""));
  const align = keys.map((key) => (column(rows, key).length > 0 ? "r" : "l"));
  const cells = rows.map((row) => keys.map((key) => cell(row[key])));
  const table = markdownTable([keys.map((key) => columns[key]), ...cells], { align });
  return [`### ${title}`, table, summary.map((line) => `- ${line}`).join("\n")].filter(Boolean).join("\n\n");
}

export const CHECK_COLUMNS = { error: "Error", failure: "Failure", note: "Note" };
