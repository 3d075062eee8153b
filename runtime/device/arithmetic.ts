/** Finds the fastest f64 arithmetic that a device's shader compiler leaves intact, by running an FFT in each. */
import { type DeviceCaches, rememberOnDevice } from "../cache.ts";
import { PrecisionError } from "../errors.ts";
import type { ArithmeticName, DoubleSupport } from "../program.ts";
import { adapterInfoOf } from "./adapter.ts";
import { createAllocator } from "./allocator.ts";
import { encodeDispatches } from "./calls.ts";
import {
  COPY_DST,
  COPY_SRC,
  deviceError,
  guarded,
  MAP_READ,
  STORAGE,
  settle,
  submit,
  UNIFORM,
  upload,
  watch,
} from "./gpu.ts";

/** The shape of the self-test's data is part of the program format. */
const POINTS = 16;
const ROWS = 32;
/** The relative error allowed to pairs of f32. A working arithmetic stays under half of it; a broken one errs a million times more. */
const TOLERANCE = 2e-14;
/** Verdicts are kept by the shader's text, as modules of different releases may give one arithmetic different code. */
const CACHED_VERDICTS = 16;
/** Deno reports the feature `shader-f64` as `wgpu-shader-f64`. */
const NATIVE_FEATURES = ["shader-f64", "wgpu-shader-f64"];

/** Why an arithmetic failed, or nothing if it passed. */
type Verdict = string | undefined;

const verdicts: DeviceCaches<Verdict> = new WeakMap();

/** The rows' magnitudes run from 1e-240 to 1e225, to test the range too. */
const rowScale = (row: number): number => 10 ** (15 * (row - ROWS / 2));

function worstError(input: Float64Array, roots: Float64Array, output: Float64Array): number {
  let worst = 0;
  for (let row = 0, start = 0; row < ROWS; row++, start += 2 * POINTS) {
    let [error, size] = [0, 0];
    for (let k = 0; k < POINTS; k++) {
      let [re, im] = [0, 0];
      for (let j = 0; j < POINTS; j++) {
        const [at, turn] = [start + 2 * j, 2 * ((j * k) % POINTS)];
        re += input[at] * roots[turn] - input[at + 1] * roots[turn + 1];
        im += input[at] * roots[turn + 1] + input[at + 1] * roots[turn];
      }
      error = Math.hypot(error, output[start + 2 * k] - re, output[start + 2 * k + 1] - im);
      size = Math.hypot(size, re, im);
    }
    worst = Math.max(worst, error / size);
  }
  return worst;
}

/** Binds the arrays in their order. The shader transforms the last one in place, and this gives what it leaves there. */
async function runSelfTest(device: GPUDevice, pipeline: GPUComputePipeline, arrays: ArrayBufferView[]) {
  const allocator = createAllocator(device);
  let staging!: GPUBuffer;
  try {
    await allocator.guard(() => {
      const buffers = arrays.map((array) => {
        const buffer = allocator.allocate(array.byteLength, UNIFORM | STORAGE | COPY_SRC | COPY_DST);
        upload(device, buffer, array);
        return buffer;
      });
      const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
      const groups = [device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries })];
      const data = buffers[buffers.length - 1];
      staging = allocator.allocate(data.size, MAP_READ | COPY_DST);
      submit(device, (encoder) => {
        encodeDispatches([{ pipeline, groups, x: ROWS, y: 1 }], encoder);
        encoder.copyBufferToBuffer(data, 0, staging, 0, data.size);
      });
    });
    await staging.mapAsync(MAP_READ).catch((error) => {
      throw watch(device).loss ?? deviceError(error, "The f64 self-test did not finish; the device may be lost");
    });
    return new Float64Array(staging.getMappedRange().slice(0));
  } finally {
    allocator.free();
  }
}

async function judge(device: GPUDevice, code: string, tolerance: number): Promise<Verdict> {
  let pipeline!: Promise<GPUComputePipeline>;
  const accepted = guarded(device, () => {
    const module = device.createShaderModule({ label: "f64 self-test", code });
    pipeline = device.createComputePipelineAsync({ layout: "auto", compute: { module, entryPoint: "main" } });
  });
  try {
    await settle([accepted, pipeline]);
  } catch (error) {
    return `did not compile (${(error as Error).message})`;
  }
  const input = Float64Array.from({ length: 2 * POINTS * ROWS }, (_, j) => Math.sin(j * j + 1) * rowScale(j >> 5));
  const roots = Float64Array.from({ length: 2 * POINTS }, (_, j) =>
    (j & 1 ? Math.sin : Math.cos)((-2 * Math.PI * (j >> 1)) / POINTS),
  );
  const error = worstError(input, roots, await runSelfTest(device, await pipeline, [new Uint32Array(4), roots, input]));
  return error <= tolerance ? undefined : `had a relative error of ${error.toPrecision(2)}, above ${tolerance}`;
}

/**
 * Each arithmetic is tested at most once on a device. A forced one must pass too. A GPU in hardware will probably pass
 * its first test, so `compileAhead` is given that prelude while the test runs.
 */
export async function chooseArithmetic(
  device: GPUDevice,
  { arithmetics, selfTest, tolerance = TOLERANCE }: DoubleSupport,
  forced?: ArithmeticName,
  compileAhead?: (prelude: string) => void,
): Promise<DoubleSupport["arithmetics"][number]> {
  const candidates = arithmetics.filter(({ name }) => forced === undefined || name === forced);
  if (candidates.length === 0) {
    const names = arithmetics.map(({ name }) => name).join(", ");
    throw new PrecisionError(`There is no f64 arithmetic called ${JSON.stringify(forced)}: use one of ${names}.`);
  }
  const failures: string[] = [];
  for (const candidate of candidates) {
    const offered = candidate.name !== "native" || NATIVE_FEATURES.some((name) => device.features.has(name));
    const isFirst = !verdicts.has(device);
    const code = candidate.prelude + selfTest;
    const verdict = offered
      ? rememberOnDevice(verdicts, device, CACHED_VERDICTS, code, () => judge(device, code, tolerance))
      : 'needs a device with the feature "shader-f64"';
    if (offered && isFirst && !adapterInfoOf(device).isFallbackAdapter) compileAhead?.(candidate.prelude);
    const failure = await verdict;
    if (!failure) return candidate;
    failures.push(`"${candidate.name}" ${failure}`);
  }
  const fix = forced
    ? "Leave out the option `arithmetic` to use one that passes"
    : "Update the GPU's driver, or use f32";
  const cause = failures.join("; ");
  throw new PrecisionError(`f64 failed its self-test on this device: ${cause}. ${fix}.`, { cause });
}
