/** Where a transform's data lies, once the free sizes are known. Everything here counts bytes. */

import { checkNames, kindOf } from "../checks.ts";
import { ALIGNMENT, roundUp } from "../device/gpu.ts";
import { BindingError } from "../errors.ts";
import type { FreeSizes } from "../plan.ts";
import type {
  Dispatch,
  KernelCall,
  Passes,
  Port,
  Precision,
  Program,
  Resource,
  Role,
  SampleType,
  Variant,
} from "../program.ts";
import { evaluate } from "../size.ts";

/** A program and the variant chosen for a device: all that is needed to work out sizes. */
export interface ProgramOnDevice {
  device: GPUDevice;
  program: Program;
  variant: Variant;
}

/** All that is needed to work out a job, on a GPU or the CPU. */
export interface ProgramWithPasses<Call = KernelCall> {
  program: Program;
  variant: Passes<Call>;
}

/** In elements, by port id. */
export type Offsets = Record<string, number | undefined>;

/** A port, or one plane of a planar port. */
export interface Operand {
  id: string;
  role: Role;
  plane?: "re" | "im";
  /** For messages: `input`, `output.re`, `inputs.gain` and so on. */
  name: string;
  /** The buffer that holds it: in place, the input's. */
  resource: string;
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

/** What the user passed, not yet checked: by port id, or by resource once the planes are taken apart. */
export type PortValues = Record<string, unknown>;

/** Dispatches to run, with every size known. */
export interface Job<Call = Dispatch> {
  dispatches: Call[];
  sequence: number[];
  free: FreeSizes;
  entries: number;
  /** Inputs come before outputs. */
  operands: Operand[];
  /** The bytes needed in each of the variant's buffers; zeros where it is not scratch. */
  scratch: [perEntry: number, fixed: number][];
}

export type Range = [start: number, end: number];

const ARRAY_TYPES = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  i32: Int32Array,
  f16: Uint16Array,
  f32: Float32Array,
  f64: Float64Array,
};

export const arrayTypeOf = (precision: Precision, { pairs, type }: Pick<Port, "pairs" | "type">) =>
  ARRAY_TYPES[type ?? (pairs ? "f32" : precision)];

export const scalarBytes = (format: Precision | SampleType): number => ARRAY_TYPES[format].BYTES_PER_ELEMENT;

export const isPipeline = ({ descriptor }: Program): boolean => descriptor.op === "pipeline";

export const idsOf = ({ ports }: Program, role: Role): string[] =>
  Object.keys(ports).filter((id) => ports[id].role === role);

/** A port as messages call it. */
export const labelOf = (program: Program, { name, role }: Port): string =>
  isPipeline(program) ? `${role}s.${name}` : name;

/** `offset` counts elements. `shift` counts bytes: in place, it moves the output along with the input's offset. */
export function operandsOf(program: Program, id: string, free: FreeSizes, offset = 0, shift = 0): Operand[] {
  const port = program.ports[id];
  const numberBytes = scalarBytes(port.type ?? program.precision);
  const elementBytes = port.texture ? 0 : numberBytes * (port.complex && !port.planar ? 2 : 1);
  const holder = program.inPlace && id === "output" ? "input" : id;
  return (port.planar ? (["re", "im"] as const) : [undefined]).map((plane) => ({
    id,
    role: port.role,
    plane,
    name: labelOf(program, port) + (plane ? `.${plane}` : ""),
    resource: plane === "im" ? `${holder}Im` : holder,
    port,
    shape: port.shape.map((size) => evaluate(size, free)),
    offset,
    elementBytes,
    start: (port.offset + offset) * elementBytes + shift,
    stride: evaluate(port.entryStride, free) * elementBytes,
    span: evaluate(port.entrySpan, free) * elementBytes,
  }));
}

export function jobOf<Call>(
  { program, variant }: ProgramWithPasses<Call>,
  free: FreeSizes,
  offsets: Offsets = {},
): Job<Call> {
  const inputs = idsOf(program, "input").flatMap((id) => operandsOf(program, id, free, offsets[id]));
  const shift = program.inPlace ? inputs[0].offset * inputs[0].elementBytes : 0;
  const outputs = idsOf(program, "output").flatMap((id) => operandsOf(program, id, free, offsets[id], shift));
  if (shift % outputs[0].elementBytes) {
    throw new BindingError(`inputOffset is ${offsets.input}, but must be even where complex values replace real ones.`);
  }
  return {
    dispatches: variant.dispatches,
    sequence: variant.sequence,
    free,
    entries: evaluate(program.entries, free),
    operands: [...inputs, ...outputs],
    scratch: variant.buffers.map((buffer) =>
      buffer.kind === "scratch" ? [evaluate(buffer.entryBytes, free), evaluate(buffer.bytes ?? 0, free)] : [0, 0],
    ),
  };
}

/** The dispatches that compute all that depends only on constants. */
export const setupJobOf = <Call>({ program, variant }: ProgramWithPasses<Call>, offsets: Offsets = {}): Job<Call> => ({
  dispatches: variant.setup,
  sequence: variant.setupSequence,
  free: {},
  entries: 1,
  operands: idsOf(program, "constant").flatMap((id) => operandsOf(program, id, {}, offsets[id])),
  scratch: variant.buffers.map((buffer) => [0, buffer.kind === "scratch" ? (buffer.setupBytes ?? 0) : 0]),
});

/** From the first byte of some entries to just past their last. */
export const extentOf = ({ start, stride, span }: Operand, first: number, count: number): Range => [
  start + first * stride,
  start + (first + count - 1) * stride + span,
];

/** The aligned range of a buffer that holds some entries; empty for a texture or an owned buffer of fixed size. */
export function rangeOf(job: Job<unknown>, resource: Resource, first = 0, count = job.entries): Range {
  if (typeof resource === "number") return [0, roundUp(job.scratch[resource][0] * count + job.scratch[resource][1], 4)];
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

/** What the user passed for an operand: its port's value, or of planar data the `re` or `im` of that. */
export function planeOf({ id, name, plane }: Operand, values: PortValues): unknown {
  const data = values[id];
  if (!plane) return data;
  if (kindOf(data) === "Object") checkNames(name.slice(0, -".re".length), data, ["re", "im"]);
  return (data as Record<string, unknown> | undefined)?.[plane];
}
