/** Host arrays in, host arrays out. */

import { checkNames, kindOf } from "../binding/checks.ts";
import { arrayTypeOf, extentOf, type Operand, planeOf } from "../binding/job.ts";
import { remember } from "../cache.ts";
import type { Context } from "../context.ts";
import { bytesOf, settle } from "../device/gpu.ts";
import { DataError } from "../errors.ts";
import { need } from "../extension.ts";
import type { Data, HostArray, Planar, RunOptions } from "../plan.ts";
import type { Program } from "../program.ts";
import { PIECE_BYTES, scheduleOf } from "./schedule.ts";
import { type HostOperand, type Transfer, transfer } from "./transfer.ts";

const CACHED_SCHEDULES = 8;

/** Checks an array's type and length. One with gaps or an offset may be longer than its layout. */
export function hostOperand(program: Program, operand: Operand, entries: number, value: unknown): HostOperand {
  const { precision, inPlace } = program;
  const { name, role, shape, elementBytes, port } = operand;
  const Values = arrayTypeOf(precision, port);
  const kind = kindOf(value);
  if (kind !== Values.name && !(precision === "f16" && kind === "Float16Array")) {
    throw new DataError(`${name} is ${kind}: pass a ${Values.name} for ${precision}, or use bind() for a GPUBuffer.`);
  }
  const array = value as HostArray;
  const needed = extentOf(operand, 0, entries)[1];
  const packed = needed === shape.reduce((product, size) => product * size, elementBytes);
  if (array.byteLength < needed || (array.byteLength > needed && packed && !inPlace)) {
    const wanted = `${port.complex ? "complex" : "real"} data of shape [${shape}]`;
    throw new DataError(
      `${name} has length ${array.length}, but ${wanted} needs ${needed / Values.BYTES_PER_ELEMENT}.`,
    );
  }
  return { operand, bytes: bytesOf(array), uploaded: role !== "output" || !(packed || inPlace) };
}

export async function run(context: Context, input: unknown, options: RunOptions = {}): Promise<Data> {
  const { program, pool } = context;
  const { batch, length, out, resources } = options;
  context.assertAlive();
  context.assertKernel?.();
  checkNames("run", options, [...Object.keys(program.parameters), "out", "resources", "onProgress"]);
  const sample = ((input as Planar<HostArray>)?.re ?? input) as HostArray | undefined;
  const inputBytes = sample?.byteLength ?? 0;
  const { job, pieces } = remember(context.schedules, CACHED_SCHEDULES, `${inputBytes} ${batch} ${length}`, () =>
    scheduleOf(context, inputBytes, options),
  );
  const work: Transfer = { job, arrays: [], resources };
  const results: Record<string, unknown> = {};
  const Result = (
    kindOf(sample) === "Float16Array" ? sample?.constructor : arrayTypeOf(program.precision, program.output)
  ) as Float32ArrayConstructor;

  for (const operand of job.operands) {
    const isOutput = operand.role === "output";
    let value = planeOf(operand, isOutput ? out : input);
    if (operand.port.texture) {
      work.textures = { ...work.textures, [operand.resource]: need(context.features, "textureView")(operand, value) };
      continue;
    }
    if (isOutput && !out) {
      value = new Result(extentOf(operand, 0, job.entries)[1] / Result.BYTES_PER_ELEMENT);
      results[operand.plane ?? "re"] = value;
    }
    const array = hostOperand(program, operand, job.entries, value);
    // An input that must wait its turn is copied, unless it is large, so that the caller may change it at once.
    if (!isOutput && pieces.length > pool.idle.length && inputBytes <= PIECE_BYTES) array.bytes = array.bytes.slice();
    work.arrays.push(array);
  }

  let doneEntries = 0;
  await settle(
    pieces.map(async (piece) => {
      await pool.use((slot) => transfer(context, work, piece, slot));
      doneEntries += piece[1];
      options.onProgress?.(doneEntries, job.entries);
    }),
  );
  return (out ?? (results.im ? results : results.re)) as Data;
}
