import { bind } from "./binding/bind.ts";
import { checkFreeSizes, kindOf } from "./binding/checks.ts";
import { chunksOf } from "./binding/chunks.ts";
import { jobOf, type Operand, rangeOf } from "./binding/job.ts";
import type { Context, Setting } from "./context.ts";
import { settle, upload, watch } from "./device/gpu.ts";
import { createMemory } from "./device/memory.ts";
import { stageOf } from "./device/pipelines.ts";
import { DeviceError, FormatError, StateError, UnsupportedError } from "./errors.ts";
import { type Doubles, type Extension, need } from "./extension.ts";
import { createPool } from "./host/pool.ts";
import { run } from "./host/run.ts";
import type { FreeSizes, LoadOptions, Plan, Sizes } from "./plan.ts";
import { type Limits, type OwnedBuffer, PROGRAM_FORMAT, type Program, type Variant } from "./program.ts";
import { evaluateTable } from "./tables.ts";

export function checkDevice(device: GPUDevice): void {
  if (!device?.queue) throw new DeviceError(`device is ${kindOf(device)}: pass the awaited result of requestDevice().`);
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

function sizesOf(setting: Setting, given: FreeSizes): Sizes {
  const { program, variant } = setting;
  const job = jobOf(program, variant, checkFreeSizes(program, given));
  const output = job.operands.at(-1) as Operand;
  const chunkEntries = chunksOf(setting, job)[0]?.[1] ?? 0;
  return {
    inputBytes: rangeOf(job, "input")[1],
    outputBytes: rangeOf(job, output.resource)[1],
    scratchBytes: job.scratch.reduce((sum, bytes) => sum + bytes * chunkEntries, 0),
    outputShape: output.shape,
  };
}

function createBuffer(context: Context, buffer: OwnedBuffer, doubles?: Doubles): GPUBuffer | undefined {
  if (buffer.kind === "scratch") return;
  if ("bytes" in buffer) return context.memory.allocate(buffer.bytes);
  const values = evaluateTable(buffer.formulas, context.features);
  const data = buffer.kind === "table" ? (doubles?.pack(values) ?? new Float32Array(values)) : new Uint32Array(values);
  const table = context.memory.allocate(data.byteLength);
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
  checkDevice(device);
  const variant = chooseVariant(device, program);
  const features: Extension = Object.assign({}, ...extensions);
  const watcher = watch(device);
  const memory = createMemory(device);
  let destroyed = false;
  const destroy = (): void => {
    destroyed = true;
    memory.free();
  };
  const context: Context = {
    device,
    program,
    variant,
    features,
    memory,
    stages: new Map(),
    buffers: [],
    pool: createPool(),
    schedules: new Map(),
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
    sizes: (free = {}) => sizesOf(context, free),
    run: (input, runOptions) => run(context, input, runOptions),
    bind: (given = {}) => ({ ...bind(context, given), plan, options: { ...given } }),
    destroy,
    [Symbol.dispose]: destroy,
  };
  if (program.kernel) need(features, "convolution")(plan, context);

  const compiling = [...variant.dispatches, ...variant.setup].map(async (dispatch) => {
    context.stages.set(dispatch, await stageOf(device, program, dispatch, doubles?.prelude ?? "", features));
  });
  // The tables are computed while the driver compiles.
  const fillTables = async (): Promise<void> =>
    memory.guard(() => {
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
