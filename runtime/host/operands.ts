/** Checks what the user passed to `run` for each port, and makes the arrays for its results. */
import { resourceOf } from "../binding/bind.ts";
import type { JobResources } from "../binding/dispatches.ts";
import { arrayTypeOf, type PortValues, planeOf } from "../binding/job.ts";
import { kindOf } from "../checks.ts";
import type { Context } from "../context.ts";
import { DataError } from "../errors.ts";
import { checkArray, OTHER_ARRAY_TYPES } from "./arrays.ts";
import type { SplitJob } from "./pieces.ts";
import type { HostOperand } from "./transfer.ts";

export interface Operands {
  arrays: HostOperand[];
  /** By resource: the textures, and the buffers that hold constants, as they were given. */
  onDevice: PortValues;
  /** The same, as they are bound. */
  ports: JobResources["ports"];
  /** Those that need an answer from the GPU. */
  checks: Promise<void>[];
}

/** Adds to `values`, which is by port id, a new array for each output that it lacks. */
export function takeOperands(context: Context, { job, layouts }: SplitJob, values: PortValues): Operands {
  const { program } = context;
  const operands: Operands = { arrays: [], onDevice: {}, ports: {}, checks: [] };
  const created: PortValues = {};
  const outputNames = new Map<unknown, string>();
  // By format: a result is a Float16Array or a Uint8ClampedArray if an input is.
  const resultTypes: Record<string, unknown> = {};
  for (const layout of layouts) {
    const { operand } = layout;
    const { id, role, port, plane, name, resource } = operand;
    let value = planeOf(operand, values);
    const kind = kindOf(value);
    if (port.texture || (role === "constant" && kind === "GPUBuffer")) {
      operands.onDevice[resource] = value;
      operands.ports[resource] = resourceOf(context, job, operand, value, operands.checks);
      continue;
    }
    const format = port.type ?? program.precision;
    if (kind === OTHER_ARRAY_TYPES[format]) resultTypes[format] = (value as object).constructor;
    if (role === "output" && values[id] === undefined) {
      const Result = (resultTypes[format] ?? arrayTypeOf(program.precision, port)) as Float32ArrayConstructor;
      value = new Result(layout.needed / Result.BYTES_PER_ELEMENT);
      created[id] = plane ? { ...(created[id] as object), [plane]: value } : value;
    } else if (role === "output") {
      if (outputNames.has(value)) throw new DataError(`${outputNames.get(value)} and ${name} are one array: use two.`);
      outputNames.set(value, name);
    }
    operands.arrays.push({ layout, bytes: checkArray(program, layout, value), skipped: 0 });
  }
  Object.assign(values, created);
  return operands;
}
