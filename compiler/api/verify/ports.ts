/** Plain plans and pipelines name their arrays in different ways. Here both are reached by the ids of their ports. */

import { idsOf, isPipeline, type Offsets, type PortValues } from "../../../runtime/binding/job.ts";
import { kindOf } from "../../../runtime/checks.ts";
import type { CpuPlanBase } from "../../../runtime/cpu/plan.ts";
import { BindingError, StateError } from "../../../runtime/errors.ts";
import type { BoundPipeline, PipelineBindOptions, PipelinePlan } from "../../../runtime/pipeline-plan.ts";
import type {
  BindOptions,
  Bound,
  ConvolutionPlan,
  FreeSizes,
  HookResources,
  Plan,
  PlanBase,
  Recording,
} from "../../../runtime/plan.ts";
import type { Program, Role } from "../../../runtime/program.ts";
import { freeSizesIn } from "../../math/sizes.ts";

export type AnyPlan = PlanBase | CpuPlanBase;

export type AnyBound = Bound | Pick<BoundPipeline, "plan" | "options">;

/** All that `bind` takes besides the arrays. */
export interface Placement extends FreeSizes {
  offsets?: Offsets;
  resources?: HookResources;
}

export function checkPlan(caller: string, plan: AnyPlan): void {
  if (!plan?.program || !(plan as Plan).run) {
    throw new BindingError(`${caller} was given ${kindOf(plan)}: pass the awaited result of plan() or create().`);
  }
}

export const hasState = ({ variant }: AnyPlan): boolean => variant.buffers.some(({ kind }) => kind === "state");

function byId<Value>(program: Program, role: Role, named: Record<string, Value> = {}): Record<string, Value> {
  const given = idsOf(program, role).filter((id) => Object.hasOwn(named, program.ports[id].name));
  return Object.fromEntries(given.map((id) => [id, named[program.ports[id].name]]));
}

function byName<Value>(program: Program, role: Role, values: Record<string, Value> = {}): Record<string, Value> {
  const given = idsOf(program, role).filter((id) => values[id] !== undefined);
  return Object.fromEntries(given.map((id) => [program.ports[id].name, values[id]]));
}

/** The options of either kind of `bind`, by port id. */
export function readBindOptions(program: Program, options: object): { placement: Placement; inputs: PortValues } {
  const free = freeSizesIn(options);
  if (!isPipeline(program)) {
    const { resources, input, inputOffset, outputOffset } = options as BindOptions;
    const offsets = { input: inputOffset, output: outputOffset };
    return { placement: { ...free, resources, offsets }, inputs: input ? { input } : {} };
  }
  const { inputs, inputOffsets, outputOffsets } = options as PipelineBindOptions;
  const offsets = { ...byId(program, "input", inputOffsets), ...byId(program, "output", outputOffsets) };
  return { placement: { ...free, offsets }, inputs: byId(program, "input", inputs) };
}

export function bindPorts(plan: PlanBase, { offsets = {}, ...rest }: Placement, values: PortValues): Recording {
  const { program } = plan;
  if (!isPipeline(program)) {
    const output = program.inPlace ? undefined : values.output;
    const ports = { input: values.input, output, inputOffset: offsets.input, outputOffset: offsets.output };
    return (plan as Plan).bind({ ...rest, ...ports } as BindOptions);
  }
  return (plan as PipelinePlan).bind({
    ...freeSizesIn(rest),
    inputs: byName(program, "input", values),
    outputs: byName(program, "output", values),
    inputOffsets: byName(program, "input", offsets),
    outputOffsets: byName(program, "output", offsets),
  } as PipelineBindOptions);
}

export function bindConstantPorts(plan: PlanBase, offsets: Offsets, values: PortValues): Recording {
  const { program } = plan;
  if (!isPipeline(program)) {
    return (plan as ConvolutionPlan).bindKernel({ kernel: values.kernel as GPUBuffer, kernelOffset: offsets.kernel });
  }
  return (plan as PipelinePlan).bindConstants({
    constants: byName(program, "constant", values as Record<string, GPUBuffer>),
    constantOffsets: byName(program, "constant", offsets),
  });
}

function heldKernel({ kernel }: ConvolutionPlan): PipelinePlan["constants"] {
  if (!kernel) return undefined;
  return { kernel: "offset" in kernel ? { data: kernel.buffer, offset: kernel.offset } : { data: kernel, offset: 0 } };
}

/** The constants that a plan was last given. */
export function heldConstants(plan: PlanBase): { values: PortValues; offsets: Offsets } {
  const { program } = plan;
  const named = isPipeline(program) ? (plan as PipelinePlan).constants : heldKernel(plan as ConvolutionPlan);
  if (!named && idsOf(program, "constant").length > 0) {
    throw new StateError(
      isPipeline(program)
        ? "This pipeline has no constants to verify with: call setConstants first."
        : "This convolution has no kernel to verify with: call setKernel first.",
    );
  }
  const held = Object.entries(byId(program, "constant", named));
  return {
    values: Object.fromEntries(held.map(([id, { data }]) => [id, data])),
    offsets: Object.fromEntries(held.map(([id, { offset }]) => [id, offset])),
  };
}
