/** Plans again where the generated kernels need more registers than the planner estimated. */
import type { Limits } from "../../runtime/program.ts";
import { pressureOf } from "../ir/pressure.ts";
import type { Computation } from "../pipeline/computation.ts";
import { availableRegisters } from "../plan/cost/occupancy.ts";
import { DEVICE_MODELS } from "../plan/devices/index.ts";
import { Planner } from "../plan/planner.ts";
import type { Recipe } from "../plan/recipe.ts";
import { RegisterCorrections } from "../plan/register-corrections.ts";
import { type DeviceModel, isFrugal, marginOf } from "../recipe/device-model.ts";
import { generateKernels, type RecipeKernels } from "./kernels.ts";
import type { SupportCode } from "./support.ts";

/** Each attempt plans and generates kernels. Where nothing fits, more would only delay the first result. */
const MOST_ATTEMPTS = 6;
/** From this attempt on, the correction for one pass applies to every pass. */
const GENERAL_FROM = 3;

export interface FittingPlan {
  recipe: Recipe;
  kernels: RecipeKernels;
  /** The one whose best recipe this is. */
  planner: Planner;
}

/** The best recipe for a GPU. For a frugal family, that is the best whose kernels fit the registers, if one is found. */
export function fittingPlan(
  computation: Computation,
  limits: Limits,
  device: DeviceModel,
  support: SupportCode,
): FittingPlan {
  const corrections = isFrugal(device) ? new RegisterCorrections(device) : undefined;
  for (let attempt = 1; ; attempt++) {
    const planner = new Planner(computation, limits, { device, tiler: corrections?.tile });
    const recipe = planner.best();
    const kernels = generateKernels(computation, recipe, limits, support);
    const { realWords, double } = planner.machine;
    const corrected = [...kernels.main, ...kernels.setup].map(({ pass, generated: { kernel } }) =>
      corrections?.note(pass, pressureOf(kernel.main, realWords) * marginOf(device, double), attempt >= GENERAL_FROM),
    );
    if (!corrected.includes(true) || attempt === MOST_ATTEMPTS) return { recipe, kernels, planner };
  }
}

/** Whether a plan's kernels keep within the registers of all the frugal families. */
export const fitsEveryFamily = ({ kernels, planner: { machine } }: FittingPlan): boolean =>
  [...kernels.main, ...kernels.setup].every(({ generated: { kernel } }) => {
    const pressure = pressureOf(kernel.main, machine.realWords);
    return Object.values(DEVICE_MODELS)
      .filter(isFrugal)
      .every((device) => {
        const warps = Math.ceil(kernel.invocations / device.simdWidth);
        return pressure * marginOf(device, machine.double) <= availableRegisters({ warps }, device);
      });
  });
