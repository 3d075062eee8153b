/** Finds the fastest f64 arithmetic that a device's shader compiler leaves intact, by running an FFT in each. */
import { remember } from "../cache.ts";
import { adapterInfoOf } from "../device/adapter.ts";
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
} from "../device/gpu.ts";
import { PrecisionError } from "../errors.ts";
import type { ArithmeticName, DoubleSupport } from "../program.ts";

/** The shape of the self-test's data is part of the program format. */
const POINTS = 16;
const ROWS = 32;
/** Of the relative error of pairs. A working arithmetic stays under half of this, and a broken one is a million times larger. */
const TOLERANCE = 2e-14;
/** Results are cached by the shader's text, which differs for one arithmetic only between releases. */
const CACHED_VERDICTS = 16;
/** Deno reports the feature `shader-f64` as `wgpu-shader-f64`. */
const NATIVE_FEATURES = ["shader-f64", "wgpu-shader-f64"];

/** Why an arithmetic failed, or nothing if it passed. */
type Verdict = string | undefined;

const verdicts = new WeakMap<GPUDevice, Map<string, Promise<Verdict>>>();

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

async function runSelfTest(device: GPUDevice, pipeline: GPUComputePipeline, arrays: ArrayBufferView[]) {
  const buffers: GPUBuffer[] = [];
  const allocate = (size: number, usage: number): GPUBuffer => {
    buffers.push(device.createBuffer({ label: "f64 self-test", size, usage: usage | COPY_DST }));
    return buffers[buffers.length - 1];
  };
  try {
    await guarded(device, () => {
      const entries = arrays.map((array, binding) => {
        const buffer = allocate(array.byteLength, UNIFORM | STORAGE | COPY_SRC);
        upload(device, buffer, array);
        return { binding, resource: { buffer } };
      });
      const { size } = buffers[2];
      submit(device, (encoder) => {
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
        pass.dispatchWorkgroups(ROWS);
        pass.end();
        encoder.copyBufferToBuffer(buffers[2], 0, allocate(size, MAP_READ), 0, size);
      });
    });
    await buffers[3].mapAsync(MAP_READ).catch((error) => {
      throw watch(device).loss ?? deviceError(error, "The f64 self-test did not finish; the device may be lost");
    });
    return new Float64Array(buffers[3].getMappedRange().slice(0));
  } finally {
    for (const buffer of buffers) buffer.destroy();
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

function verdictOn(device: GPUDevice, code: string, tolerance: number): Promise<Verdict> {
  const cache = verdicts.get(device) ?? new Map<string, Promise<Verdict>>();
  verdicts.set(device, cache);
  return remember(cache, CACHED_VERDICTS, code, () =>
    judge(device, code, tolerance).catch((error) => {
      cache.delete(code);
      throw error;
    }),
  );
}

/**
 * Each arithmetic is tested at most once on a device. A forced one must pass too. Unlike a software adapter, a GPU is
 * likely to pass its first test, so `compileAhead` is given that prelude meanwhile.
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
    const verdict = offered
      ? verdictOn(device, candidate.prelude + selfTest, tolerance)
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
