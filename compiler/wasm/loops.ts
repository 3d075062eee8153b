/** One phase as loops: one for each digit of the invocation's number, of which one runs across the lanes. */
import { within } from "../ir/condition.ts";
import { type Index, index, least, product, sum } from "../ir/integer.ts";
import { type ArrayDeclaration, type Statement, THREAD } from "../ir/kernel.ts";
import { type Visitor, walk } from "../ir/walk.ts";
import { range } from "../math/number-theory.ts";
import { addAnchors } from "./code/anchors.ts";
import type { FunctionBuilder, Node } from "./code/function.ts";
import { type Digit, digitsOf } from "./digits.ts";
import type { Frame } from "./frame.ts";
import { Conditions } from "./lower/conditions.ts";
import { type Integer, Integers, inAllLanes } from "./lower/integers.ts";
import { Memory } from "./lower/memory/memory.ts";
import { Player } from "./lower/statements.ts";
import { Values } from "./lower/values.ts";
import { Vectors } from "./lower/vectors.ts";
import type { Phase } from "./phases.ts";

interface MemoryUse {
  written: Set<ArrayDeclaration>;
  /** Whether an invocation may run again later. */
  mayRepeat: boolean;
}

function memoryUseOf(body: readonly Statement[]): MemoryUse {
  const [read, written] = [new Set<ArrayDeclaration>(), new Set<ArrayDeclaration>()];
  const visitor: Visitor = {
    expression: ({ op }) => op.kind === "load" && read.add(op.array),
    statement: (each) => {
      if (each.kind === "store") written.add(each.array);
    },
    callee: (callee) => walk(callee.body, visitor),
  };
  walk(body, visitor);
  return { written, mayRepeat: ![...written].some((array) => read.has(array)) };
}

/** A loop is cut into at most so many pieces, as each has its own copy of the code. */
const MOST_PIECES = 4;
/** A loop that has a guard and a general form takes about so many times as long as one that needs neither. */
const GENERAL_COST = 1.5;

/** A phase of more statements is written once: its time goes to arithmetic, and engines limit a function's size. */
const MOST_COPIED_STATEMENTS = 1000;

/** Writes the code for the invocations whose number, less the digit across the lanes, is this. */
type Inside = (thread: Index) => void;

class PhaseWriter {
  readonly #code: FunctionBuilder;
  readonly #width: number;
  readonly #integers: Integers;
  readonly #player: Player;
  readonly #body: readonly Statement[];
  readonly #use: MemoryUse;
  readonly #mayCopy: boolean;

  constructor({ body }: Phase, frame: Frame) {
    const vectors = new Vectors(frame.code, frame.kernel.double);
    this.#code = frame.code;
    this.#width = vectors.width;
    this.#body = body;
    this.#use = memoryUseOf(body);
    this.#mayCopy = body.length <= MOST_COPIED_STATEMENTS;
    const integers = new Integers(frame.code, vectors.width);
    this.#integers = integers;
    const memory = new Memory(vectors, integers, frame, this.#use.written);
    this.#player = new Player(new Values(vectors, integers), memory, frame);
    for (const { name, value, max } of frame.variables)
      this.#player.names.set(name, inAllLanes(integers.scalars.opaque(value, max)));
  }

  #play(thread: Integer): void {
    this.#player.names.set(THREAD, thread);
    this.#player.playBlock(this.#body);
  }

  #playAlone(thread: Index): void {
    const { active } = this.#integers;
    this.#integers.active = [0];
    this.#play(inAllLanes(thread));
    this.#integers.active = active;
  }

  /** The general form is written only if the fast one assumes something. */
  #playVector(fast: () => Index, general?: () => Integer): void {
    const integers = this.#integers;
    const playFast = (): Node[] => {
      const guard = { block: this.#code.block, conditions: new Conditions() };
      integers.guard = guard;
      this.#play(inAllLanes(fast()));
      integers.guard = undefined;
      return guard.conditions.nodes;
    };
    const playGeneral = (): void => this.#play(general?.() ?? inAllLanes(fast()));
    if (this.#mayCopy) this.#code.guarded(playFast, playGeneral);
    else playGeneral();
  }

  /** The counter goes from zero to below `count`. */
  #loop(count: number, body: (counter: Index) => void): void {
    const { scalars } = this.#integers;
    if (count === 1) body(index(0));
    else this.#code.loop(this.#code.i32(count), (counter) => body(scalars.opaque(counter, count - 1)));
  }

  #loopOver([digit, ...slower]: readonly Digit[], thread: Index, inside: Inside): void {
    if (!digit) inside(thread);
    else
      this.#loopOver(slower, thread, (outer) =>
        this.#loop(digit.size, (counter) => inside(sum(outer, product(counter, digit.stride)))),
      );
  }

  /**
   * The values of a digit from `start` to below `end`, a vector at a time. If the last vector is short, it begins
   * earlier where that is harmless, and otherwise repeats its last lane.
   */
  #loopAcross({ stride }: Digit, start: number, end: number, faster: readonly Digit[], outer: Index): void {
    const [width, integers] = [this.#width, this.#integers];
    const { scalars, lane } = integers;
    const size = end - start;
    this.#loop(Math.ceil(size / width), (counter) => {
      const first = product(counter, width);
      const moved = this.#use.mayRepeat ? least(first, size - width) : first;
      this.#loopOver(faster, outer, (others) => {
        const threadAt = (value: Index): Index => sum(others, product(sum(value, start), stride));
        if (moved.max <= size - width) this.#playVector(() => threadAt(sum(moved, lane)));
        else {
          const clamped = (): Integer => ({
            lanes: range(width).map((each) => threadAt(least(sum(first, each), size - 1))),
          });
          this.#playVector(() => {
            integers.assume(within(first, size - width + 1));
            return threadAt(sum(scalars.opaque(scalars.node(first), size - width), lane));
          }, clamped);
        }
      });
    });
  }

  /** Between two breaks of the digit, the ranges of the indices decide what would otherwise need a guard. */
  #writeAcross(digit: Digit, faster: readonly Digit[], outer: Index): void {
    const { size, stride, breaks } = digit;
    const width = this.#width;
    // Short pieces that follow each other, as at the border of a small kernel, are one.
    const cuts = [0, ...breaks, size];
    const isLong = (place: number): boolean => cuts[place + 1] - cuts[place] >= width;
    const starts = range(breaks.length + 1).filter((place) => place === 0 || isLong(place) || isLong(place - 1));
    const pieces = starts.map((place, at) => ({ start: cuts[place], end: cuts[starts[at + 1]] ?? size }));
    const turnsFor = (count: number): number => (count < width ? count : Math.ceil(count / width));
    const turns = pieces.reduce((total, { start, end }) => total + turnsFor(end - start), 0);
    const isWorthwhile = this.#mayCopy && pieces.length <= MOST_PIECES && turns <= GENERAL_COST * turnsFor(size);
    for (const { start, end } of isWorthwhile ? pieces : [{ start: 0, end: size }])
      if (end - start >= width) this.#loopAcross(digit, start, end, faster, outer);
      else {
        const digits = [...faster, { ...digit, size: end - start }];
        this.#loopOver(digits, sum(outer, start * stride), (thread) => this.#playAlone(thread));
      }
  }

  write(digits: readonly Digit[]): void {
    const width = this.#width;
    const across = digits.findIndex(({ size }) => size >= width);
    if (across < 0) this.#loopOver(digits, index(0), (thread) => this.#playAlone(thread));
    else
      this.#loopOver(digits.slice(across + 1), index(0), (outer) =>
        this.#writeAcross(digits[across], digits.slice(0, across), outer),
      );
  }
}

export function writePhase(phase: Phase, frame: Frame): void {
  new PhaseWriter(phase, frame).write(digitsOf(phase));
  addAnchors(frame.code, frame.work);
}
