/** Compiles for the CPU. `plan()` imports this file on demand. */
import { remember } from "../../runtime/cache.ts";
import { loadCpu, loadCpuSync } from "../../runtime/cpu/load.ts";
import { expressions } from "../../runtime/extensions/expressions.ts";
import { primes } from "../../runtime/extensions/primes.ts";
import { windows } from "../../runtime/extensions/windows.ts";
import type { ArithmeticName, Program } from "../../runtime/program.ts";
import { parseAny } from "../descriptor/parse-pipeline.ts";
import { type AnyDescriptor, isPipeline } from "../descriptor/pipeline-schema.ts";
import { computationOf } from "../pipeline/index.ts";
import { preparePipelines } from "../pipeline/python/prepare.ts";
import { writeCpuProgram } from "../program/cpu.ts";
import type { CpuPlanFor } from "./plan-types.ts";

const CACHED_PROGRAMS = 32;

const programs = new Map<string, Program>();

const TABLE_EXTENSIONS = [expressions, primes, windows];

/** Only a valid descriptor is sure to survive JSON, which would turn NaN into a null batch. */
const programOf = (valid: AnyDescriptor): Program =>
  remember(programs, CACHED_PROGRAMS, JSON.stringify(valid), () => writeCpuProgram(computationOf(valid)));

export async function planOnCpu<Result>(valid: AnyDescriptor, arithmetic?: ArithmeticName): Promise<Result> {
  if (isPipeline(valid)) await preparePipelines();
  return loadCpu(programOf(valid), TABLE_EXTENSIONS, { arithmetic });
}

/** A pipeline needs the Python front end to be loaded. */
export const planOnCpuSync = <const Given extends AnyDescriptor>(descriptor: Given): CpuPlanFor<Given> =>
  loadCpuSync(programOf(parseAny(descriptor)), TABLE_EXTENSIONS);
