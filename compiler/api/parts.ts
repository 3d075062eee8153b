/**
 * The compiler and the runtime in parts, so that a page loads only what its jobs need. FFTs, DCTs and DSTs in f32 and f16
 * come with `plan()`. Convolutions and the STFT are a second part, and all else is a third.
 */
import type { Extension } from "../../runtime/context.ts";
import { primes } from "../../runtime/extensions/primes.ts";
import { setup } from "../../runtime/extensions/setup.ts";
import { strides } from "../../runtime/extensions/strides.ts";
import { windows } from "../../runtime/extensions/windows.ts";
import type { Program } from "../../runtime/program.ts";
import { ORDINARY } from "../descriptor/applicability.ts";
import { isRecord } from "../descriptor/options.ts";
import { parse } from "../descriptor/parse.ts";
import type { ValidPipeline } from "../descriptor/pipeline-schema.ts";
import { HOOK_NAMES } from "../descriptor/problem.ts";
import type { ValidDescriptor } from "../descriptor/schema.ts";
import type { Computation } from "../pipeline/computation.ts";
import { computationOfTransform } from "../pipeline/ops/transform.ts";
import { extensionsOf } from "../program/extensions.ts";

const BASIC_EXTENSIONS = { primes, setup, strides, windows };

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

/** Whether `BASIC_LIBRARY` has all the WGSL that it calls. */
export const isBasic = (descriptor: ValidDescriptor | ValidPipeline): descriptor is ValidDescriptor =>
  descriptor.op !== "pipeline" &&
  descriptor.precision !== "f64" &&
  HOOK_NAMES.every((name) => descriptor[name] === undefined);

export async function frontEndFor({ op }: ValidDescriptor): Promise<(descriptor: ValidDescriptor) => Computation> {
  return ORDINARY.includes(op) ? computationOfTransform : (await import("./on-demand-signals.ts")).computationOf;
}

export async function extensionsFor(program: Program): Promise<readonly Extension[]> {
  const missing = extensionsOf(program).filter((name) => !(name in BASIC_EXTENSIONS));
  if (missing.length === 0) return Object.values(BASIC_EXTENSIONS);
  if (missing.every((name) => name === "convolution" || name === "stream"))
    return Object.values({ ...BASIC_EXTENSIONS, ...(await import("./on-demand-signals.ts")).extensions });
  return (await import("./on-demand.ts")).allExtensions;
}
