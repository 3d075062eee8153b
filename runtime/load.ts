import { bind } from "./binding/bind.ts";
import { chunksOf } from "./binding/chunks.ts";
import { jobOf, type Operand, type ProgramOnDevice, rangeOf } from "./binding/job.ts";
import { checkDevice, checkFreeSizes, checkNames, kindOf } from "./checks.ts";
import type { Context, Extension } from "./context.ts";
import { createAllocator } from "./device/allocator.ts";
import { settle, upload, watch } from "./device/gpu.ts";
import { pipelineOf } from "./device/pipelines.ts";
import { BindingError, FormatError, PrecisionError, StateError, UnsupportedError } from "./errors.ts";
import { type Doubles, need } from "./extension.ts";
import { createTransferQueue } from "./host/queue.ts";
import { startRun } from "./host/run.ts";
import type { FreeSizes, LoadOptions, Plan, Sizes } from "./plan.ts";
import {
  ARITHMETIC_NAMES,
  type Limits,
  type OwnedBuffer,
  PROGRAM_FORMAT,
  type Program,
  type Variant,
} from "./program.ts";
import { tableData } from "./tables.ts";

function checkArguments(device: GPUDevice, extensions: unknown, options: LoadOptions): void {
  checkDevice(device);
  if (!Array.isArray(extensions)) {
    throw new BindingError(
      `extensions is ${kindOf(extensions)}: pass a list, such as allExtensions, before the options.`,
    );
  }
  checkNames("load", options, ["arithmetic"]);
  const { arithmetic } = options;
  if (arithmetic !== undefined && !ARITHMETIC_NAMES.includes(arithmetic)) {
    const names = ARITHMETIC_NAMES.join(", ");
    throw new PrecisionError(`There is no f64 arithmetic called ${JSON.stringify(arithmetic)}: use one of ${names}.`);
  }
}

function chooseVariant({ limits }: GPUDevice, program: Program): Variant {
  if (program?.format !== PROGRAM_FORMAT) {
    throw new FormatError(`This runtime reads format ${PROGRAM_FORMAT}, not ${program?.format}: generate again.`);
  }
  let shortfall = "";
  for (const variant of program.variants) {
    const name = (Object.keys(variant.limits) as (keyof Limits)[]).find((key) => limits[key] < variant.limits[key]);
    if (!name) return variant;
    shortfall = `${name} is ${limits[name]}, not ${variant.limits[name]}`;
  }
  throw new UnsupportedError(`This device's ${shortfall}: raise it in requiredLimits, or use a smaller target.`);
}

function sizesOf(target: ProgramOnDevice, given: FreeSizes): Sizes {
  const { program, variant } = target;
  const job = jobOf(program, variant, checkFreeSizes(program, given));
  const output = job.operands.at(-1) as Operand;
  const chunkEntries = chunksOf(target, job)[0]?.[1] ?? 0;
  return {
    inputBytes: rangeOf(job, "input")[1],
    outputBytes: rangeOf(job, output.resource)[1],
    scratchBytes: job.scratch.reduce((sum, bytes) => sum + bytes * chunkEntries, 0),
    outputShape: output.shape,
  };
}

function createBuffer(context: Context, buffer: OwnedBuffer, doubles?: Doubles): GPUBuffer | undefined {
  if (buffer.kind === "scratch") return;
  if ("bytes" in buffer) return context.allocator.allocate(buffer.bytes);
  const data = tableData(buffer, context.features, doubles?.pack);
  const table = context.allocator.allocate(data.byteLength);
  upload(context.device, table, data);
  return table;
}

/** Makes a program ready on a device. `extensions` are the optional parts of the runtime that it needs. */
export async function load<Result = Plan>(
  device: GPUDevice,
  program: Program,
  extensions: readonly Extension[] = [],
  options: LoadOptions = {},
): Promise<Result> {
  checkArguments(device, extensions, options);
  const variant = chooseVariant(device, program);
  const features: Extension = Object.assign({}, ...extensions);
  const watcher = watch(device);
  const allocator = createAllocator(device);
  let destroyed = false;
  const destroy = (): void => {
    destroyed = true;
    allocator.free();
  };
  const context: Context = {
    device,
    program,
    variant,
    features,
    allocator,
    pipelines: new Map(),
    buffers: [],
    queue: createTransferQueue(allocator),
    splitJobs: new Map(),
    assertAlive() {
      if (destroyed) throw new StateError("This plan was destroyed: create another.");
      if (watcher.loss) throw watcher.loss;
    },
  };
  const smallest = sizesOf(context, { batch: 1, length: program.parameters.length?.[0] });
  const doubles = program.doubles && (await need(features, "doubles")(device, program, options.arithmetic));
  const plan: Plan = {
    ...smallest,
    outputShape: program.output.shape.map((size) => (typeof size === "number" ? size : null)),
    device,
    program,
    variant,
    arithmetic: doubles?.name,
    sizes(free = {}) {
      checkNames("sizes", free, Object.keys(program.parameters));
      return sizesOf(context, free);
    },
    run: async (input, runOptions) => startRun(context, input, runOptions),
    bind: (given = {}) => ({ ...bind(context, given), plan, options: { ...given } }),
    destroy,
    [Symbol.dispose]: destroy,
  };
  if (program.kernel) need(features, "convolution")(plan, context);

  const compiling = [...variant.dispatches, ...variant.setup].map(async (dispatch) => {
    context.pipelines.set(dispatch, await pipelineOf(device, program, dispatch, doubles?.prelude ?? "", features));
  });
  // The tables are computed while the driver compiles.
  const fillTables = async (): Promise<void> =>
    allocator.guard(() => {
      context.buffers = variant.buffers.map((buffer) => createBuffer(context, buffer, doubles));
    });
  try {
    await settle([...compiling, fillTables()]);
    context.assertAlive();
  } catch (error) {
    destroy();
    throw watcher.loss ?? error;
  }
  return plan as Result;
}
