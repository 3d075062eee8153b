/** Where a transform's data lies, once the free sizes are known. Everything here counts bytes. */

import { checkNames, kindOf } from "../checks.ts";
import { ALIGNMENT, roundUp } from "../device/gpu.ts";
import { BindingError } from "../errors.ts";
import type { FreeSizes } from "../plan.ts";
import type { Dispatch, Port, Precision, Program, Resource, Variant } from "../program.ts";
import { evaluate } from "../size.ts";

/** A program and the variant chosen for a device: all that is needed to work out sizes. */
export interface ProgramOnDevice {
  device: GPUDevice;
  program: Program;
  variant: Variant;
}

export type Role = "input" | "output" | "kernel";
export type Offsets = Partial<Record<`${Role}Offset`, number>>;

/** A port, or one plane of a planar port. */
export interface Operand {
  role: Role;
  plane?: "re" | "im";
  /** For messages: `input`, `output.re` and so on. */
  name: string;
  /** The buffer that holds it: in place, the input's. */
  resource: Resource;
  port: Port;
  shape: number[];
  /** In elements, as given to `bind`. */
  offset: number;
  /** Zero for a texture, which thus takes up no range of any buffer. */
  elementBytes: number;
  /** The first entry's first byte. */
  start: number;
  /** The bytes from one entry to the next. */
  stride: number;
  /** The bytes from an entry's first element to just past its last. */
  span: number;
}

/** What the user passed for each plane of each port. */
export type PortValues = Partial<Record<Resource, unknown>>;

/** Dispatches to run, with every size known. */
export interface Job {
  dispatches: Dispatch[];
  free: FreeSizes;
  entries: number;
  operands: Operand[];
  /** The bytes that one entry needs in each of the variant's buffers; zero where it is not scratch. */
  scratch: number[];
}

export type Range = [start: number, end: number];

export const arrayTypeOf = (precision: Precision, { pairs }: Port) =>
  precision === "f16" ? Uint16Array : precision === "f32" || pairs ? Float32Array : Float64Array;

export const scalarBytes = (precision: Precision): number => ({ f16: 2, f32: 4, f64: 8 })[precision];

export function operandsOf(program: Program, role: Role, free: FreeSizes, offset = 0, shift = 0): Operand[] {
  const port = program[role];
  if (!port) return [];
  const elementBytes = port.texture ? 0 : scalarBytes(program.precision) * (port.complex && !port.planar ? 2 : 1);
  const holder = program.inPlace && role === "output" ? "input" : role;
  return (port.planar ? (["re", "im"] as const) : [undefined]).map((plane) => ({
    role,
    plane,
    name: plane ? `${role}.${plane}` : role,
    resource: (plane === "im" ? `${holder}Im` : holder) as Resource,
    port,
    shape: port.shape.map((size) => evaluate(size, free)),
    offset,
    elementBytes,
    start: (port.offset + offset) * elementBytes + shift,
    stride: evaluate(port.entryStride, free) * elementBytes,
    span: evaluate(port.entrySpan, free) * elementBytes,
  }));
}

export function jobOf(program: Program, variant: Variant, free: FreeSizes, offsets: Offsets = {}): Job {
  const { inputOffset = 0, outputOffset } = offsets;
  const inputs = operandsOf(program, "input", free, inputOffset);
  const shift = program.inPlace ? inputOffset * inputs[0].elementBytes : 0;
  const outputs = operandsOf(program, "output", free, outputOffset, shift);
  if (shift % outputs[0].elementBytes) {
    throw new BindingError(`inputOffset is ${inputOffset}, but must be even where complex values replace real ones.`);
  }
  return {
    dispatches: variant.dispatches,
    free,
    entries: evaluate(program.entries, free),
    operands: [...inputs, ...outputs],
    scratch: variant.buffers.map((buffer) => (buffer.kind === "scratch" ? evaluate(buffer.entryBytes, free) : 0)),
  };
}

/** From the first byte of some entries to just past their last. */
export const extentOf = ({ start, stride, span }: Operand, first: number, count: number): Range => [
  start + first * stride,
  start + (first + count - 1) * stride + span,
];

/** The aligned range of a buffer that holds some entries; empty for a texture or an owned buffer of fixed size. */
export function rangeOf(job: Job, resource: Resource, first = 0, count = job.entries): Range {
  if (typeof resource === "number") return [0, roundUp(job.scratch[resource] * count, 4)];
  let start = Infinity;
  let end = 0;
  for (const operand of job.operands) {
    if (operand.resource !== resource) continue;
    const extent = extentOf(operand, first, count);
    start = Math.min(start, extent[0]);
    end = Math.max(end, extent[1]);
  }
  return [end && start - (start % ALIGNMENT), roundUp(end, 4)];
}

/** An operand's share of what the user passed for its port. */
export function planeOf({ role, plane }: Operand, data: unknown): unknown {
  if (!plane) return data;
  if (kindOf(data) === "Object") checkNames(role, data, ["re", "im"]);
  return (data as Record<string, unknown> | undefined)?.[plane];
}
