/** Puts the variants for each target into one program. */
import { LimitError } from "../../runtime/errors.ts";
import { type Limits, PROGRAM_FORMAT, type Program, type Variant } from "../../runtime/program.ts";
import { streamTermsOf } from "../descriptor/ops/short-time-stream.ts";
import { refuse } from "../descriptor/refuse.ts";
import { fits, limitsOf, TARGETS, type Target } from "../descriptor/target.ts";
import { volume } from "../math/sizes.ts";
import type { Computation } from "../pipeline/computation.ts";
import { Planner } from "../plan/planner.ts";
import { limitsBeside } from "../wgsl/hooks/limits.ts";
import { portsOf } from "./ports.ts";
import type { SupportCode } from "./support.ts";
import { writeVariant } from "./variant.ts";

export function assemble(computation: Computation, variants: Variant[], { hooks, doubles }: SupportCode): Program {
  const { descriptor, precision, inPlace, parameters, entries } = computation;
  const task = computation.op?.task;
  return {
    format: PROGRAM_FORMAT,
    descriptor,
    precision,
    inPlace,
    ports: portsOf(computation, entries),
    parameters,
    ...(task?.kind === "shortTime" && task.stream && { stream: streamTermsOf(task) }),
    entries: volume(entries.shape),
    hookResources: hooks?.resources ?? [],
    ...(doubles && { doubles }),
    variants,
  };
}

/** A transform that is too large for some targets keeps the variants for the others. */
export function writeProgram(
  computation: Computation,
  support: SupportCode,
  targets: Target[] = Object.values(TARGETS),
  tunedVariant?: (limits: Limits) => Variant | undefined,
): Program {
  if (targets.length === 0) refuse("target", "is an empty list: name at least one.");
  const variants: Variant[] = [];
  for (const limits of targets.map(limitsOf)) {
    const last = variants.at(-1)?.limits;
    if (last && fits(last, limits)) continue;
    try {
      const left = limitsBeside(support.hooks, limits);
      const tuned = tunedVariant?.(limits);
      variants.push(tuned ?? writeVariant(computation, new Planner(computation, left).best(), left, support).variant);
    } catch (error) {
      if (!(error instanceof LimitError) || variants.length === 0) throw error;
    }
  }
  return assemble(computation, variants, support);
}
