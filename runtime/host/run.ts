/** `run`: host arrays in, host arrays out. It sees every input as it was at the call. */
import { checkResourceNames, hookEntriesOf } from "../binding/bind.ts";
import type { Chunk } from "../binding/chunks.ts";
import type { JobResources } from "../binding/dispatches.ts";
import { arrayTypeOf, type PortValues, planeOf, rangeOf } from "../binding/job.ts";
import { remember } from "../cache.ts";
import { checkInteger, checkNames, kindOf } from "../checks.ts";
import type { Context } from "../context.ts";
import { settle } from "../device/gpu.ts";
import { BindingError, DataError } from "../errors.ts";
import { type HookValues, need } from "../extension.ts";
import type { Data, HostArray, Planar, RunOptions } from "../plan.ts";
import { checkArray, checkInferredBatch } from "./arrays.ts";
import { splitJobOf } from "./pieces.ts";
import type { Task } from "./queue.ts";
import { type HostOperand, type Transfer, transfer } from "./transfer.ts";

const CACHED_JOBS = 8;

function checkCall(context: Context, input: unknown, options: RunOptions): void {
  const { parameters, input: inputPort } = context.program;
  context.assertAlive();
  checkNames("run", options, [...Object.keys(parameters), "out", "resources", "onProgress"]);
  for (const name of ["batch", "length"] as const) {
    if (options[name] !== undefined) checkInteger(name, options[name], ...(parameters[name] as [number, number]));
  }
  const { resources, onProgress } = options;
  if (resources !== undefined) checkResourceNames(context, resources);
  if (onProgress !== undefined && typeof onProgress !== "function") {
    throw new BindingError(`onProgress is ${kindOf(onProgress)}: pass a function.`);
  }
  if (!inputPort && input !== undefined) {
    throw new DataError(`input is ${kindOf(input)}, but the load hook generates it: pass undefined, then the options.`);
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

/** Throws if the call is refused, and then nothing has run. The promise rejects if the work fails later. */
export function startRun(context: Context, input: unknown, options: RunOptions = {}): Promise<Data> {
  checkCall(context, input, options);
  const { device, program, features } = context;
  const { batch, length, out, resources = {}, onProgress } = options;
  const firstPlane = ((input as Planar<HostArray>)?.re ?? input) as HostArray | undefined;
  const inputBytes = firstPlane?.byteLength ?? 0;
  const { job, pieces, layouts } = remember(context.splitJobs, CACHED_JOBS, `${inputBytes} ${batch} ${length}`, () =>
    splitJobOf(context, inputBytes, options),
  );
  const Result = (
    kindOf(firstPlane) === "Float16Array" ? firstPlane?.constructor : arrayTypeOf(program.precision, program.output)
  ) as Float32ArrayConstructor;

  const arrays: HostOperand[] = [];
  const results: Record<string, unknown> = {};
  const textures: PortValues = {};
  const views: JobResources["ports"] = {};
  const checks: Promise<void>[] = [];
  for (const layout of layouts) {
    const { operand } = layout;
    const isOutput = operand.role === "output";
    let value = planeOf(operand, isOutput ? out : input);
    if (operand.port.texture) {
      textures[operand.resource] = value;
      views[operand.resource] = need(features, "textureView")(device, operand, value, checks);
      continue;
    }
    if (isOutput && out === undefined) value = new Result(layout.needed / Result.BYTES_PER_ELEMENT);
    const bytes = checkArray(program, layout, value);
    if (isOutput) results[operand.plane ?? "re"] = value;
    else if (program.inPlace && program.parameters.batch && batch === undefined) checkInferredBatch(layout, bytes);
    arrays.push({ layout, bytes, skipped: 0 });
  }
  if (results.im && results.im === results.re) throw new DataError("out.re and out.im are one array: use two.");
  const result = (out ?? (results.im ? results : results.re)) as Data;

  const hasHookResources = program.hookResources.length > 0;
  const hasTextures = arrays.length < layouts.length;
  if (!hasHookResources && !hasTextures) {
    return transferPieces(context, { job, arrays }, pieces, onProgress).then(() => result);
  }
  const transferWith = (onDevice: HookValues): Promise<void> => {
    const userResources = { ports: views, hookEntries: hookEntriesOf(context, job, textures, onDevice) };
    return settle([transferPieces(context, { job, arrays, userResources }, pieces, onProgress), ...checks]);
  };
  const done = hasHookResources
    ? need(features, "withHostResources")(context, resources, transferWith)
    : transferWith({});
  return done.then(() => result);
}
