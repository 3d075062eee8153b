/** What `run` works out from the size of its input alone. */
import { checkFreeSizes } from "../binding/checks.ts";
import { type Chunk, split } from "../binding/chunks.ts";
import { extentOf, type Job, jobOf } from "../binding/job.ts";
import type { Setting } from "../context.ts";
import type { FreeSizes } from "../plan.ts";

/** A larger batch goes through the GPU in pieces. */
export const PIECE_BYTES = 2 ** 26;

export interface Schedule {
  job: Job;
  pieces: Chunk[];
}

/** Fills in the one free size that was left out: the largest that the input can hold, as its extent is linear in it. */
function inferFreeSizes({ program, variant }: Setting, inputBytes: number, given: FreeSizes): FreeSizes {
  const name = program.parameters.batch && given.batch === undefined ? "batch" : "length";
  const least = program.parameters[name]?.[0];
  if (!least || given[name] !== undefined || !program.input) return given;
  const [small, large] = [least, least + 1].map((size) => {
    const { operands, entries } = jobOf(program, variant, { ...given, [name]: size });
    return extentOf(operands[0], 0, entries)[1];
  });
  const extra = Math.max(0, Math.floor((inputBytes - small) / (large - small)));
  return large > small ? { ...given, [name]: least + extra } : given;
}

export function scheduleOf(setting: Setting, inputBytes: number, given: FreeSizes): Schedule {
  const { device, program, variant } = setting;
  const job = jobOf(program, variant, checkFreeSizes(program, inferFreeSizes(setting, inputBytes, given)));
  // Pieces of interleaved entries would overwrite each other's results, so those go as one.
  const interleaved = job.operands.some(({ role, span, stride }) => role === "output" && span > stride);
  const entryBytes = interleaved ? 0 : Math.max(...job.operands.map(({ stride }) => stride));
  return { job, pieces: split([0, job.entries], Math.min(PIECE_BYTES, device.limits.maxBufferSize / 2) / entryBytes) };
}
