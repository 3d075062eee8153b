/** Puts the variants for each target into one program. */
import { LimitError } from "../../runtime/errors.ts";
import { PROGRAM_FORMAT, type Program, type Variant } from "../../runtime/program.ts";
import { refuse } from "../descriptor/refuse.ts";
import { fits, limitsOf, TARGETS, type Target } from "../descriptor/target.ts";
import { volume } from "../math/sizes.ts";
import type { Computation } from "../pipeline/computation.ts";
import { Planner } from "../plan/planner.ts";
import { doubleSupport } from "../wgsl/doubles.ts";
import { type Hooks, limitsBeside, readHooks } from "../wgsl/hooks/hooks.ts";
import { portsOf } from "./ports.ts";
import { type Tuning, tunedFor } from "./tuning/tuning.ts";
import { writeVariant } from "./variant.ts";

export function assemble(computation: Computation, variants: Variant[], hooks?: Hooks): Program {
  const { descriptor, precision, inPlace, parameters, arrays } = computation;
  const { entries } = computation;
  return {
    format: PROGRAM_FORMAT,
    descriptor,
    precision,
    inPlace,
    ports: portsOf(computation, entries),
    parameters,
    entries: volume(entries.shape),
    hookResources: hooks?.resources ?? [],
    ...(precision === "f64" && { doubles: doubleSupport(Object.values(arrays).some(({ pairs }) => pairs)) }),
    variants,
  };
}

/** A transform that is too large for some targets keeps the variants for the others. */
export function writeProgram(
  computation: Computation,
  targets: Target[] = Object.values(TARGETS),
  tuning?: Tuning,
): Program {
  if (targets.length === 0) refuse("target", "is an empty list: name at least one.");
  const hooks = readHooks(computation.op);
  const variants: Variant[] = [];
  for (const limits of targets.map(limitsOf)) {
    const last = variants.at(-1)?.limits;
    if (last && fits(last, limits)) continue;
    try {
      const left = limitsBeside(hooks, limits);
      const tuned = tunedFor(computation, hooks, limits, tuning);
      variants.push((tuned ?? writeVariant(computation, new Planner(computation, left).best(), left, hooks)).variant);
    } catch (error) {
      if (!(error instanceof LimitError) || variants.length === 0) throw error;
    }
  }
  return assemble(computation, variants, hooks);
}
