/** The parts of the runtime that few programs need. Each is a separate import, so that bundlers drop the rest. */

import type { Operand } from "./binding/job.ts";
import type { Context } from "./context.ts";
import { UnsupportedError } from "./errors.ts";
import type { HookResources, Plan } from "./plan.ts";
import type { ArithmeticName, Formula, IndexFormula, Program } from "./program.ts";

export type AnyFormula = Formula | IndexFormula;

/** Each gives complex values as (re, im), or indices. */
export type Evaluators = {
  [Kind in AnyFormula["kind"]]: (
    formula: Extract<AnyFormula, { kind: Kind }>,
    features: Extension,
  ) => ArrayLike<number>;
};

export interface Doubles {
  name: ArithmeticName;
  prelude: string;
  /** A table in the form that this arithmetic reads. */
  pack(values: Float64Array): ArrayBufferView;
}

export interface Features extends Evaluators {
  doubles(device: GPUDevice, program: Program, forced?: ArithmeticName): Promise<Doubles>;
  textureLayout(
    program: Program,
    resource: "input" | "output",
  ): Omit<GPUBindGroupLayoutEntry, "binding" | "visibility">;
  textureView(operand: Operand, texture: unknown): GPUTextureView;
  hookEntries(program: Program, resources?: HookResources): GPUBindGroupEntry[];
  /** The error at a hook's own line, if that is why a shader did not compile. */
  hookError(module: GPUShaderModule, code: string): Promise<Error | undefined>;
  /** Adds the methods of a `ConvolutionPlan`. */
  convolution(plan: Plan, context: Context): void;
}

export type Extension = Partial<Features>;

export function need<Name extends keyof Features>(features: Extension, name: Name): Features[Name] {
  const feature = features[name];
  if (!feature) throw new UnsupportedError(`This program needs "${name}": pass allExtensions to load.`);
  return feature as Features[Name];
}
