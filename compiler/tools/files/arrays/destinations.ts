/** Sends results to their files, choosing each format by extension. An encoder loads only when it is needed. */
import { extname, resolve } from "node:path";
import { FileError } from "../../../../runtime/errors.ts";
import type { Append } from "../atomic.ts";
import { npyHeader } from "../formats/npy.ts";
import type { OpenFiles } from "../open-files.ts";
import { copyToStandardOutput, STANDARD_STREAM } from "../standard-streams.ts";
import type { PrepareWriter, Provenance, Result } from "./result.ts";

const tableWriter = (delimiter: string) => async () =>
  (await import("../tables/write-table.ts")).tableWriter(delimiter);

/** All but .npy, which takes the values as they come. */
const WRITERS = {
  npz: async () => (await import("../formats/npz.ts")).npzWriter,
  wav: async () => (await import("../formats/write-wav.ts")).wavWriter,
  png: async () => (await import("../formats/png.ts")).pngWriter,
  csv: tableWriter(","),
  tsv: tableWriter("\t"),
} satisfies Record<string, () => Promise<PrepareWriter>>;

export type OutputFormat = "npy" | keyof typeof WRITERS;

export const OUTPUT_FORMATS = ["npy", ...Object.keys(WRITERS)] as OutputFormat[];

export const isTableFormat = (format: OutputFormat): boolean => format === "csv" || format === "tsv";

export const holdsSeveral = (format: OutputFormat): boolean => format === "npz" || isTableFormat(format);

/** `ofStandardOutput` is the format for `-`, which has no extension. */
export function outputFormatOf(path: string, ofStandardOutput: OutputFormat = "npy"): OutputFormat {
  if (path === STANDARD_STREAM) return ofStandardOutput;
  const format = OUTPUT_FORMATS.find((name) => `.${name}` === extname(path).toLowerCase());
  if (format) return format;
  const extensions = OUTPUT_FORMATS.map((name) => `.${name}`).join(", ");
  throw new FileError(
    `Cannot write ${path}: its extension names no format that fftgen writes. Use one of ${extensions}.`,
  );
}

export interface Target {
  path: string;
  result: Result;
}

export interface DestinationOptions {
  provenance: Provenance;
  outFormat?: OutputFormat;
  files: OpenFiles;
  /** Starts a file that replaces its destination only if everything succeeds. */
  create(path: string): Append;
}

export interface Destinations {
  /** One for each target. It takes the result's bytes, in order. */
  sinks: Append[];
  /** Encodes what the sinks took, and resolves to warnings. */
  finish(): Promise<string[]>;
}

/** One file, and the results that go into it. */
async function openDestination(path: string, results: Result[], options: DestinationOptions): Promise<Destinations> {
  const { provenance, outFormat, files, create } = options;
  const name = path === STANDARD_STREAM ? "standard output" : path;
  const refuse = (cause: string): never => {
    throw new FileError(`Cannot write ${name}: ${cause}.`);
  };
  const format = outputFormatOf(path, outFormat);
  if (new Set(results.map((result) => result.name)).size < results.length) refuse("it is given one result twice");
  if (format === "npy" && results.length > 1) refuse(".npy holds one array. Give each result a file, or use .npz");
  const write = format === "npy" ? undefined : (await WRITERS[format]())(results, provenance, refuse);
  // Standard output is held back too, so that the next program never gets half a result.
  const held = path === STANDARD_STREAM ? files.temporary(name) : undefined;
  const append: Append = held ? (content) => held.append(content) : create(path);
  if (!write) append(npyHeader(results[0]));
  const arrays = write
    ? results.map((result) => ({ ...result, file: files.temporary(name), start: 0, columnMajor: false }))
    : [];
  return {
    sinks: write
      ? arrays.map(
          ({ file }) =>
            (bytes) =>
              file.append(bytes),
        )
      : [append],
    async finish() {
      const warning = await write?.(arrays, append);
      if (held) await copyToStandardOutput(held);
      return warning ? [`${name}: ${warning}`] : [];
    },
  };
}

/** Refuses what a format cannot hold, before anything is computed. Targets with the same path share the file. */
export async function openDestinations(targets: Target[], options: DestinationOptions): Promise<Destinations> {
  const placeOf = ({ path }: Target): string => (path === STANDARD_STREAM ? path : resolve(path));
  const sinks = new Map<Target, Append>();
  const destinations: Destinations[] = [];
  for (const place of new Set(targets.map(placeOf))) {
    const sharing = targets.filter((target) => placeOf(target) === place);
    const results = sharing.map(({ result }) => result);
    const destination = await openDestination(sharing[0].path, results, options);
    for (const [index, target] of sharing.entries()) sinks.set(target, destination.sinks[index]);
    // Standard output cannot be taken back, so it comes after every file that may fail.
    if (place === STANDARD_STREAM) destinations.push(destination);
    else destinations.unshift(destination);
  }
  return {
    sinks: targets.map((target) => sinks.get(target) as Append),
    async finish() {
      const warnings: string[] = [];
      for (const destination of destinations) warnings.push(...(await destination.finish()));
      return warnings;
    },
  };
}
