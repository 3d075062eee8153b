/** `run`: host arrays in, host arrays out. It sees every input as it was at the call. */
import { checkSharing, hookEntriesOf, resourceOf } from "../binding/bind.ts";
import type { Chunk } from "../binding/chunks.ts";
import type { JobResources } from "../binding/dispatches.ts";
import { type PortValues, rangeOf } from "../binding/job.ts";
import { remember } from "../cache.ts";
import { checkInteger, checkNames, kindOf } from "../checks.ts";
import type { Context } from "../context.ts";
import { settle } from "../device/gpu.ts";
import { BindingError } from "../errors.ts";
import { type HookValues, need } from "../extension.ts";
import type { FreeSizes, RunOptions } from "../plan.ts";
import { FREE_SIZES } from "../size.ts";
import { takeOperands } from "./operands.ts";
import type { SplitJob } from "./pieces.ts";
import type { Task } from "./queue.ts";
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
  const { queue } = context;
  let copied: Transfer | undefined;
  let doneEntries = 0;
  return settle(
    pieces.map(async (piece) => {
      if (!work.userResources && queue.isFull()) copied ??= withOwnInputs(work, piece);
      const task: Task = (set) => transfer(context, copied ?? work, piece, set);
      await (work.userResources ? queue.startNow(task) : queue.add(task));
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
  // By resource: the user's GPU objects as they were given, and as they are bound.
  const onDevice: PortValues = {};
  const ports: JobResources["ports"] = {};
  const checks: Promise<void>[] = [];
  const arrays = takeOperands(program, layouts, values, (operand, value) => {
    onDevice[operand.resource] = value;
    ports[operand.resource] = resourceOf(context, job, operand, value, checks);
  });
  if (program.inPlace && program.parameters.batch && batch === undefined) {
    for (const { layout, bytes } of arrays)
      if (layout.operand.role === "input") need(features, "checkInferredBatch")(layout, bytes);
  }

  // The set-up, which has no output, calls no hook.
  const usesHookResources = program.hookResources.length > 0 && job.operands.at(-1)?.role === "output";
  if (!usesHookResources && arrays.length === job.operands.length) {
    return transferAll(context, { job, arrays }, pieces, onProgress);
  }
  checkSharing(
    context,
    job.operands.filter(({ resource }) => onDevice[resource]),
    onDevice,
  );
  const transferWith = (hookValues: HookValues): Promise<void> => {
    const userResources = { ports, hookEntries: hookEntriesOf(context, job, onDevice, hookValues) };
    return settle([transferAll(context, { job, arrays, userResources }, pieces, onProgress), ...checks]);
  };
  return usesHookResources ? need(features, "withHostResources")(context, resources, transferWith) : transferWith({});
}
