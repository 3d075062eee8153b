import { isPipeline } from "../binding/job.ts";
import { checkExtensions, checkNames } from "../checks.ts";
import type { Extension } from "../context.ts";
import { PrecisionError, UnsupportedError } from "../errors.ts";
import { currentProgram, type StoredProgram } from "../format-1/program.ts";
import type { LoadOptions } from "../plan.ts";
import type { CpuVariant, Program } from "../program.ts";
import { CpuContext } from "./memory/context.ts";
import { compileAsync, compileSync, instantiateAsync, kernelsIn } from "./module.ts";
import { addCpuPipelineCalls } from "./pipeline.ts";
import { addCpuPlainCalls } from "./plain.ts";
import type { CpuPlan, CpuPlanBase } from "./plan.ts";

function variantOf({ cpu }: Program): CpuVariant {
  if (cpu) return cpu;
  throw new UnsupportedError("This program was not compiled for the CPU: add cpu to its targets.");
}

function planOn(context: CpuContext): CpuPlanBase {
  const { program, variant } = context;
  const destroy = (): void => context.destroy();
  const arithmetic = program.precision === "f64" ? "native" : undefined;
  const plan: CpuPlanBase = { device: "cpu", program, variant, arithmetic, destroy, [Symbol.dispose]: destroy };
  (isPipeline(program) ? addCpuPipelineCalls : addCpuPlainCalls)(plan, context);
  return plan;
}

/** Makes a program ready on the CPU. `extensions` are the optional parts of the runtime that its tables need. */
export function loadCpuSync<Result = CpuPlan>(stored: StoredProgram, extensions: readonly Extension[] = []): Result {
  checkExtensions(extensions);
  const program = currentProgram(stored);
  const variant = variantOf(program);
  // A host without WebAssembly says so here, and not by a lack of memory.
  compileSync(variant);
  const context = new CpuContext(program, variant, Object.assign({}, ...extensions));
  kernelsIn(variant, context.home.arena.memory);
  return planOn(context) as Result;
}

/** The same, but the module is compiled off the thread. */
export async function loadCpu<Result = CpuPlan>(
  stored: StoredProgram,
  extensions: readonly Extension[] = [],
  options: LoadOptions = {},
): Promise<Result> {
  checkExtensions(extensions);
  checkNames("load", options, ["arithmetic"]);
  const { arithmetic = "native" } = options;
  if (arithmetic !== "native") {
    throw new PrecisionError(`arithmetic is ${JSON.stringify(arithmetic)}, but the CPU's is native: leave it out.`);
  }
  const program = currentProgram(stored);
  const variant = variantOf(program);
  await compileAsync(variant);
  const context = new CpuContext(program, variant, Object.assign({}, ...extensions));
  await instantiateAsync(variant, context.home.arena.memory);
  return planOn(context) as Result;
}
