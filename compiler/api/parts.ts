/**
 * The compiler and the runtime in parts, so that a page loads only what its jobs need. FFTs, DCTs and DSTs in f32 and f16
 * come with `plan()`. Convolutions, the STFT and filterbanks are a second part, and all else is a third.
 */
import type { Extension } from "../../runtime/context.ts";
import { passes } from "../../runtime/extensions/passes.ts";
import { strides } from "../../runtime/extensions/strides.ts";
import { windows } from "../../runtime/extensions/windows.ts";
import type { Program } from "../../runtime/program.ts";
import { BASIC_LIBRARY } from "../../templates/library.ts";
import { ORDINARY } from "../descriptor/applicability.ts";
import { isRecord } from "../descriptor/options.ts";
import { parse } from "../descriptor/parse.ts";
import type { ValidPipeline } from "../descriptor/pipeline-schema.ts";
import { HOOK_NAMES } from "../descriptor/problem.ts";
import type { ValidDescriptor } from "../descriptor/schema.ts";
import { computationOfTransform } from "../pipeline/ops/transform.ts";
import { type ExtensionName, extensionsOf } from "../program/extensions.ts";
import { type ProgramRequest, writeProgram } from "../program/program.ts";

const fromSignals = async (name: "convolution" | "stream") => (await import("./on-demand-signals.ts")).extensions[name];

/** Those that come without the third part. */
const LIGHT_EXTENSIONS: Partial<Record<ExtensionName, () => Extension | Promise<Extension>>> = {
  passes: () => passes,
  strides: () => strides,
  windows: () => windows,
  primes: async () => (await import("../../runtime/extensions/primes.ts")).primes,
  convolution: () => fromSignals("convolution"),
  stream: () => fromSignals("stream"),
};

/** As deep as a pipeline's descriptor goes: to `inputs.x.texture.format`. */
const PIPELINE_DEPTH = 4;

function copyOf(value: unknown, depth: number): unknown {
  if (Array.isArray(value)) return value.slice();
  if (depth === 0 || !isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copyOf(field, depth - 1)]));
}

/** Reads the descriptor before it returns, so the caller may change it while a pipeline's schema is still loading. */
export async function parseNow(descriptor: unknown): Promise<ValidDescriptor | ValidPipeline> {
  if (!isRecord(descriptor) || descriptor.op !== "pipeline") return parse(descriptor);
  const copy = copyOf(descriptor, PIPELINE_DEPTH);
  return (await import("./on-demand.ts")).parsePipeline(copy);
}

/** Whether it needs nothing of the third part. */
export const isBasic = (descriptor: ValidDescriptor | ValidPipeline): descriptor is ValidDescriptor =>
  descriptor.op !== "pipeline" &&
  descriptor.precision !== "f64" &&
  HOOK_NAMES.every((name) => descriptor[name] === undefined);

/** For a descriptor that `isBasic`. */
export async function basicCompilerFor(descriptor: ValidDescriptor): Promise<(request: ProgramRequest) => Program> {
  const isTransform = ORDINARY.includes(descriptor.op) && !descriptor.output?.filterbank;
  const { computationOf, support } = isTransform
    ? { computationOf: computationOfTransform, support: { library: BASIC_LIBRARY } }
    : await import("./on-demand-signals.ts");
  return (request) => writeProgram(computationOf(descriptor), support, request);
}

export async function extensionsFor(program: Program): Promise<readonly Extension[]> {
  const loaders = extensionsOf(program).map((name) => LIGHT_EXTENSIONS[name]);
  if (loaders.every((load) => load !== undefined)) return Promise.all(loaders.map((load) => load()));
  return (await import("./on-demand.ts")).allExtensions;
}
