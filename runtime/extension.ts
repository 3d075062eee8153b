/**
 * The functions that only some programs need. An extension is an object with a few of them, and is a separate import so that
 * bundlers drop the rest. `load` merges a plan's extensions into its `features`.
 */

import type { Job, Operand, PortValues, ProgramOnDevice } from "./binding/job.ts";
import { UnsupportedError } from "./errors.ts";
import type { HostLayout } from "./host/arrays.ts";
import type { copyElements, hostLayoutOf } from "./host/strided.ts";
import type { ArithmeticName, Formula, IndexFormula, Port, Program } from "./program.ts";

export type AnyFormula = Formula | IndexFormula;

/** One function for each kind of formula. Each gives complex values as (re, im), or indices. */
export type Evaluators = {
  [Kind in AnyFormula["kind"]]: (
    formula: Extract<AnyFormula, { kind: Kind }>,
    features: Partial<Features>,
  ) => ArrayLike<number>;
};

/** The f64 arithmetic that was chosen for a device. */
export interface Doubles {
  name: ArithmeticName;
  prelude: string;
  /** A table in the form that this arithmetic reads. */
  pack(values: Float64Array): ArrayBufferView;
}

export interface Features extends Evaluators {
  hostLayoutOf: typeof hostLayoutOf;
  /** For a run in place that was given no batch: refuses packed rows that would be misread as padded ones. */
  checkInferredBatch(program: Program, arrays: { layout: HostLayout; bytes: Uint8Array }[]): void;
  copyElements: typeof copyElements;
  zeroesSerially(): boolean;
  doubles(target: ProgramOnDevice & { features: Partial<Features> }, forced?: ArithmeticName): Promise<Doubles>;
  textureLayout(port: Port, writable: boolean): Omit<GPUBindGroupLayoutEntry, "binding" | "visibility">;
  /** Throws what can be seen to be wrong at once. `checks` receives those that need an answer from the GPU. */
  textureView(device: GPUDevice, operand: Operand, texture: unknown, checks: Promise<void>[]): GPUTextureView;
  /** The clearer error, if a pipeline failed because the device cannot write a texture's format. */
  textureError(program: Program, cause: Error): Error | undefined;
  /** Checks the hooks' resources, also against the buffers and textures given for the ports, and makes group 1. */
  hookEntries(target: ProgramOnDevice, job: Job, ports: PortValues, resources: HookValues): GPUBindGroupEntry[];
  /** Does work with the resources, each host array among them replaced by a temporary buffer. */
  withHostResources(
    target: ProgramOnDevice,
    resources: HookValues,
    work: (onDevice: HookValues) => Promise<void>,
  ): Promise<void>;
  /** Refuses an input for a plan whose `load` hook generates it. */
  checkNoInput(input: unknown): void;
  /** The error at a hook's own line, if that is why a shader did not compile. */
  hookError(module: GPUShaderModule, code: string): Promise<Error | undefined>;
}

/** What the user passed as `resources`, not yet checked. */
export type HookValues = Record<string, unknown>;

export function need<Offered, Name extends keyof Offered & string>(
  features: Offered,
  name: Name,
): NonNullable<Offered[Name]> {
  const feature = features[name];
  if (!feature) throw new UnsupportedError(`This program needs "${name}": pass allExtensions to load.`);
  return feature;
}
