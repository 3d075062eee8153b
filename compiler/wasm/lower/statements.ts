/**
 * Plays the IR's statements for the invocations in one vector, and inlines the functions that they call. Where the
 * lanes disagree on a branch or on a loop's count, they take it one at a time.
 */
import type { Expression, FunctionDefinition, Statement } from "../../ir/kernel.ts";
import type { Node } from "../code/function.ts";
import type { Frame } from "../frame.ts";
import { decision, type Integer, inAllLanes } from "./integers.ts";
import { load } from "./memory/loads.ts";
import { isIntegerArray, type Memory } from "./memory/memory.ts";
import { Stores } from "./memory/stores.ts";
import { flatten, isInteger, isVectorType, type Value, type Values } from "./values.ts";
import { assign, declare, read, type Slot } from "./variables.ts";

type Of<Kind> = Extract<Statement, { kind: Kind }>;

function unsupported(what: string): never {
  throw new Error(`fftgen has a bug: a kernel for the CPU has a ${what}`);
}

export class Player {
  /** What the names stand for in the function that is being played. */
  names = new Map<string, Value>();
  readonly #slots = new Map<string, Slot>();
  /** Takes what an inlined function returns. */
  #returned?: (value: Value) => void;
  readonly #values: Values;
  readonly #memory: Memory;
  readonly #stores: Stores;
  readonly #frame: Frame;

  constructor(values: Values, memory: Memory, frame: Frame) {
    this.#values = values;
    this.#memory = memory;
    this.#stores = new Stores(memory);
    this.#frame = frame;
  }

  #call({ parameters, result, body }: FunctionDefinition, operands: Value[]): Value {
    const [outerNames, outerReturned] = [this.names, this.#returned];
    this.names = new Map(parameters.map(({ name }, place) => [name, operands[place]]));
    // A function that does not end in a return has one at the end of each branch.
    const slot = result && body.at(-1)?.kind !== "return" ? declare(this.#values, result) : undefined;
    let returned: Value = [];
    this.#returned = (value) => {
      if (slot) assign(this.#values, slot, value);
      else returned = value;
    };
    this.#play(body);
    [this.names, this.#returned] = [outerNames, outerReturned];
    return slot ? read(this.#values, slot) : returned;
  }

  #evaluate({ op, type, operands }: Expression): Value {
    const values = this.#values;
    if (op.kind === "variable") return this.names.get(op.name) ?? read(values, this.#slots.get(op.name) as Slot);
    const given = operands.map((operand) => this.#evaluate(operand));
    const [a, b, c] = given;
    switch (op.kind) {
      case "constant":
        return values.constant(type, op.value);
      case "uniform":
        return inAllLanes(values.integers.scalars.opaque(this.#frame.uniform(op.name)));
      case "scale":
        return values.scale(a, op.factor);
      case "compare":
        return values.compare(operands[0].type, a, op.comparator, b);
      case "abs":
      case "not":
        return values.unary(op.kind, type, a);
      case "convert":
        return values.convert(type, operands[0].type, a);
      case "bitcast":
        return isInteger(a) && !isVectorType(type) ? a : unsupported("bitcast of a float");
      case "select":
        return values.select(type, c, b, a);
      case "construct":
        return given;
      case "part":
        return (a as Value[])[op.place];
      case "load": {
        if (this.#memory.written.has(op.array)) this.#stores.finish();
        const parts = load(this.#memory, op.array, a as Integer);
        return parts.length > 1 ? parts : parts[0];
      }
      case "library":
        return values.library(op.name, given);
      case "call":
        return this.#call(op.callee, given);
      case "loadTexel":
      case "hook":
        return unsupported(op.kind);
      default:
        return values.binary(op.kind, type, a, b);
    }
  }

  /** Writes the code once if the value is the same in all lanes, and otherwise for each lane alone. */
  #withScalar(value: Integer, write: (scalar: Node) => void): void {
    const { integers } = this.#values;
    const { active } = integers;
    const each = integers.each(value);
    this.#stores.finish();
    for (const [place, scalar] of each.entries()) {
      if (each.length > 1) integers.active = [active[place]];
      write(integers.scalars.node(scalar));
    }
    integers.active = active;
  }

  #branch({ when, body, otherwise }: Of<"branch">): void {
    const bool = this.#values.asInteger(this.#evaluate(when));
    const decided = decision(bool) ?? this.#values.integers.assumeTaken(bool);
    if (decided !== undefined) {
      this.#play(decided ? body : otherwise);
      return;
    }
    const writeOtherwise = otherwise.length > 0 ? () => this.playBlock(otherwise) : undefined;
    this.#withScalar(bool, (scalar) => this.#frame.code.branch(scalar, () => this.playBlock(body), writeOtherwise));
  }

  #loop({ counter, count, body }: Of<"loop">): void {
    const { scalars } = this.#values.integers;
    this.#withScalar(this.#evaluate(count) as Integer, (end) =>
      this.#frame.code.loop(end, (turn) => {
        this.names.set(counter, inAllLanes(scalars.opaque(turn, end.value && end.value - 1)));
        this.playBlock(body);
      }),
    );
  }

  #store(statement: Of<"store">): void {
    const { array } = statement;
    const parts = flatten(this.#evaluate(statement.value));
    const address = this.#evaluate(statement.address) as Integer;
    if (isIntegerArray(array)) {
      const integers = parts.map((part) => this.#values.asInteger(part));
      this.#stores.integers(array, address, integers);
    } else this.#stores.vectors(array, address, parts as Node[]);
  }

  /** Only a tile's number is defined as the difference of two unknowns, and it is never negative where it is used. */
  #define({ name, value: expression }: Of<"define">): void {
    const value = this.#evaluate(expression);
    const isDifference = isInteger(value) && value.lanes.length === 1 && value.lanes[0].min < -(2 ** 31);
    this.names.set(name, isDifference ? this.#values.integers.opaque([value], (node) => node) : value);
  }

  #declare({ name, type, value }: Of<"declare">): void {
    const slot = declare(this.#values, type);
    this.#slots.set(name, slot);
    assign(this.#values, slot, value ? this.#evaluate(value) : this.#values.constant(type, 0));
  }

  #slotOf({ op, operands }: Expression): Slot {
    if (op.kind === "part") return (this.#slotOf(operands[0]) as Slot[])[op.place];
    return this.#slots.get((op as { name: string }).name) as Slot;
  }

  #invoke({ callee, operands }: Of<"invoke">): void {
    const given = operands.map((operand) => this.#evaluate(operand));
    // The library's procedures only guard against a GPU's driver.
    if (typeof callee !== "string") this.#call(callee, given);
  }

  #play(statements: readonly Statement[]): void {
    for (const each of statements)
      if (each.kind === "define") this.#define(each);
      else if (each.kind === "store") this.#store(each);
      else if (each.kind === "declare") this.#declare(each);
      else if (each.kind === "assign") assign(this.#values, this.#slotOf(each.target), this.#evaluate(each.value));
      else if (each.kind === "branch") this.#branch(each);
      else if (each.kind === "loop") this.#loop(each);
      else if (each.kind === "invoke") this.#invoke(each);
      else if (each.kind === "return" && each.value) this.#returned?.(this.#evaluate(each.value));
      else if (each.kind !== "comment") unsupported(`${each.kind} within a phase`);
  }

  /** Plays all that a block holds. */
  playBlock(statements: readonly Statement[]): void {
    this.#play(statements);
    this.#stores.finish();
  }
}
