/** Array operations on the real and imaginary parts of arrays that depend on no input, as steps on flat lists. */
import type { RealFunction } from "../../../../runtime/program.ts";
import { productOf } from "../../../math/number-theory.ts";
import { packedStrides } from "../../../math/sizes.ts";
import { staysWithin } from "../../arrays/remap.ts";
import type { Remap } from "../../graph/nodes.ts";
import { numbersStep, type Term, type Terms } from "./terms.ts";

type Shape = readonly number[];

/** An array of reals. */
export interface Part {
  readonly term: Term;
  /** It has size 1 along each axis where the array only repeats itself. */
  readonly shape: Shape;
  /** Present where the part is known to be a sum of linear maps of other parts. */
  readonly linear?: readonly { of: Part; map: (part: Part) => Part }[];
}

export const commonShape = (parts: readonly Part[]): number[] =>
  parts[0].shape.map((_, axis) => Math.max(...parts.map(({ shape }) => shape[axis])));

const unchanged = (part: Part): Part => part;

export class Parts {
  readonly terms: Terms;

  constructor(terms: Terms) {
    this.terms = terms;
  }

  leaf(step: Term["step"], shape: Shape): Part {
    return { term: this.terms.term(step, productOf(shape)), shape };
  }

  number(value: number, rank: number): Part {
    return this.leaf(numbersStep([value]), Array(rank).fill(1));
  }

  /** The elements of `x` at these strides, in row-major order. */
  #strided(x: Part, shape: Shape, strides: Shape): Part {
    const packed = packedStrides(shape);
    if (shape.every((size, axis) => size === 1 || strides[axis] === packed[axis])) return { term: x.term, shape };
    const digits = shape.flatMap((size, axis): [number, number][] => (size > 1 ? [[size, strides[axis]]] : []));
    const step = { kind: "remap", size: x.term.length, inner: 1, digits, offset: 0, edge: "zero" } as const;
    return { term: this.terms.term(step, productOf(shape), x.term), shape };
  }

  /** Spells out the repeats that make `x` as large as `shape`. */
  #expand(x: Part, shape: Shape): Part {
    const strides = packedStrides(x.shape).map((stride, axis) => (x.shape[axis] === 1 ? 0 : (stride as number)));
    return this.#strided(x, shape, strides);
  }

  /** The parts as lists of one length, or of length 1. */
  aligned(parts: readonly Part[]): Term[] {
    const shape = commonShape(parts);
    return parts.map((part) => (part.term.length === 1 ? part : this.#expand(part, shape)).term);
  }

  pointwise(name: RealFunction, ...given: (Part | number)[]): Part {
    const { length: rank } = (given.find((operand) => typeof operand !== "number") as Part).shape;
    const operands = given.map((operand) => (typeof operand === "number" ? this.number(operand, rank) : operand));
    const shape = commonShape(operands);
    const term = this.terms.term({ kind: "pointwise", name }, productOf(shape), ...this.aligned(operands));
    return { term, shape, linear: this.#linearForm(name, operands) };
  }

  #linearForm(name: RealFunction, [a, b]: Part[]): Part["linear"] {
    const negated = (part: Part): Part => this.pointwise("negative", part);
    if (name === "negative") return [{ of: a, map: negated }];
    if (name === "add" || name === "subtract") {
      return [
        { of: a, map: unchanged },
        { of: b, map: name === "add" ? unchanged : negated },
      ];
    }
    if (name !== "multiply" && name !== "divide") return undefined;
    const [of, factor] = name === "multiply" && b.term.length > a.term.length ? [b, a] : [a, b];
    return [{ of, map: (part) => this.pointwise(name, part, factor) }];
  }

  permute(x: Part, order: readonly (number | null)[]): Part {
    const pick = (list: Shape): number[] => order.map((axis) => (axis === null ? 1 : list[axis]));
    const permuted = this.#strided(x, pick(x.shape), pick(packedStrides(x.shape) as number[]));
    return { ...permuted, linear: [{ of: x, map: (part) => this.permute(part, order) }] };
  }

  /** `size` is that of the remapped axis with its repeats. */
  remap(x: Part, operation: Remap, size: number): Part {
    const { axis, offset, edge } = operation;
    const digits = operation.digits.map(({ size, weight }): [number, number] => [
      weight ? (size as number) : 1,
      weight,
    ]);
    const readsZeros = edge === "zero" && !staysWithin(size, operation);
    const linear = [{ of: x, map: (part: Part) => this.remap(part, operation, size) }];
    if (x.shape[axis] === 1 && !readsZeros)
      return { term: x.term, shape: x.shape.toSpliced(axis, 1, ...digits.map(() => 1)), linear };
    const source = this.#expand(x, x.shape.with(axis, size));
    const shape = x.shape.toSpliced(axis, 1, ...digits.map(([count]) => count));
    const step = { kind: "remap", size, inner: productOf(x.shape.slice(axis + 1)), digits, offset, edge } as const;
    return { term: this.terms.term(step, productOf(shape), source.term), shape, linear };
  }

  /** `sizes` are those of the merged axes with their repeats. */
  merge(x: Part, axis: number, sizes: Shape): Part {
    const merged = x.shape.slice(axis, axis + sizes.length);
    const spelled = productOf(merged) === 1 ? merged : sizes;
    const { term } = this.#expand(x, x.shape.toSpliced(axis, sizes.length, ...spelled));
    return { term, shape: x.shape.toSpliced(axis, sizes.length, productOf(spelled)) };
  }

  /** `size` is that of the reduced axis with its repeats. */
  reduce(name: "add" | "maximum" | "minimum", x: Part, axis: number, size: number): Part {
    if (x.shape[axis] === 1) return name === "add" ? this.pointwise("multiply", x, size) : x;
    const step = { kind: "reduce", name, size, inner: productOf(x.shape.slice(axis + 1)) } as const;
    return { term: this.terms.term(step, x.term.length / size, x.term), shape: x.shape.with(axis, 1) };
  }
}
