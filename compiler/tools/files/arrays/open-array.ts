/** Opens an array by what the file holds, whatever its name. */
import { InputFile } from "../input-file.ts";
import { NPY_MAGIC, openNpy } from "./npy.ts";
import type { StoredArray } from "./stored-array.ts";
import { openWav, WAV_MAGIC } from "./wav.ts";

/** The first bytes of files that people give by mistake, and what to tell them. */
const FOREIGN: [RegExp, string][] = [
  [/^$/, "is empty"],
  [/^PK/, "is a zip archive, such as an .npz: extract the array that you want"],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a pickle starts with its protocol number
  [/^\x80[\x02-\x05]/, "is a Python pickle: save the array with np.save"],
  [/^(ID3|\xff[\xe0-\xfd]|fLaC|OggS|FORM|....ftyp)/s, "is audio in another format: export it as WAV"],
  [/^(\x89PNG|\xff\xd8\xff)/, "is an image: save its pixels with np.save"],
  [/^version http/, "is a Git LFS pointer: fetch its content with `git lfs pull`"],
  [/^(RIF|\x93)/, "is truncated or has a damaged header"],
];

function readHeader(file: InputFile): StoredArray {
  const head = file.bytes(0, Math.min(12, file.size), "its header").toString("latin1");
  if (head.startsWith(NPY_MAGIC)) return openNpy(file);
  if (WAV_MAGIC.test(head)) return openWav(file);
  const cause = FOREIGN.find(([pattern]) => pattern.test(head))?.[1] ?? "is of an unknown kind";
  throw file.error(`${cause}. fftgen reads NumPy's .npy files and WAV.`);
}

export function openArray(path: string): StoredArray & Disposable {
  const file = new InputFile(path);
  try {
    return { ...readHeader(file), [Symbol.dispose]: () => file.close() };
  } catch (error) {
    file.close();
    throw error;
  }
}
