/** The arrays that `run` and `setConstants` are given: what they say of their own shapes, and the free sizes that follow. */
import { operandsOf, type PortValues, planeOf } from "../../binding/job.ts";
import { checkFreeSizes, checkNames, kindOf } from "../../checks.ts";
import { DataError } from "../../errors.ts";
import { checkArrayType } from "../../host/arrays.ts";
import { inferSize } from "../../host/pieces.ts";
import type { Shaped } from "../../pipeline-plan.ts";
import type { FreeSizes, Planar } from "../../plan.ts";
import type { Port, Program } from "../../program.ts";
import { evaluate, FREE_SIZES } from "../../size.ts";
import { byId, labelOfId } from "./named.ts";
import { checkScalar, numberAsArray } from "./numbers.ts";

/** By port id. */
interface GivenArrays {
  values: PortValues;
  /** Those that came as `{ data, shape }`. */
  shapes: Map<string, number[]>;
  /** Those that are results of a run: where their elements lie. */
  layouts: Map<string, string | undefined>;
}

/** A result does not show its strides, so one that is passed to a port of another layout would be misread. */
const resultLayouts = new WeakMap<object, string>();

function describeLayout({ shape, strides, offset }: Port, free: FreeSizes): string {
  const used = strides.filter((_, axis) => evaluate(shape[axis], free) > 1);
  return `the strides [${used.map((stride) => evaluate(stride, free))}] and the offset ${offset}`;
}

export function resultOf(port: Port, free: FreeSizes, data: unknown): Shaped {
  const result = { data, shape: port.shape.map((size) => evaluate(size, free)), complex: port.complex } as Shaped;
  if (!port.texture) resultLayouts.set(result, describeLayout(port, free));
  return result;
}

export const layoutOfResult = (value: object): string | undefined => resultLayouts.get(value);

export const isWrapped = (value: unknown): value is { data: unknown; shape?: unknown; complex?: unknown } =>
  typeof value === "object" && value !== null && "data" in value;

/** Takes the data out of `{ data, shape, complex }`, and turns numbers into arrays. */
function unwrap(program: Program, given: PortValues): GivenArrays {
  const { values, shapes, layouts }: GivenArrays = { values: {}, shapes: new Map(), layouts: new Map() };
  for (const [id, value] of Object.entries(given)) {
    const port = program.ports[id];
    const data = isWrapped(value) ? value.data : value;
    if (port.role !== "output") checkScalar(program, id, data);
    values[id] = port.role === "output" ? data : numberAsArray(program, id, data);
    if (!isWrapped(value)) continue;
    const label = labelOfId(program, id);
    checkNames(label, value, ["data", "shape", "complex"]);
    const { shape, complex = port.complex } = value;
    if (complex !== port.complex) {
      throw new DataError(`${label} has complex: ${complex}, but the plan has complex: ${port.complex} there.`);
    }
    if (shape === undefined) continue;
    if (!Array.isArray(shape) || shape.length !== port.shape.length || !shape.every(Number.isInteger)) {
      throw new DataError(`${label}.shape is ${JSON.stringify(shape)}: pass a list of ${port.shape.length} integers.`);
    }
    shapes.set(id, shape);
    layouts.set(id, resultLayouts.get(value));
  }
  return { values, shapes, layouts };
}

function checkShapes(program: Program, { shapes, layouts }: GivenArrays, free: FreeSizes): void {
  for (const [id, shape] of shapes) {
    const [port, label] = [program.ports[id], labelOfId(program, id)];
    const needed = port.shape.map((size) => evaluate(size, free));
    if (needed.some((size, axis) => size !== shape[axis])) {
      throw new DataError(`${label} has the shape [${shape}], but the plan needs [${needed}].`);
    }
    const [layout, neededLayout] = [layouts.get(id), describeLayout(port, free)];
    if (layout && layout !== neededLayout) {
      throw new DataError(
        `${label} is a result with ${layout}, but the plan has ${neededLayout}: give both one layout.`,
      );
    }
  }
}

/** What one input says of a free size: by its shape if it gave one, and otherwise by its length. */
function sizeFrom(program: Program, given: GivenArrays, id: string, name: keyof FreeSizes, known: FreeSizes) {
  const { role, shape, texture } = program.ports[id];
  if (role !== "input" || !shape.includes(name)) return;
  const stated = given.shapes.get(id)?.[shape.indexOf(name)];
  if (stated !== undefined || texture) return stated;
  const [operand] = operandsOf(program, id, known);
  const { byteLength } = checkArrayType(program, operand, planeOf(operand, given.values));
  return inferSize(program, id, byteLength, name, known);
}

/** Fills in the free sizes that were left out. All inputs must agree on them. */
function inferFreeSizes(program: Program, given: GivenArrays, stated: FreeSizes): FreeSizes {
  const free: FreeSizes = { ...stated };
  // Two rounds, as an input with several null axes gives one size only after the others are known.
  for (const name of [...FREE_SIZES, ...FREE_SIZES]) {
    if (free[name] !== undefined) continue;
    let witness = "";
    for (const id of Object.keys(given.values)) {
      const size = sizeFrom(program, given, id, name, free);
      if (size === undefined) continue;
      if (witness && size !== free[name]) {
        throw new DataError(
          `${witness} has a ${name} of ${free[name]}, but ${labelOfId(program, id)} of ${size}: check their lengths, or pass ${name}.`,
        );
      }
      witness = labelOfId(program, id);
      free[name] = size;
    }
  }
  return checkFreeSizes(program, free);
}

/** The arrays of a run by port id, and its free sizes. */
export function takeRunArrays(
  program: Program,
  inputs: unknown,
  options: FreeSizes & { out?: unknown },
): { values: PortValues; free: FreeSizes } {
  const given = unwrap(program, {
    ...byId(program, "input", "run", inputs),
    ...byId(program, "output", "out", options.out),
  });
  const free = inferFreeSizes(program, given, options);
  checkShapes(program, given, free);
  return { values: given.values, free };
}

/** By port id. */
export function takeConstants(program: Program, named: unknown): PortValues {
  const given = unwrap(program, byId(program, "constant", "setConstants", named));
  checkShapes(program, given, {});
  return given.values;
}

/** Host arrays are copied, and GPU objects are not. */
export function snapshotOf(data: unknown): unknown {
  // The `slice` of a Node `Buffer` makes no copy.
  if (kindOf(data) === "Uint8Array") return new Uint8Array(data as Uint8Array);
  if (ArrayBuffer.isView(data)) return (data as Float32Array).slice?.();
  const { re, im } = (data ?? {}) as Partial<Planar<unknown>>;
  return re ? { re: snapshotOf(re), im: snapshotOf(im) } : data;
}
