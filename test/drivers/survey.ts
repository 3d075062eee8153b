/** What the offline compilers make of a family's plans. */
import type { GpuName } from "../../compiler/descriptor/gpu.ts";
import type { AnyDescriptor } from "../../compiler/descriptor/pipeline-schema.ts";
import { TARGETS, type TargetName } from "../../compiler/descriptor/target.ts";
import type { Zeroing } from "../../compiler/descriptor/zeroing.ts";
import { pressureOf } from "../../compiler/ir/pressure.ts";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { timeOf } from "../../compiler/plan/cost/time.ts";
import { modelOf } from "../../compiler/plan/devices/hosts.ts";
import { fittingPlan } from "../../compiler/program/fitting.ts";
import { supportOf } from "../../compiler/program/support.ts";
import { writeVariant } from "../../compiler/program/variant.ts";

export interface Survey {
  /** Those of the set-up too. In f64 they have the arithmetic that most GPUs choose. */
  shaders: string[];
  /** For each shader, from the IR. */
  pressures: number[];
  /** The cost model's prediction for an H100. It holds only for the families that have NVIDIA's warps and banks. */
  microsecondsOnH100: number;
}

export function surveyOf(
  descriptor: AnyDescriptor,
  gpu: GpuName,
  { target = "desktop", zeroing }: { target?: TargetName; zeroing?: Zeroing } = {},
): Survey {
  const computation = computationOf(descriptor);
  const support = supportOf(computation);
  const { recipe, kernels, planner } = fittingPlan(computation, TARGETS[target], modelOf(gpu, zeroing), support);
  const { dispatches, setup } = writeVariant(computation, recipe, TARGETS[target], support, kernels).variant;
  const prelude = support.doubles?.arithmetics.find(({ name }) => name !== "native").prelude;
  const [{ passes }] = planner.rank();
  return {
    shaders: [...dispatches, ...setup].map(({ code }) => (prelude ? `${prelude}\n${code}` : code)),
    pressures: [...kernels.main, ...kernels.setup].map(({ generated: { kernel } }) =>
      pressureOf(kernel.main, planner.machine.realWords),
    ),
    microsecondsOnH100: recipe.sequence.reduce(
      (total, place) => total + timeOf(passes[place].counts, modelOf("nvidia", zeroing)),
      0,
    ),
  };
}
