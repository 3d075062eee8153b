/** Puts the variants for each target into one program. */
import { LimitError } from "../../runtime/errors.ts";
import { type Port, PROGRAM_FORMAT, type Program, type Variant } from "../../runtime/program.ts";
import type { Problem } from "../descriptor/problem.ts";
import { refuse } from "../descriptor/refuse.ts";
import { fits, limitsOf, TARGETS, type Target } from "../descriptor/target.ts";
import { packedStrides, volume } from "../math/sizes.ts";
import { boundaryOf } from "../plan/passes/boundary.ts";
import { Planner } from "../plan/planner.ts";
import { doubleSupport } from "../wgsl/doubles.ts";
import { type Hooks, limitsBeside, readHooks } from "../wgsl/hooks/hooks.ts";
import { type Tuning, tunedFor } from "./tuning/tuning.ts";
import { writeVariant } from "./variant.ts";

function kernelPort({ task, input }: Problem): Port | undefined {
  if (task.kind !== "convolution" || !task.kernelShape) return undefined;
  const shape = task.kernelShape;
  return {
    name: "kernel",
    role: "constant",
    shape,
    strides: packedStrides(shape),
    offset: 0,
    complex: input.complex,
    planar: false,
    pairs: false,
    entryStride: 0,
    entrySpan: volume(shape),
  };
}

export function assemble(problem: Problem, variants: Variant[], hooks?: Hooks): Program {
  const { ports, entryAxes } = boundaryOf(problem);
  const { descriptor, precision, inPlace, parameters, input, output } = problem;
  const kernel = kernelPort(problem);
  return {
    format: PROGRAM_FORMAT,
    descriptor,
    precision,
    inPlace,
    ports: { ...(problem.readsInput && { input: ports.input }), output: ports.output, ...(kernel && { kernel }) },
    parameters,
    entries: volume(entryAxes.map(({ size }) => size)),
    hookResources: hooks?.resources ?? [],
    ...(precision === "f64" && { doubles: doubleSupport(input.pairs || output.pairs) }),
    variants,
  };
}

/** A transform that is too large for some targets keeps the variants for the others. */
export function writeProgram(problem: Problem, targets: Target[] = Object.values(TARGETS), tuning?: Tuning): Program {
  if (targets.length === 0) refuse("target", "is an empty list: name at least one.");
  const hooks = readHooks(problem);
  const variants: Variant[] = [];
  for (const limits of targets.map(limitsOf)) {
    const last = variants.at(-1)?.limits;
    if (last && fits(last, limits)) continue;
    try {
      const left = limitsBeside(hooks, limits);
      const tuned = tunedFor(problem, hooks, limits, tuning);
      variants.push((tuned ?? writeVariant(problem, new Planner(problem, left).best(), left, hooks)).variant);
    } catch (error) {
      if (!(error instanceof LimitError) || variants.length === 0) throw error;
    }
  }
  return assemble(problem, variants, hooks);
}
