/** Opens the arrays that a command names, choosing each format by extension. A decoder loads only when it is needed. */
import { existsSync } from "node:fs";
import { extname } from "node:path";
import { FileError } from "../../../../runtime/errors.ts";
import { openNpy } from "../formats/npy.ts";
import { openRaw, sampleTypeOf } from "../formats/raw.ts";
import { openWav } from "../formats/wav.ts";
import type { InputFile } from "../input-file.ts";
import type { OpenFiles } from "../open-files.ts";
import { readStandardInput, STANDARD_STREAM } from "../standard-streams.ts";
import type { DecimalMark } from "../tables/numbers.ts";
import type { StoredArray } from "./stored-array.ts";

/** The flags that say how to read files. */
export interface ReadingFlags {
  column?: string;
  decimal?: DecimalMark;
  raw?: string;
  channels?: number;
}

interface Source {
  file: InputFile;
  files: OpenFiles;
  /** What follows the colon in `archive.npz:NAME` or `table.csv:COLUMN`. */
  part?: string;
  flags: ReadingFlags;
}

interface Format {
  extensions: string[];
  /** Matches the file's first bytes. */
  signature?: RegExp;
  open(source: Source): StoredArray | Promise<StoredArray>;
}

const TABLE: Format = {
  extensions: [".csv", ".tsv", ".txt"],
  open: async ({ file, files, part, flags }) =>
    (await import("../tables/read-table.ts")).openTable(file, files, part ?? flags.column, flags.decimal),
};

const RAW: Format = {
  extensions: [],
  open: ({ file, flags }) => openRaw(file, sampleTypeOf(flags.raw as string, "--raw"), flags.channels ?? 1),
};

const FORMATS: Format[] = [
  { extensions: [".npy"], signature: /^\x93NUMPY/, open: ({ file }) => openNpy(file) },
  {
    extensions: [".npz"],
    // biome-ignore lint/suspicious/noControlCharactersInRegex: they are a zip archive's signature
    signature: /^PK(\x03\x04|\x05\x06)/,
    open: async ({ file, files, part }) => (await import("../formats/npz.ts")).openNpz(file, files, part),
  },
  { extensions: [".wav"], signature: /^(RIFF|RIFX|RF64|BW64)....WAVE/s, open: ({ file }) => openWav(file) },
  {
    extensions: [".flac"],
    signature: /^(fLaC|ID3[^ -~])/,
    open: async ({ file, files }) => (await import("../formats/flac.ts")).openFlac(file, files),
  },
  {
    extensions: [".png"],
    signature: /^\x89PNG/,
    open: async ({ file, files }) => (await import("../formats/png.ts")).openPng(file, files),
  },
  {
    extensions: [".jpg", ".jpeg"],
    signature: /^\xff\xd8\xff/,
    open: async ({ file, files }) => (await import("../formats/jpeg.ts")).openJpeg(file, files),
  },
  TABLE,
  {
    extensions: [".sigmf-meta", ".sigmf-data", ".sigmf"],
    open: async ({ file, files }) => (await import("../formats/sigmf.ts")).openSigmf(file, files),
  },
];

const KNOWN = `fftgen reads ${FORMATS.flatMap(({ extensions }) => extensions).join(", ")}, and bare samples with --raw TYPE.`;

/** The first bytes of files that people give by mistake, and what to tell them. */
const FOREIGN: [RegExp, string][] = [
  [/^$/, "is empty"],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a pickle starts with its protocol number
  [/^\x80[\x02-\x05]/, "is a Python pickle: save the array with np.save"],
  [/^(\xff[\xe0-\xfd]|OggS|FORM[^ -~]|....ftyp)/s, "is audio or video in another format: export it as WAV or FLAC"],
  [/^version http/, "is a Git LFS pointer: fetch its content with `git lfs pull`"],
];

const WITH_PART = /^(.*\.(?:npz|csv|tsv|txt)|-):(.+)$/is;

/**
 * The extension must be known. A signature still overrules it, as JPEG files named .png are common. With no extension, as
 * on standard input, whatever has no signature is a table.
 */
function formatOf(file: InputFile, extension: string, flags: ReadingFlags): Format {
  const { head } = file;
  const named = FORMATS.find(({ extensions }) => extensions.includes(extension));
  const signed = FORMATS.find(({ signature }) => signature?.test(head));
  if (!named && flags.raw !== undefined) return RAW;
  // SigMF's samples may start with any bytes.
  if (named && named !== TABLE && !named.signature) return named;
  const foreign = FOREIGN.find(([pattern]) => pattern.test(head))?.[1];
  if (foreign) throw file.error(`${foreign}.`);
  if (!named && extension !== "") {
    const advice = signed ? `End its name with ${signed.extensions[0]}, which is what it holds.` : KNOWN;
    throw file.error(`has the unknown extension ${extension}. ${advice}`);
  }
  if (named?.signature && !signed) throw file.damaged(`it does not start as a ${extension} file does`);
  return signed ?? TABLE;
}

/** A flag that no file uses is a mistake about some file's format. */
function checkFlagsUsed(flags: ReadingFlags, formats: Format[]): void {
  const tableFlag = (["column", "decimal"] as const).find((flag) => flags[flag] !== undefined);
  if (tableFlag && !formats.includes(TABLE))
    throw new FileError(`--${tableFlag} applies to CSV and TSV files, but no input is one. Leave it out.`);
  const rawFlag = (["raw", "channels"] as const).find((flag) => flags[flag] !== undefined);
  if (rawFlag && !formats.includes(RAW)) {
    throw new FileError(
      `--${rawFlag} applies to bare samples: standard input or a file of no known extension, read with --raw TYPE. No input is such.`,
    );
  }
}

/** Each word is a path or `-`, and may end with `:PART`. The arrays can be read for as long as `files` are open. */
export async function openArrays(words: string[], files: OpenFiles, flags: ReadingFlags = {}): Promise<StoredArray[]> {
  const sources: (Source & { format: Format })[] = [];
  let standardInput: InputFile | undefined;
  for (const word of words) {
    const [, path = word, part] = (existsSync(word) ? null : WITH_PART.exec(word)) ?? [];
    if (path === STANDARD_STREAM) standardInput ??= await readStandardInput(files);
    const file = path === STANDARD_STREAM ? (standardInput as InputFile) : files.open(path);
    const format = formatOf(file, extname(path).toLowerCase(), flags);
    if (part !== undefined && format !== TABLE && !format.extensions.includes(".npz"))
      throw file.error(`holds one array, so it has no part ${JSON.stringify(part)}. Leave out the colon and the name.`);
    sources.push({ file, files, part, flags, format });
  }
  checkFlagsUsed(
    flags,
    sources.map(({ format }) => format),
  );
  const arrays: StoredArray[] = [];
  for (const source of sources) arrays.push(await source.format.open(source));
  return arrays;
}
