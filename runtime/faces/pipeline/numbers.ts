/** Plain numbers as arrays of shape []. */
import { arrayTypeOf, type Offsets, operandsOf, type PortValues } from "../../binding/job.ts";
import { kindOf } from "../../checks.ts";
import type { Context } from "../../context.ts";
import { roundUp, upload } from "../../device/gpu.ts";
import { BindingError } from "../../errors.ts";
import type { Port, Program } from "../../program.ts";
import { labelOfId } from "./named.ts";

type Numbers = Uint16Array | Float32Array | Float64Array | Int32Array;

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

/** Stores a real part at `at`. */
function store({ precision }: Program, { pairs }: Port, array: Numbers, at: number, value: number): void {
  array[at] = precision === "f16" ? halfBits(value) : value;
  if (pairs) array[at + 1] = Number.isFinite(array[at]) ? value - array[at] : 0;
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
  store(program, port, planes[0], operands[0].start / Values.BYTES_PER_ELEMENT, value);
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
      store(program, port, array, start / Values.BYTES_PER_ELEMENT, value);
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
      }
      for (const id of changed) writers.get(id)?.(numbers[id] as number);
    },
  };
}
