/** Works out a job from the size of `run`'s input, and splits it into pieces: runs of entries that are uploaded together. */
import { type Chunk, split } from "../binding/chunks.ts";
import { extentOf, type Job, jobOf, type ProgramOnDevice } from "../binding/job.ts";
import { checkFreeSizes } from "../checks.ts";
import type { FreeSizes } from "../plan.ts";
import { type HostLayout, hostLayoutOf } from "./arrays.ts";

const PIECE_BYTES = 2 ** 26;

export interface SplitJob {
  job: Job;
  pieces: Chunk[];
  /** One for each of the job's operands. */
  layouts: HostLayout[];
}

/** Fills in the one free size that was left out: the largest that the input can hold, as its extent is linear in it. */
function inferFreeSizes({ program, variant }: ProgramOnDevice, inputBytes: number, given: FreeSizes): FreeSizes {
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

export function splitJobOf(target: ProgramOnDevice, inputBytes: number, given: FreeSizes): SplitJob {
  const { device, program, variant } = target;
  const job = jobOf(program, variant, checkFreeSizes(program, inferFreeSizes(target, inputBytes, given)));
  // A piece is read back as one range of bytes, so entries whose outputs interleave must stay in one piece.
  const interleaved = job.operands.some(({ role, span, stride }) => role === "output" && span > stride);
  const entryBytes = interleaved ? 0 : Math.max(...job.operands.map(({ stride }) => stride));
  const pieceBytes = Math.min(PIECE_BYTES, device.limits.maxBufferSize / 2);
  return {
    job,
    pieces: split([0, job.entries], pieceBytes / entryBytes),
    layouts: job.operands.map((operand) => hostLayoutOf(program, job, operand)),
  };
}
