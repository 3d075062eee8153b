/** `run`: host arrays in, host arrays out. It sees every input as it was at the call. */
import type { Chunk } from "../binding/chunks.ts";
import { type Operand, type PortValues, rangeOf } from "../binding/job.ts";
import { remember } from "../cache.ts";
import { checkInteger, checkNames, kindOf } from "../checks.ts";
import type { Context, UserResources } from "../context.ts";
import { settle } from "../device/gpu.ts";
import { BindingError } from "../errors.ts";
import { need } from "../extension.ts";
import type { FreeSizes, RunOptions } from "../plan.ts";
import { FREE_SIZES } from "../size.ts";
import { takeOperands } from "./operands.ts";
import type { SplitJob } from "./pieces.ts";
import { enqueue, type Task } from "./queue.ts";
import { type HostOperand, type Transfer, transfer } from "./transfer.ts";

const CACHED_JOBS = 8;

type CallOptions = Pick<RunOptions, keyof FreeSizes | "resources" | "onProgress">;

export const rememberJob = (context: Context, key: string, create: () => SplitJob): SplitJob =>
  remember(context.splitJobs, CACHED_JOBS, key, create);

/** Checks the options of a `run`, and that they have nothing but the free sizes and the `others`. */
export function checkRunOptions(
  context: Pick<Context, "program" | "assertAlive">,
  options: CallOptions,
  others: string[],
): void {
  const { parameters } = context.program;
  context.assertAlive();
  checkNames("run", options, [...Object.keys(parameters), ...others]);
  for (const name of FREE_SIZES) {
    if (options[name] !== undefined) checkInteger(name, options[name], ...(parameters[name] as [number, number]));
  }
  const { onProgress } = options;
  if (onProgress !== undefined && typeof onProgress !== "function") {
    throw new BindingError(`onProgress is ${kindOf(onProgress)}: pass a function.`);
  }
}

/** Copies the inputs from this piece on. */
function withOwnInputs(work: Transfer, piece: Chunk): Transfer {
  const arrays = work.arrays.map((array): HostOperand => {
    const { role, resource } = array.layout.operand;
    if (role === "output") return array;
    const [skipped] = rangeOf(work.job, resource, ...piece);
    return { ...array, skipped, bytes: array.bytes.slice(skipped, array.layout.needed) };
  });
  return { ...work, arrays };
}

/**
 * The user may change any input as soon as this returns. So a piece that has to wait takes a copy of the host arrays,
 * and work that uses the user's GPU objects, which cannot be copied in general, does not wait.
 */
export function transferPieces(
  context: Context,
  work: Transfer,
  pieces: Chunk[],
  onProgress?: RunOptions["onProgress"],
): Promise<void> {
  let copied: Transfer | undefined;
  let doneEntries = 0;
  return settle(
    pieces.map(async (piece) => {
      if (!work.userResources && context.queue.idle.length === 0) copied ??= withOwnInputs(work, piece);
      const task: Task = (set) => transfer(context, copied ?? work, piece, set);
      await (work.userResources?.start ?? enqueue)(context.queue, task);
      doneEntries += piece[1];
      onProgress?.(doneEntries, work.job.entries);
    }),
  );
}

/**
 * Plays a job on what the user passed for each port, and adds to `values` a new array for each output that it lacks.
 * Throws if the call is refused, and then nothing has run. The promise rejects if the work fails later.
 */
export function startJob(
  context: Context,
  split: SplitJob,
  values: PortValues,
  { batch, resources = {}, onProgress }: CallOptions = {},
  transferAll = transferPieces,
): Promise<void> {
  const { program, features } = context;
  const { job, pieces, layouts } = split;
  const onDevice: [Operand, unknown][] = [];
  const arrays = takeOperands(program, layouts, values, onDevice);
  if (program.inPlace && batch === undefined) need(features, "checkInferredBatch")(program, arrays);
  const start = (userResources?: UserResources): Promise<void> =>
    transferAll(context, { job, arrays, userResources }, pieces, onProgress);
  const hasOnlyArrays = onDevice.length === 0 && program.hookResources.length === 0;
  return hasOnlyArrays ? start() : need(features, "withUserResources")(context, job, onDevice, resources, start);
}
