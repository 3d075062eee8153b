/** Plain numbers as arrays of shape []. */
import { arrayTypeOf, type Offsets, type Operand, operandsOf, type PortValues } from "../../binding/job.ts";
import { kindOf } from "../../checks.ts";
import type { Context } from "../../context.ts";
import { roundUp, upload } from "../../device/gpu.ts";
import { BindingError, DataError } from "../../errors.ts";
import type { IntegerArray } from "../../plan.ts";
import type { Port, Program } from "../../program.ts";
import { labelOfId } from "./named.ts";

type Numbers = IntegerArray | Float32Array | Float64Array;

/** From here up, a number rounds to infinity in f16. */
const HALF_OVERFLOW = 65520;

/** The bits of the nearest f16, with ties to even. Not every host has `Float16Array`. */
export function halfBits(value: number): number {
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(value);
  if (Number.isNaN(value)) return 0x7e00;
  if (magnitude >= HALF_OVERFLOW) return sign | 0x7c00;
  const exponent = Math.max(-14, Math.floor(Math.log2(magnitude)));
  // Doubles of this size are whole numbers, so the sum rounds.
  const significand = magnitude * 2 ** (10 - exponent) + 2 ** 52 - 2 ** 52;
  // The significand's leading bit adds the last 1 to the biased exponent.
  return sign | ((exponent + 14) * 1024 + significand);
}

const takesNumber = ({ shape, texture }: Port, value: unknown): value is number =>
  typeof value === "number" && shape.length === 0 && !texture;

/** A port of shape [] takes a number or an array, and the check of arrays would name only the array. */
export function checkScalar(program: Program, id: string, value: unknown): void {
  const { shape, texture } = program.ports[id];
  if (shape.length > 0 || texture || typeof value === "number" || (typeof value === "object" && value)) return;
  throw new DataError(`${labelOfId(program, id)} is ${kindOf(value)}: pass a number.`);
}

/** A typed array would wrap or truncate what does not fit. */
function checkFits(program: Program, id: string, value: number): void {
  const port = program.ports[id];
  if (!port.type || arrayTypeOf(program.precision, port).of(value)[0] === value) return;
  throw new DataError(`${labelOfId(program, id)} is ${value}: pass an integer that ${port.type} can hold.`);
}

/** Stores a number as the real part of an operand's one element. */
export function storeNumber(program: Program, { id, port, start }: Operand, array: Numbers, value: number): void {
  const at = start / array.BYTES_PER_ELEMENT;
  array[at] = program.precision === "f16" && !port.type ? halfBits(value) : value;
  if (port.pairs) array[at + 1] = Number.isFinite(array[at]) ? value - array[at] : 0;
  if (port.type && array[at] !== value) checkFits(program, id, value);
}

const withPlanes = <Plane>([re, im]: Plane[]) => (im ? { re, im } : re);

/** A number in the port's own layout. Any other value is returned as it is. */
export function numberAsArray(program: Program, id: string, value: unknown): unknown {
  const port = program.ports[id];
  if (!takesNumber(port, value)) return value;
  const Values = arrayTypeOf(program.precision, port);
  const operands = operandsOf(program, id, {});
  const planes = operands.map(
    ({ start, elementBytes }) => new Values((start + elementBytes) / Values.BYTES_PER_ELEMENT),
  );
  storeNumber(program, operands[0], planes[0], value);
  return withPlanes(planes);
}

/** The buffers that stand in for the numbers of one binding. */
export interface BoundNumbers {
  /** The given values, with buffers in place of numbers. */
  values: PortValues;
  buffers: GPUBuffer[];
  /** By port id. Nothing changes if any is refused. */
  set(numbers: PortValues): void;
}

export function bindNumbers(
  { device, program, allocator }: Context,
  given: PortValues,
  offsets: Offsets,
): BoundNumbers {
  const ids = Object.keys(given).filter(
    (id) => program.ports[id].role !== "output" && takesNumber(program.ports[id], given[id]),
  );
  const shifted = ids.find((id) => offsets[id]);
  if (shifted) throw new BindingError(`${labelOfId(program, shifted)} is a number, which takes no offset: remove it.`);
  for (const id of ids) checkFits(program, id, given[id] as number);
  const values = { ...given };
  const buffers: GPUBuffer[] = [];
  const writers = new Map<string, (value: number) => void>();
  for (const id of ids) {
    const operands = operandsOf(program, id, {});
    const [{ port, start, elementBytes }] = operands;
    const Values = arrayTypeOf(program.precision, port);
    const array = new Values(roundUp(start + elementBytes, 4) / Values.BYTES_PER_ELEMENT);
    const planes = operands.map(() => allocator.allocate(array.byteLength));
    const write = (value: number): void => {
      storeNumber(program, operands[0], array, value);
      upload(device, planes[0], array);
    };
    write(given[id] as number);
    writers.set(id, write);
    buffers.push(...planes);
    values[id] = withPlanes(planes);
  }
  return {
    values,
    buffers,
    set(numbers) {
      const changed = Object.keys(numbers).filter((id) => numbers[id] !== undefined);
      for (const id of changed) {
        const label = labelOfId(program, id);
        if (!writers.has(id))
          throw new BindingError(`${label} was not bound as a number: write to its buffer instead.`);
        if (typeof numbers[id] !== "number")
          throw new BindingError(`${label} is ${kindOf(numbers[id])}: pass a number.`);
        checkFits(program, id, numbers[id]);
      }
      for (const id of changed) writers.get(id)?.(numbers[id] as number);
    },
  };
}
