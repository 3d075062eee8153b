import type { DoubleSupport } from "../../runtime/program.ts";
import { SINGLE_LIBRARY } from "../../templates/index.ts";
import type { Library } from "../../templates/library.ts";
import { LARGEST_SMOOTH_PRIME, largestPrimeOf, type Problem } from "../descriptor/problem.ts";
import { hasFullAccuracy } from "../descriptor/schema.ts";
import { REDUCTIONS } from "../kernel/all-reductions.ts";
import { FULL_ACCURACY } from "../kernel/full-accuracy.ts";
import { Scaling } from "../kernel/steps/scaling.ts";
import type { Computation } from "../pipeline/computation.ts";
import { doubleSupport, LOWERINGS } from "../wgsl/doubles.ts";
import { type Hooks, readHooks } from "../wgsl/hooks/hooks.ts";
import { DoublePrinter } from "../wgsl/printer/double.ts";
import type { Printer } from "../wgsl/printer/module.ts";
import type { GeneratorParts } from "./kernels.ts";

/** The WGSL of a program that is not generated, ours from `templates/` and the user's, and what lowers f64 to it. */
export interface SupportCode extends GeneratorParts {
  library: Library;
  hooks?: Hooks;
  doubles?: DoubleSupport;
  Printer?: Printer;
}

/**
 * The tightest error bound holds for prime factors up to 31. Past 7, a GPU with few registers may need Bluestein's
 * algorithm for them, whose error leaves no room for twins.
 */
function needsEveryBit({ task }: Problem): boolean {
  if (task.kind === "convolution" || task.kind === "shortTime") return false;
  const prime = largestPrimeOf(task);
  return prime > 7 && prime <= LARGEST_SMOOTH_PRIME;
}

export function supportOf(computation: Computation): SupportCode {
  const { op, precision, arrays } = computation;
  const hooks = readHooks(op);
  if (precision !== "f64") return { library: SINGLE_LIBRARY, reductions: REDUCTIONS, hooks };
  const accuracy = hasFullAccuracy(computation) ? "full" : "fast";
  const { library, Printer } = LOWERINGS[accuracy];
  const pairs = Object.values(arrays).some(({ pairs }) => pairs);
  const fullAccuracy = accuracy === "full" ? FULL_ACCURACY : undefined;
  return {
    library,
    reductions: REDUCTIONS,
    hooks,
    doubles: doubleSupport(accuracy, pairs),
    Printer: accuracy === "fast" && op && needsEveryBit(op) ? DoublePrinter : Printer,
    Scaling,
    fullAccuracy,
  };
}
