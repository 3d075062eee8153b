/** A program for GPUs with all that the compiler has: any precision, hooks and tunings. */
import type { Program } from "../../runtime/program.ts";
import { DEFAULT_GPUS, familiesOf, type GpuName } from "../descriptor/gpu.ts";
import type { Target } from "../descriptor/target.ts";
import { checkZeroing, type ZeroingChoice } from "../descriptor/zeroing.ts";
import type { Computation } from "../pipeline/computation.ts";
import { writeProgram } from "./program.ts";
import { supportOf } from "./support.ts";
import { type Tuning, tunedFamilies, tunedFor } from "./tuning/tuning.ts";

export interface GpuRequest {
  targets?: Target[];
  gpu?: GpuName | GpuName[];
  zeroing?: ZeroingChoice;
  tuning?: Tuning;
}

export function writeGpuProgram(computation: Computation, request: GpuRequest): Program {
  const { targets, gpu, zeroing = "parallel", tuning } = request;
  const support = supportOf(computation);
  const families = familiesOf(gpu === undefined ? [...DEFAULT_GPUS, ...tunedFamilies(computation, tuning)] : gpu);
  const borrows = families.length === 1;
  return writeProgram(computation, support, {
    targets,
    families,
    zeroing: checkZeroing(zeroing),
    tunedVariant: (limits, gpu) => tunedFor(computation, support, limits, { tuning, gpu, borrows })?.variant,
  });
}
