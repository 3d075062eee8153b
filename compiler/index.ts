/** `fftgen/compiler`: pure, and runs in a browser. */
import type { Program } from "../runtime/program.ts";
import { namesOnly, parseOptions } from "./descriptor/options.ts";
import type { AnyDescriptor } from "./descriptor/pipeline-schema.ts";
import { resolve } from "./descriptor/resolve.ts";
import type { Descriptor } from "./descriptor/schema.ts";
import { limitsOf, type Target } from "./descriptor/target.ts";
import { computationOf } from "./pipeline/index.ts";
import { Planner } from "./plan/planner.ts";
import { type Explanation, explainRecipe } from "./program/explain.ts";
import { writeProgram } from "./program/program.ts";
import { supportOf } from "./program/support.ts";
import { type Tuning, tunedFor } from "./program/tuning/tuning.ts";
import { type FunctionOptions, writeFunction } from "./wgsl/function/function.ts";
import { limitsBeside } from "./wgsl/hooks/limits.ts";

export type { Program } from "../runtime/program.ts";
export type { AnyDescriptor, PipelineDescriptor } from "./descriptor/pipeline-schema.ts";
export type { Descriptor } from "./descriptor/schema.ts";
export { TARGETS, type Target, type TargetName } from "./descriptor/target.ts";
export { preparePipelines } from "./pipeline/python/prepare.ts";
export { nextFastLength, prevFastLength } from "./plan/fast-length.ts";
export { type Explanation, formatExplanation } from "./program/explain.ts";
export type { Tuning } from "./program/tuning/tuning.ts";
export type { FunctionOptions } from "./wgsl/function/function.ts";

/** @deprecated Does nothing: `compile` and `explain` read hooks without it. */
export async function prepareHooks(): Promise<void> {}

export interface CompileOptions {
  target?: Target | Target[];
  /** The JSON that `fftgen tune` wrote. */
  tuning?: Tuning;
}

/** `limitsOf`, `checkTuning` and `writeFunction` check the values. */
const compileOptionsSchema = namesOnly(["target", "tuning"]);
const functionOptionsSchema = namesOnly(["name", "level", "target"]);

/** With no target, the program serves `desktop`, `portable` and `compat`. List several targets best first. */
export function compile(descriptor: AnyDescriptor, options?: CompileOptions): Program {
  const { target, tuning } = parseOptions("compile", compileOptionsSchema, options) as CompileOptions;
  const computation = computationOf(descriptor);
  const support = supportOf(computation);
  const targets = target === undefined ? undefined : [target].flat();
  return writeProgram(
    computation,
    support,
    targets,
    (limits) => tunedFor(computation, support, limits, tuning)?.variant,
  );
}

/** WGSL to put in your own shader: a function that transforms the values which its caller holds. */
export function compileFunction(descriptor: Descriptor, options: FunctionOptions): string {
  const given = parseOptions("compileFunction", functionOptionsSchema, options) as FunctionOptions;
  return writeFunction(resolve(descriptor), given);
}

export function explain(descriptor: AnyDescriptor, options: CompileOptions & { target?: Target } = {}): Explanation {
  parseOptions("explain", compileOptionsSchema, options);
  const { target = "desktop", tuning } = options;
  const computation = computationOf(descriptor);
  const support = supportOf(computation);
  const tuned = tunedFor(computation, support, limitsOf(target), tuning);
  const limits = tuned?.limits ?? limitsBeside(support.hooks, limitsOf(target));
  const explanation = explainRecipe(computation, tuned?.recipe ?? new Planner(computation, limits).best(), limits);
  return tuning ? { ...explanation, tuned: tuned !== undefined } : explanation;
}
