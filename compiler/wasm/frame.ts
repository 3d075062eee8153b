/** What a function of a kernel starts with: the block of arguments, and the places of the arrays. */
import type { ArrayDeclaration, Kernel } from "../ir/kernel.ts";
import { bytesOf } from "../ir/types.ts";
import { range } from "../math/number-theory.ts";
import { unsigned } from "./code/binary.ts";
import type { FunctionBuilder, Node } from "./code/function.ts";
import { UNALIGNED, WORD_BYTES } from "./code/opcodes.ts";

const CACHE_LINE_BYTES = 64;

/** Where each array that is not bound starts in the work memory, and the bytes of them all. */
export interface WorkLayout {
  offsets: Map<ArrayDeclaration, number>;
  bytes: number;
}

/** Each array starts a cache line, with one to spare before it, so that arrays of one size use different cache sets. */
export function workLayoutOf(arrays: ArrayDeclaration[], double: boolean): WorkLayout {
  const offsets = new Map<ArrayDeclaration, number>();
  let bytes = CACHE_LINE_BYTES;
  for (const array of arrays) {
    offsets.set(array, bytes);
    const lines = Math.ceil(((array.length as number) * bytesOf(array.element, double)) / CACHE_LINE_BYTES);
    bytes += (lines + 1) * CACHE_LINE_BYTES;
  }
  return { offsets, bytes };
}

/** A name of the IR that is the same for a whole workgroup: its number, or the counter of a loop around phases. */
export interface OuterVariable {
  name: string;
  value: Node;
  max?: number;
}

export interface Frame {
  code: FunctionBuilder;
  kernel: Kernel;
  variables: OuterVariable[];
  /** The address of the work memory, whose first cache line holds no array. */
  work: Node;
  /** An array's first byte, as a pointer and a constant. */
  startOf(array: ArrayDeclaration): { pointer: Node; offset: number };
  uniform(name: string): Node;
}

/** The function's first parameter is the address of the block. */
export function frameOf(code: FunctionBuilder, kernel: Kernel, work: WorkLayout, variables: OuterVariable[]): Frame {
  const { bindings, uniforms } = kernel;
  const words = range(1 + bindings.length + uniforms.length).map((place) =>
    code.pure("i32.load", [code.parameters[0]], [UNALIGNED, ...unsigned(place * WORD_BYTES)]),
  );
  return {
    code,
    kernel,
    variables,
    work: words[0],
    startOf: (array) => ({ pointer: words[1 + bindings.indexOf(array)], offset: work.offsets.get(array) ?? 0 }),
    uniform: (name) => words[1 + bindings.length + uniforms.indexOf(name)],
  };
}
