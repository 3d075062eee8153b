import { chunksOf } from "./binding/chunks.ts";
import { isPipeline, jobOf } from "./binding/job.ts";
import { checkDevice, checkExtensions, checkNames, leastSizes } from "./checks.ts";
import type { Context, Extension } from "./context.ts";
import { adapterInfoOf } from "./device/adapter.ts";
import { createAllocator } from "./device/allocator.ts";
import { settle, upload, watch } from "./device/gpu.ts";
import { pipelineOf } from "./device/pipelines.ts";
import { DeviceError, PrecisionError, StateError, UnsupportedError } from "./errors.ts";
import { type Doubles, need } from "./extension.ts";
import { passes } from "./extensions/passes.ts";
import { strides } from "./extensions/strides.ts";
import { currentProgram, type StoredProgram } from "./format-1/program.ts";
import { createTransferQueue } from "./host/queue.ts";
import type { LoadOptions, Plan, PlanBase } from "./plan.ts";
import { addPlainCalls } from "./plans/plain.ts";
import { ARITHMETIC_NAMES, type Limits, type OwnedBuffer, type Program, type Variant } from "./program.ts";
import { tableData } from "./tables/evaluate.ts";

function checkArguments(device: GPUDevice, options: LoadOptions): void {
  checkDevice(device);
  checkNames("load", options, ["arithmetic"]);
  const { arithmetic } = options;
  if (arithmetic !== undefined && !ARITHMETIC_NAMES.includes(arithmetic)) {
    const names = ARITHMETIC_NAMES.join(", ");
    throw new PrecisionError(`There is no f64 arithmetic called ${JSON.stringify(arithmetic)}: use one of ${names}.`);
  }
}

function chooseVariant(device: GPUDevice, program: Program, features: Extension): Variant {
  const { limits } = device;
  const { vendor = "" } = adapterInfoOf(device);
  let shortfall = "";
  for (const variant of program.variants) {
    if (variant.vendors?.includes(vendor) === false) continue;
    if (variant.serialZeroing && !features.zeroesSerially?.()) continue;
    const name = (Object.keys(variant.limits) as (keyof Limits)[]).find((key) => limits[key] < variant.limits[key]);
    if (!name) return variant;
    shortfall = `${name} is ${limits[name]}, not ${variant.limits[name]}`;
  }
  throw new UnsupportedError(`This device's ${shortfall}: raise it in requiredLimits, or use a smaller target.`);
}

function createBuffer(context: Context, buffer: OwnedBuffer, doubles?: Doubles): GPUBuffer | undefined {
  if (buffer.kind === "scratch") return;
  if ("bytes" in buffer) return context.allocator.allocate(buffer.bytes);
  const data = tableData(buffer, context.features, doubles?.pack);
  const table = context.allocator.allocate(data.byteLength);
  upload(context.device, table, data);
  return table;
}

/** What generated modules call. Unlike `load`, it adds neither the migration of format 1 nor any extension to their bundle. */
export async function loadFormat2<Result = Plan>(
  device: GPUDevice,
  program: Program,
  extensions: readonly Extension[],
  options: LoadOptions = {},
): Promise<Result> {
  checkArguments(device, options);
  const features: Extension = Object.assign({}, ...extensions);
  const variant = chooseVariant(device, program, features);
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
    queue: createTransferQueue(),
    splitJobs: new Map(),
    assertAlive() {
      if (destroyed) throw new StateError("This plan was destroyed: create another.");
      if (watcher.loss) throw watcher.loss;
    },
  };
  // A program whose smallest job outgrows the device is refused before anything is compiled.
  chunksOf(context, jobOf(context, leastSizes(program)));
  const doubles = program.doubles && (await need(features, "doubles")(context, options.arithmetic));
  const plan: PlanBase = { device, program, variant, arithmetic: doubles?.name, destroy, [Symbol.dispose]: destroy };
  (isPipeline(program) ? need(features, "pipeline") : addPlainCalls)(plan, context);
  if (program.ports.kernel) need(features, "convolution")(plan as Plan, context);
  if (program.stream) need(features, "stream")(plan as Plan, context);

  const compiling = [...variant.dispatches, ...variant.setup].map(async (dispatch) => {
    context.pipelines.set(dispatch, await pipelineOf(device, program, dispatch, doubles?.prelude ?? "", features));
  });
  // The tables are computed while the driver compiles. Chromium hands the shaders over in a microtask, so wait for that.
  const filling = Promise.resolve().then(() =>
    allocator.guard(() => {
      context.buffers = variant.buffers.map((buffer) => createBuffer(context, buffer, doubles));
    }),
  );
  try {
    await settle([...compiling, filling]);
    if (variant.setup.length > 0) await need(features, "setUp")(context);
    context.assertAlive();
  } catch (error) {
    destroy();
    throw watcher.loss ?? error;
  }
  return plan as Result;
}

/** Makes a program of any format ready on a device. `extensions` are the optional parts of the runtime that it needs. */
export async function load<Result = Plan>(
  device: GPUDevice,
  stored: StoredProgram,
  extensions: readonly Extension[] = [],
  options?: LoadOptions,
): Promise<Result> {
  checkExtensions(extensions);
  const program = currentProgram(stored);
  if (program.cpu && (device as unknown) === "cpu")
    throw new DeviceError("load takes a GPUDevice: for the CPU, use loadCpu.");
  if (program.cpu && program.variants.length === 0) {
    throw new UnsupportedError("This program is only for the CPU: use loadCpu, or add a class of GPU to its targets.");
  }
  // Modules of format 1 do not ask for these.
  return loadFormat2(device, program, [passes, strides, ...extensions], options);
}
