/** NumPy's .npz format: a zip archive with a .npy file for each named array. */
import { Readable } from "node:stream";
import { crc32 } from "node:zlib";
import yauzl from "yauzl";
import yazl from "yazl";
import { clip } from "../../../descriptor/options.ts";
import type { PrepareWriter } from "../arrays/result.ts";
import type { StoredArray } from "../arrays/stored-array.ts";
import type { InputFile } from "../input-file.ts";
import type { OpenFiles } from "../open-files.ts";
import { describeNpy, LATEST_DATA_START, npyHeader, openNpy } from "./npy.ts";

const MOST_ENTRIES = 10_000;
const MOST_NAMES_SHOWN = 12;
/** The earliest date that zip has. NumPy writes it too, so that equal results give equal files. */
const ENTRY_DATE = new Date(1980, 0, 1);

const streamOf = (pieces: Iterable<Buffer>): Readable => Readable.from(pieces, { objectMode: false });

function openZip(file: InputFile): Promise<yauzl.ZipFile> {
  class Reader extends yauzl.RandomAccessReader {
    _readStreamForRange(start: number, end: number): Readable {
      return streamOf(file.pieces(start, end));
    }
  }
  return yauzl.fromRandomAccessReaderPromise(new Reader(), file.size, { autoClose: false });
}

async function findEntry(file: InputFile, zip: yauzl.ZipFile, wanted?: string): Promise<yauzl.Entry> {
  if (zip.entryCount > MOST_ENTRIES) throw file.error(`claims ${zip.entryCount} arrays; the limit is ${MOST_ENTRIES}.`);
  const entries = new Map<string, yauzl.Entry>();
  for await (const entry of zip.eachEntry())
    if (entry.fileName.endsWith(".npy")) entries.set(entry.fileName.slice(0, -".npy".length), entry);
  const names = [...entries.keys()];
  if (names.length === 0)
    throw file.error("is a zip archive with no NumPy arrays. If it is a spreadsheet, save it as CSV.");
  const entry = entries.get(wanted ?? names[0]);
  if (entry && (wanted !== undefined || names.length === 1)) return entry;
  const shown = names.slice(0, MOST_NAMES_SHOWN).map((name) => JSON.stringify(clip(name)));
  const problem = wanted === undefined ? "holds several arrays" : `has no array ${JSON.stringify(clip(wanted))}`;
  throw file.error(
    `${problem}. Add a colon and one of these names to its own: ${shown.join(", ")}${names.length > shown.length ? ", ..." : "."}`,
  );
}

export function openNpz(file: InputFile, files: OpenFiles, name?: string): Promise<StoredArray> {
  return file.decoding(async () => {
    const zip = await openZip(file);
    const entry = await findEntry(file, zip, name);
    file.allowUnpacking(entry.uncompressedSize, "unzip it and give the .npy file");
    const unpacked = files.temporary(name === undefined ? file.path : `${file.path}:${name}`);
    let checksum = 0;
    let isHeaderChecked = false;
    for await (const piece of await zip.openReadStreamPromise(entry)) {
      unpacked.append(piece);
      checksum = crc32(piece, checksum);
      // A header that contradicts the archive is refused before the rest is unpacked.
      if (isHeaderChecked || unpacked.size < LATEST_DATA_START) continue;
      if (describeNpy(unpacked).end !== entry.uncompressedSize) throw file.damaged("an array does not fit its shape");
      isHeaderChecked = true;
    }
    if (checksum !== entry.crc32) throw file.damaged("an array does not match its checksum");
    return openNpy(unpacked);
  });
}

/** Uncompressed, as `np.savez` writes it: computed floats hardly shrink. */
export const npzWriter: PrepareWriter = (results) => async (arrays, append) => {
  const zip = new yazl.ZipFile();
  for (const [index, result] of results.entries()) {
    const [header, { file }] = [npyHeader(result), arrays[index]];
    const pieces = function* () {
      yield header;
      yield* file.pieces();
    };
    const options = { compress: false, size: header.length + file.size, mtime: ENTRY_DATE, forceDosTimestamp: true };
    zip.addReadStream(streamOf(pieces()), `${result.name}.npy`, options);
  }
  zip.end();
  for await (const piece of zip.outputStream) append(piece);
  return undefined;
};
