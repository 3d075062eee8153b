/** NumPy's .npy format, versions 1 to 3: a header that is a Python dictionary, and then the raw elements. */
import { productOf } from "../../../math/number-theory.ts";
import { encodingOf } from "../arrays/encodings.ts";
import type { Result } from "../arrays/result.ts";
import type { StoredArray } from "../arrays/stored-array.ts";
import type { InputFile } from "../input-file.ts";

const NPY_MAGIC = "\x93NUMPY";
const MOST_HEADER_BYTES = 2 ** 16;
/** With the magic string, the version and the length that come before the header. */
export const LATEST_DATA_START = MOST_HEADER_BYTES + 12;

function readHeader(file: InputFile): { text: string; end: number } {
  if (!file.head.startsWith(NPY_MAGIC)) throw file.error("does not hold a NumPy array. Save one with np.save.");
  const [major, minor] = file.bytes(6, 2, "its header");
  if (major < 1 || major > 3) throw file.error(`has .npy version ${major}.${minor}; versions 1 to 3 are known.`);
  const lengthBytes = major === 1 ? 2 : 4;
  const length = file.bytes(8, lengthBytes, "its header").readUIntLE(0, lengthBytes);
  if (length > MOST_HEADER_BYTES)
    throw file.error(`claims a header of ${length} bytes, which no array of numbers has.`);
  const start = 8 + lengthBytes;
  return { text: file.bytes(start, length, "its header").toString("latin1"), end: start + length };
}

function elementType(file: InputFile, descr: string): Pick<StoredArray, "complex" | "encoding"> {
  if (descr === "[") throw file.error("holds records. Save one numeric field of it, as in np.save(path, a['x']).");
  const [, order, kind, bytes] = /^['"]([<>|=]?)([a-zA-Z])(\d*)['"]$/.exec(descr) ?? [];
  if (kind === "O")
    throw file.error("holds pickled Python objects. Save numbers, as in np.save(path, a.astype(float)).");
  const complex = kind === "c";
  const encoding = encodingOf(complex ? "f" : kind, Number(bytes) / (complex ? 2 : 1), order !== ">");
  if (encoding) return { complex, encoding };
  throw file.error(
    `has the dtype ${JSON.stringify(descr.slice(1, -1))}. Convert it to bool, integers, float16 to float64, complex64 or complex128.`,
  );
}

/** Reads only the header. `end` is the byte at which it says that the data ends. */
export function describeNpy(file: InputFile): StoredArray & { end: number } {
  const { text, end: start } = readHeader(file);
  const field = (name: string, value: RegExp): string => {
    const match = new RegExp(`['"]${name}['"]\\s*:\\s*(${value.source})`).exec(text);
    if (!match) throw file.error(`has a damaged .npy header: its "${name}" is missing or malformed.`);
    return match[1];
  };
  const type = elementType(file, field("descr", /\[|'[^']{0,40}'|"[^"]{0,40}"/));
  // Python 2 wrote an L after each size.
  const sizes = field("shape", /\(\s*(?:\d+L?\s*,\s*)*(?:\d+L?\s*)?\)/).match(/\d+/g) ?? [];
  const shape = sizes.map(Number);
  if (!shape.every(Number.isSafeInteger)) throw file.error("has a damaged .npy header: its shape is absurdly large.");
  const elements = shape.includes(0) ? 0 : productOf(shape);
  const end = start + elements * type.encoding.bytes * (type.complex ? 2 : 1);
  return { file, start, end, shape, ...type, columnMajor: field("fortran_order", /True|False/) === "True" };
}

export function openNpy(file: InputFile): StoredArray {
  const { end, ...array } = describeNpy(file);
  file.require(end, `its shape (${array.shape.join(", ")})`);
  return array;
}

/** The header of a row-major, little-endian array. */
export function npyHeader({ shape, complex, encoding }: Result): Buffer {
  const descr = complex ? `<c${2 * encoding.bytes}` : `<${encoding.name}`;
  const tuple = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const text = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${tuple}), }`;
  // The data starts on a multiple of 64 bytes, after a newline.
  const length = Math.ceil((10 + text.length + 1) / 64) * 64 - 10;
  const header = Buffer.from(`${NPY_MAGIC}\x01\x00\x00\x00${text.padEnd(length - 1)}\n`, "latin1");
  header.writeUInt16LE(length, 8);
  return header;
}
