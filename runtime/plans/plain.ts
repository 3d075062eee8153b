/** The calls of a plain op's plan, whose ports are `input` and `output`. */

import { bindJob, checkResourceNames } from "../binding/bind.ts";
import { scratchBytesOf } from "../binding/chunks.ts";
import { type Job, jobOf, type Offsets, type Operand, type ProgramWithPasses, rangeOf } from "../binding/job.ts";
import { checkFreeSizes, checkInteger, checkNames, leastSizes } from "../checks.ts";
import type { Context } from "../context.ts";
import { need } from "../extension.ts";
import { inferSize, splitJob } from "../host/pieces.ts";
import { checkRunOptions, rememberJob, startJob } from "../host/run.ts";
import type {
  BindOptions,
  Data,
  FreeSizes,
  HostArray,
  Plan,
  Planar,
  PlanBase,
  Recording,
  RunOptions,
  Sizes,
} from "../plan.ts";
import type { Program } from "../program.ts";
import { FREE_SIZES } from "../size.ts";

/** Checks that `options` has nothing but these ports, their offsets and the `others`, and returns the offsets. */
export function checkPorts(what: string, options: object, ids: string[], others: string[]): Offsets {
  checkNames(what, options, [...ids, ...ids.map((id) => `${id}Offset`), ...others]);
  const offsets: Offsets = {};
  for (const id of ids) {
    const offset = (options as Offsets)[`${id}Offset`];
    if (offset !== undefined) offsets[id] = checkInteger(`${id}Offset`, offset);
  }
  return offsets;
}

/** A plan's sizes, and its `sizes` call. */
export function sizeCalls<Call>(
  target: ProgramWithPasses<Call>,
  scratchOf: (job: Job<Call>) => number,
): Pick<Plan, keyof Sizes | "sizes"> {
  const { program } = target;
  function sizes(free: FreeSizes = {}): Sizes {
    checkNames("sizes", free, Object.keys(program.parameters));
    const job = jobOf(target, checkFreeSizes(program, free));
    const output = job.operands.at(-1) as Operand;
    return {
      inputBytes: rangeOf(job, "input")[1],
      outputBytes: rangeOf(job, output.resource)[1],
      scratchBytes: scratchOf(job),
      outputShape: output.shape,
    };
  }
  const outputShape = program.ports.output.shape.map((size) => (typeof size === "number" ? size : null));
  return { ...sizes(leastSizes(program)), outputShape, sizes };
}

function bind(context: Context, options: BindOptions): Recording {
  const { program } = context;
  const ids = program.inPlace ? ["input"] : program.ports.input ? ["input", "output"] : ["output"];
  const offsets = checkPorts("bind", options, ids, [...Object.keys(program.parameters), "resources"]);
  const { input, output, resources } = options;
  return bindJob(context, jobOf(context, checkFreeSizes(program, options), offsets), { input, output }, resources);
}

/** Fills in the one free size that was left out. */
export function inferFreeSizes(program: Program, inputBytes: number, given: FreeSizes): FreeSizes {
  const name = FREE_SIZES.find((each) => program.parameters[each] && given[each] === undefined);
  if (!name || !program.ports.input) return given;
  return { ...given, [name]: inferSize(program, "input", inputBytes, name, given) };
}

export const inputBytesOf = (input: unknown): number => ((input as Planar<HostArray>)?.re ?? input)?.byteLength ?? 0;

/** Throws if the call is refused, and then nothing has run. The promise rejects if the work fails later. */
export function startRun(context: Context, input: unknown, options: RunOptions = {}): Promise<Data> {
  const { program } = context;
  checkRunOptions(context, options, ["out", "resources", "onProgress"]);
  const { out, resources } = options;
  if (resources !== undefined) checkResourceNames(context, resources);
  if (!program.ports.input) need(context.features, "checkNoInput")(input);
  const inputBytes = inputBytesOf(input);
  const job = rememberJob(context, `${inputBytes} ${FREE_SIZES.map((name) => options[name])}`, () =>
    splitJob(context, jobOf(context, checkFreeSizes(program, inferFreeSizes(program, inputBytes, options)))),
  );
  const values = { input, output: out };
  return startJob(context, job, values, options).then(() => values.output as Data);
}

export function addPlainCalls(base: PlanBase, context: Context): void {
  const calls: Omit<Plan, keyof PlanBase> = {
    ...sizeCalls(context, (job) => scratchBytesOf(context, job)),
    run: async (input, options) => startRun(context, input, options),
    bind: (options = {}) => ({ ...bind(context, options), plan: base as Plan, options: { ...options } }),
  };
  Object.assign(base, calls);
}
