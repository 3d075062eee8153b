/** Puts the variants for each family of GPUs and each target into one program. */
import { LimitError } from "../../runtime/errors.ts";
import type { Limits, Program, Variant } from "../../runtime/program.ts";
import { type GpuName, VENDORS } from "../descriptor/gpu.ts";
import { refuse } from "../descriptor/refuse.ts";
import { fits, limitsOf, TARGETS, type Target } from "../descriptor/target.ts";
import type { ZeroingChoice } from "../descriptor/zeroing.ts";
import type { Computation } from "../pipeline/computation.ts";
import { modelOf } from "../plan/devices/hosts.ts";
import { limitsBeside } from "../wgsl/hooks/limits.ts";
import { assemble } from "./assemble.ts";
import { fitsEveryFamily, fittingPlan } from "./fitting.ts";
import type { SupportCode } from "./support.ts";
import { writeVariant } from "./variant.ts";

export interface ProgramRequest {
  /** Best first. */
  targets?: Target[];
  /** From `familiesOf`. */
  families: GpuName[];
  zeroing?: ZeroingChoice;
  tunedVariant?: (limits: Limits, gpu: GpuName) => Variant | undefined;
}

/** A transform that is too large for some targets keeps the variants for the others. */
function variantsFor(targets: Limits[], write: (limits: Limits) => Variant): Variant[] {
  const variants: Variant[] = [];
  for (const limits of targets) {
    const last = variants.at(-1)?.limits;
    if (last && fits(last, limits)) continue;
    try {
      variants.push(write(limits));
    } catch (error) {
      if (!(error instanceof LimitError) || variants.length === 0) throw error;
    }
  }
  return variants;
}

/** Drops a family's last variants where each target would find an equal one among the `common` ones, which follow. */
function withoutCommon(own: Variant[], common: Variant[], targets: Limits[]): Variant[] {
  const choices = (variants: Variant[]): string =>
    JSON.stringify(targets.map((limits) => [...variants, ...common].find((each) => fits(each.limits, limits))));
  const wanted = choices(own);
  const needed = own.findIndex((_, count) => choices(own.slice(0, count)) === wanted);
  return needed < 0 ? own : own.slice(0, needed);
}

function writeVariants(computation: Computation, support: SupportCode, request: ProgramRequest): Variant[] {
  const { targets = Object.values(TARGETS), families, zeroing, tunedVariant } = request;
  if (targets.length === 0) refuse("target", "is an empty list: name at least one.");
  if (zeroing === "either") {
    // A tuning that was timed elsewhere would undo what these are for.
    const serial = writeVariants(computation, support, { targets, families, zeroing: "serial" });
    const parallel = writeVariants(computation, support, { ...request, zeroing: "parallel" });
    return [...serial.map((variant): Variant => ({ serialZeroing: true, ...variant })), ...parallel];
  }
  const allLimits = targets.map(limitsOf);
  // A plan of NVIDIA's that would spill nowhere also serves as the generic one, which keeps a module small.
  const fitAnywhere = new Map<Limits, Variant>();
  const byFamily = families.map((gpu) =>
    variantsFor(allLimits, (limits) => {
      const ownLimits = limitsBeside(support.hooks, limits);
      const given = tunedVariant?.(limits, gpu) ?? (gpu === "generic" && fitAnywhere.get(limits));
      if (given) return given;
      const plan = fittingPlan(computation, ownLimits, modelOf(gpu, zeroing), support);
      const { variant } = writeVariant(computation, plan.recipe, ownLimits, support, plan.kernels);
      if (gpu === "nvidia" && families.length > 1 && fitsEveryFamily(plan)) fitAnywhere.set(limits, variant);
      return variant;
    }),
  );
  const common = byFamily.pop() as Variant[];
  const special = byFamily.flatMap((own, place) =>
    withoutCommon(own, common, allLimits).map((variant) => ({ vendors: VENDORS[families[place]], ...variant })),
  );
  return [...special, ...common];
}

export const writeProgram = (computation: Computation, support: SupportCode, request: ProgramRequest): Program =>
  assemble(computation, writeVariants(computation, support, request), support);
