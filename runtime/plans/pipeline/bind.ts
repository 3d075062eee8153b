/** A pipeline's `bind` and `bindConstants`. */

import { BINDING_DESTROYED, bindJob } from "../../binding/bind.ts";
import { type Job, jobOf, type Offsets, type PortValues, setupJobOf } from "../../binding/job.ts";
import { checkFreeSizes, checkNames } from "../../checks.ts";
import type { Context } from "../../context.ts";
import { StateError } from "../../errors.ts";
import type { BoundPipeline, PipelineBindOptions, PipelinePlan } from "../../pipeline-plan.ts";
import { byId, byName, offsetsById } from "./named.ts";
import { bindNumbers, numberAsArray } from "./numbers.ts";
import { bindWithCopies } from "./overwriting.ts";

type Settable = Omit<BoundPipeline, "plan" | "options">;

function bindWithNumbers(context: Context, job: Job, given: PortValues, offsets: Offsets): Settable {
  context.assertAlive();
  const numbers = bindNumbers(context, given, offsets);
  try {
    const recording = bindJob(context, job, numbers.values, undefined, (...bound) => {
      const { calls, buffers } = bindWithCopies(...bound);
      return { calls, buffers: [...buffers, ...numbers.buffers] };
    });
    return {
      ...recording,
      set(named) {
        context.assertAlive();
        if (!numbers.buffers.every(context.allocator.owns)) throw new StateError(BINDING_DESTROYED);
        numbers.set(byId(context.program, "input", "set", named ?? null));
      },
    };
  } catch (error) {
    context.allocator.free(numbers.buffers);
    throw error;
  }
}

export function bind(context: Context, options: PipelineBindOptions): Omit<BoundPipeline, "plan"> {
  const { program } = context;
  checkNames("bind", options, [
    "inputs",
    "outputs",
    "inputOffsets",
    "outputOffsets",
    ...Object.keys(program.parameters),
  ]);
  const values = {
    ...byId(program, "input", "inputs", options.inputs),
    ...byId(program, "output", "outputs", options.outputs),
  };
  const offsets = {
    ...offsetsById(program, "input", options.inputOffsets),
    ...offsetsById(program, "output", options.outputOffsets),
  };
  const bound = bindWithNumbers(context, jobOf(context, checkFreeSizes(program, options), offsets), values, offsets);
  const inputs = { ...options.inputs };
  return {
    ...bound,
    options: { ...options, inputs },
    set(numbers) {
      bound.set(numbers);
      // `inputs` already has each name as an own key, so this assignment is safe even for `__proto__`.
      for (const [name, value] of Object.entries(numbers)) if (value !== undefined) inputs[name] = value;
    },
  };
}

export function bindConstants(context: Context, options: Parameters<PipelinePlan["bindConstants"]>[0]) {
  const { program } = context;
  checkNames("bindConstants", options, ["constants", "constantOffsets"]);
  const values = byId(program, "constant", "constants", options.constants);
  const offsets = offsetsById(program, "constant", options.constantOffsets);
  const { set: _, ...recording } = bindWithNumbers(context, setupJobOf(context, offsets), values, offsets);
  const constants = byName(program, "constant", (id) => ({
    data: numberAsArray(program, id, values[id]) as never,
    offset: offsets[id] ?? 0,
  }));
  return { recording, constants };
}

/** Two inputs may lie in one buffer, and an output may replace the input of its name. */
export const sharing: Context["sharing"] = {
  mayShare: (earlier, later) =>
    earlier.id !== later.id &&
    (later.role !== "output" || (earlier.port.name === later.port.name && !later.port.texture)),
  advice: "give the output the input's name",
};
