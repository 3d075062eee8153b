/** One entry of a tuning file: a whole recipe as JSON, under a checksum. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import canonicalize from "canonicalize";
import { FormatError } from "../../../runtime/errors.ts";
import type { Limits } from "../../../runtime/program.ts";
import { DEVICE_MODELS } from "../../plan/devices/index.ts";
import type { Recipe } from "../../plan/recipe.ts";

/** What the entries of every format have. */
export interface EntryHeader {
  descriptor: Record<string, unknown>;
  limits: Limits;
  /** The family that it was tuned for. Format 1 names none. */
  gpu?: string;
  /** Set where format 1 was migrated: nobody knows the GPU that it was tuned on, so it serves all. */
  anyGpu?: true;
  /** For people: where it was timed, and what it and the cost model's choice took there. */
  measured?: { adapter: string; microseconds: number; defaultMicroseconds: number };
}

export interface TuningEntry extends EntryHeader, Omit<Recipe, "device"> {
  gpu: string;
  checksum: string;
}

const CHECKSUM_DIGITS = 16;

/**
 * The kernel generator trusts its passes, so nothing but a checksum tells that they still compute the descriptor. It is
 * taken over canonical JSON, which a formatter that reorders keys leaves the same.
 */
function checksumOf({ measured: _, checksum: __, ...guarded }: Partial<TuningEntry>): string {
  const text = canonicalize(guarded) as string;
  return bytesToHex(sha256(utf8ToBytes(text))).slice(0, CHECKSUM_DIGITS);
}

export function entryOf({ descriptor, limits, measured, anyGpu }: EntryHeader, recipe: Recipe): TuningEntry {
  const { device, ...rest } = recipe;
  const entry = { descriptor, limits, measured, gpu: device.name, anyGpu, ...rest };
  const stored: typeof entry = JSON.parse(JSON.stringify(entry));
  return { ...stored, checksum: checksumOf(stored) };
}

export const entryError = ({ descriptor }: EntryHeader, fault: string): FormatError =>
  new FormatError(
    `The tuning of ${descriptor.op} ${JSON.stringify(descriptor.shape ?? descriptor.inputs)} ${fault}. Remove the entry, or run \`fftgen tune\` for it again.`,
  );

function isIntact(entry: TuningEntry): boolean {
  try {
    return entry.checksum === checksumOf(entry);
  } catch {
    // Canonical JSON has no spelling for some damage, such as a number that overflows.
    return false;
  }
}

export function recipeIn(entry: TuningEntry): Recipe {
  if (!isIntact(entry)) throw entryError(entry, "was edited or damaged: its checksum does not match");
  const { gpu, algorithms, notes, passes, sequence, setup, buffers } = entry;
  const device = Object.values(DEVICE_MODELS).find(({ name }) => name === gpu);
  if (!device) throw entryError(entry, "is for a family of GPUs that only a newer fftgen knows");
  return { device, algorithms, notes, passes, sequence, setup, buffers };
}
