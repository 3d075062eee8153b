/** Host arrays in, host arrays out. */
import { checkFreeSizes, checkNames, kindOf } from "./checks.ts";
import { split } from "./chunks.ts";
import type { Context } from "./context.ts";
import { DataError } from "./errors.ts";
import { need } from "./extension.ts";
import { bytesOf, settle } from "./gpu.ts";
import { arrayTypeOf, extentOf, jobOf, type Operand, operandsOf, planeOf } from "./job.ts";
import type { Data, FreeSizes, HostArray, RunOptions } from "./plan.ts";
import type { Program } from "./program.ts";
import { evaluate } from "./size.ts";
import { type HostOperand, type Transfer, transfer } from "./transfer.ts";

/** A larger batch goes through the GPU in pieces. An input up to this size is the caller's again at once. */
const PIECE_BYTES = 2 ** 26;

function checkArray({ precision }: Program, operand: Operand, value: unknown): HostArray {
  const { name } = arrayTypeOf(precision, operand.port);
  const kind = kindOf(value);
  if (kind === name || (precision === "f16" && kind === "Float16Array")) return value as HostArray;
  throw new DataError(
    `${operand.name} is ${kind}: pass a ${name} to this ${precision} plan, or use bind() for buffers.`,
  );
}

/** Checks an array's type and length. One with gaps or an offset may be longer than its layout. */
export function hostOperand(program: Program, operand: Operand, entries: number, value: unknown): HostOperand {
  const array = checkArray(program, operand, value);
  const { name, role, shape, elementBytes, port } = operand;
  const needed = extentOf(operand, 0, entries)[1];
  const packed = needed === shape.reduce((product, size) => product * size, elementBytes);
  if (packed && !program.inPlace ? array.byteLength !== needed : array.byteLength < needed) {
    const length = needed / arrayTypeOf(program.precision, port).BYTES_PER_ELEMENT;
    throw new DataError(
      `${name} has length ${array.length}, but ${port.complex ? "complex" : "real"} data of shape [${shape}] needs ${length}.`,
    );
  }
  return { ...operand, bytes: bytesOf(array), uploaded: role !== "output" || !(packed || program.inPlace) };
}

/** Fills in the one free size that was left out: the largest that the input can hold, as its extent is linear in it. */
function inferFreeSizes(program: Program, input: unknown, given: FreeSizes): FreeSizes {
  const name = program.parameters.batch && given.batch === undefined ? "batch" : "length";
  const least = program.parameters[name]?.[0];
  if (least === undefined || given[name] !== undefined || !program.input || program.input.texture) return given;
  const [small, large] = [least, least + 1].map((size) => {
    const free = { ...given, [name]: size };
    const [operand] = operandsOf(program, "input", free);
    const { byteLength } = checkArray(program, operand, planeOf(operand, input));
    return byteLength - extentOf(operand, 0, evaluate(program.entries, free))[1];
  });
  return small > large ? { ...given, [name]: least + Math.max(0, Math.floor(small / (small - large))) } : given;
}

export async function run(context: Context, input: unknown, options: RunOptions = {}): Promise<Data> {
  const { program, variant, pool } = context;
  context.assertAlive();
  context.assertKernel?.();
  checkNames("run", options, [...Object.keys(program.parameters), "out", "resources", "onProgress"]);
  const job = jobOf(program, variant, checkFreeSizes(program, inferFreeSizes(program, input, options)));
  const { entries } = job;
  const work: Transfer = { job, arrays: [], resources: options.resources };
  const results: Record<string, unknown> = {};
  let Result = arrayTypeOf(program.precision, program.output);
  let entryBytes = 1;

  for (const operand of job.operands) {
    const isOutput = operand.role === "output";
    let value = planeOf(operand, isOutput ? options.out : input);
    if (operand.port.texture) {
      work.textures = { ...work.textures, [operand.resource]: need(context.features, "textureView")(operand, value) };
      continue;
    }
    if (kindOf(value) === "Float16Array") Result = (value as HostArray).constructor as typeof Result;
    if (isOutput && !options.out) {
      value = new Result(extentOf(operand, 0, entries)[1] / Result.BYTES_PER_ELEMENT);
      results[operand.plane ?? "re"] = value;
    }
    work.arrays.push(hostOperand(program, operand, entries, value));
    // Pieces of interleaved entries would overwrite each other's results, so those go as one.
    entryBytes = isOutput && operand.span > operand.stride ? 0 : Math.max(entryBytes, operand.stride);
  }

  const pieces = split([0, entries], PIECE_BYTES / entryBytes);
  if (pieces.length > pool.idle.length) {
    for (const array of work.arrays) {
      if (array.role === "input" && array.bytes.length <= PIECE_BYTES) array.bytes = array.bytes.slice();
    }
  }
  let doneEntries = 0;
  await settle(
    pieces.map(async (piece) => {
      await pool.use((slot) => transfer(context, work, piece, slot));
      doneEntries += piece[1];
      options.onProgress?.(doneEntries, entries);
    }),
  );
  return (options.out ?? (results.im ? results : results.re)) as Data;
}
