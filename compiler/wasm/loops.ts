/** One phase as a function: a loop for each digit of the invocation's number, of which one runs across the lanes. */
import { within } from "../ir/condition.ts";
import { type Index, least, product, sum } from "../ir/integer.ts";
import { type ArrayDeclaration, type Kernel, type Statement, THREAD } from "../ir/kernel.ts";
import { type Visitor, walk } from "../ir/walk.ts";
import { productOf, range } from "../math/number-theory.ts";
import { unsigned } from "./code/binary.ts";
import { FunctionBuilder, type Node } from "./code/function.ts";
import { digitsOf } from "./digits.ts";
import { type Integer, Integers, inAllLanes } from "./lower/integers.ts";
import { type ArrayStart, Memory } from "./lower/memory.ts";
import { Player } from "./lower/statements.ts";
import { Vectors } from "./lower/vectors.ts";
import type { Phase } from "./phases.ts";

interface MemoryUse {
  written: Set<ArrayDeclaration>;
  /** Whether an invocation may run again later, and whether in two lanes at once. */
  mayRepeat: boolean;
  mayDouble: boolean;
}

function memoryUseOf(body: readonly Statement[]): MemoryUse {
  const [read, written] = [new Set<ArrayDeclaration>(), new Set<ArrayDeclaration>()];
  let flipsBits = false;
  const visitor: Visitor = {
    expression: ({ op }) => op.kind === "load" && read.add(op.array),
    statement: (each) => {
      if (each.kind === "store" || each.kind === "atomic") written.add(each.array);
      flipsBits ||= each.kind === "atomic" && each.combine === "xor";
    },
    callee: (callee) => walk(callee.body, visitor),
  };
  walk(body, visitor);
  return { written, mayRepeat: ![...written].some((array) => read.has(array)), mayDouble: !flipsBits };
}

/** What a phase's function is given: the kernel's block of arguments, and then these variables. */
export interface PhaseContext {
  kernel: Kernel;
  variables: { name: string; max?: number }[];
  /** Where each array that is not bound starts in the work memory. */
  workOffsets: Map<ArrayDeclaration, number>;
}

const WORD_BYTES = 4;

export function phaseFunction(
  { exits, body }: Phase,
  { kernel, variables, workOffsets }: PhaseContext,
): FunctionBuilder {
  const code = new FunctionBuilder(1 + variables.length);
  const [block, ...given] = code.parameters;
  const { bindings, uniforms } = kernel;
  const words = range(1 + bindings.length + uniforms.length).map((place) =>
    code.pure("i32.load", [block], [0, ...unsigned(place * WORD_BYTES)]),
  );
  const startOf: ArrayStart = (array) => ({
    pointer: words[1 + bindings.indexOf(array)],
    offset: workOffsets.get(array) ?? 0,
  });
  const uniform = (name: string): Node => words[1 + bindings.length + uniforms.indexOf(name)];

  const vectors = new Vectors(code, kernel.double);
  const { width } = vectors;
  const integers = new Integers(code, width);
  const { scalars, lane } = integers;
  const { written, mayRepeat, mayDouble } = memoryUseOf(body);
  const player = new Player(vectors, integers, new Memory(vectors, integers, startOf, written), uniform);
  for (const [place, { name, max }] of variables.entries())
    player.names.set(name, inAllLanes(scalars.opaque(given[place], max)));
  player.playBlock(exits);

  const sizes = digitsOf(body, kernel.invocations);
  const strideOf = (digit: number): number => productOf(sizes.slice(0, digit));
  const across = sizes.findIndex((size) => size >= width && (mayDouble || mayRepeat || size % width === 0));

  function play(thread: Integer): void {
    player.names.set(THREAD, thread);
    player.playBlock(body);
  }

  /** The last vector of a digit may be short. It then begins earlier if it may, or else repeats its last lane. */
  function playVector(others: Index, counter: Node): void {
    const size = sizes[across];
    const threadAt = (digit: Index): Index => sum(others, product(digit, strideOf(across)));
    const isWhole = size % width === 0;
    const moved = !isWhole && mayRepeat ? scalars.binary("min", counter, code.i32(size - width)) : counter;
    const first = isWhole
      ? product(scalars.opaque(counter, size / width - 1), width)
      : scalars.opaque(moved, size - width);
    const thread = inAllLanes(threadAt(sum(first, lane)));
    const anyFirst = isWhole || mayRepeat ? undefined : scalars.opaque(counter, size - 1);
    code.guarded(
      () => {
        const guard = { block: code.block, conditions: new Set<Node>() };
        integers.guard = guard;
        if (anyFirst) integers.assume(within(anyFirst, size - width + 1));
        play(thread);
        integers.guard = undefined;
        return [...guard.conditions];
      },
      () =>
        play(anyFirst ? { lanes: range(width).map((each) => threadAt(least(sum(anyFirst, each), size - 1))) } : thread),
    );
  }

  function nest([digit, ...inner]: number[], others: Index, counter: Node): void {
    if (digit === undefined) {
      if (across >= 0) playVector(others, counter);
      else play(inAllLanes(others));
    } else if (digit !== across)
      code.loop(code.i32(sizes[digit]), 1, (each) =>
        nest(inner, sum(others, product(scalars.opaque(each, sizes[digit] - 1), strideOf(digit))), counter),
      );
    else if (sizes[digit] === width) nest(inner, others, counter);
    else {
      const [end, step] = sizes[digit] % width === 0 ? [sizes[digit] / width, 1] : [sizes[digit], width];
      code.loop(code.i32(end), step, (each) => nest(inner, others, each));
    }
  }

  if (across < 0) integers.active = [0];
  nest(range(sizes.length).reverse(), sum(), code.i32(0));
  return code;
}
