/** Checks what the user passed to `run` for each port, and makes the arrays for its results. */
import { arrayTypeOf, type Operand, type PortValues, planeOf } from "../binding/job.ts";
import { kindOf } from "../checks.ts";
import { DataError } from "../errors.ts";
import type { Program } from "../program.ts";
import { checkArray, type HostLayout, OTHER_ARRAY_TYPES } from "./arrays.ts";
import type { HostOperand } from "./transfer.ts";

/**
 * Adds to `values`, which is by port id, a new array for each output that it lacks. `onDevice` gets the textures,
 * and the GPU buffers that hold constants.
 */
export function takeOperands(
  program: Program,
  layouts: HostLayout[],
  values: PortValues,
  onDevice?: [Operand, unknown][],
): HostOperand[] {
  const arrays: HostOperand[] = [];
  const created: PortValues = {};
  const outputNames = new Map<unknown, string>();
  // By format: a result is a Float16Array or a Uint8ClampedArray if an input is.
  const resultTypes: Record<string, unknown> = {};
  for (const layout of layouts) {
    const { operand } = layout;
    const { id, role, port, plane, name } = operand;
    let value = planeOf(operand, values);
    const kind = kindOf(value);
    if (onDevice && (port.texture || (role === "constant" && kind === "GPUBuffer"))) {
      onDevice.push([operand, value]);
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
    arrays.push({ layout, bytes: checkArray(program, layout, value), skipped: 0 });
  }
  Object.assign(values, created);
  return arrays;
}
