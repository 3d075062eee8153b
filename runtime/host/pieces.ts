/** Works out a job from the size of `run`'s input, and splits it into pieces: runs of entries that are uploaded together. */
import { type Chunk, split } from "../binding/chunks.ts";
import { type Job, operandsOf, type ProgramOnDevice } from "../binding/job.ts";
import { type Features, need } from "../extension.ts";
import type { FreeSizes } from "../plan.ts";
import type { Program } from "../program.ts";
import { evaluate } from "../size.ts";
import { type HostLayout, packedLayoutOf } from "./arrays.ts";

const PIECE_BYTES = 2 ** 26;

export interface SplitJob {
  job: Job;
  pieces: Chunk[];
  /** One for each of the job's operands. */
  layouts: HostLayout[];
}

/**
 * The largest value of one free size at which a port fits in `bytes`. The port's extent is linear in that size, so two
 * points give it. There is none if the port does not depend on the size, or depends on another that is not known either.
 */
export function inferSize(
  program: Program,
  id: string,
  bytes: number,
  name: keyof FreeSizes,
  known: FreeSizes,
): number | undefined {
  const least = program.parameters[name]?.[0];
  if (least === undefined) return;
  const [small, large] = [least, least + 1].map((size) => {
    const free = { ...known, [name]: size };
    const [{ port, shape, start, elementBytes }] = operandsOf(program, id, free);
    const last = shape.reduce((sum, count, axis) => sum + (count - 1) * evaluate(port.strides[axis], free), 0);
    return start + (last + 1) * elementBytes;
  });
  return large > small ? least + Math.max(0, Math.floor((bytes - small) / (large - small))) : undefined;
}

export function splitJob(
  { device, program, features }: ProgramOnDevice & { features: Partial<Features> },
  job: Job,
): SplitJob {
  // A piece is read back as one range of bytes, so entries whose outputs interleave must stay in one piece.
  const interleaved = job.operands.some(({ role, span, stride }) => role === "output" && span > stride);
  const entryBytes = interleaved ? 0 : Math.max(0, ...job.operands.map(({ stride }) => stride));
  const pieceBytes = Math.min(PIECE_BYTES, device.limits.maxBufferSize / 2);
  return {
    job,
    pieces: split([0, job.entries], pieceBytes / entryBytes),
    layouts: job.operands.map(
      (operand) => packedLayoutOf(program, job, operand) ?? need(features, "hostLayoutOf")(program, job, operand),
    ),
  };
}
