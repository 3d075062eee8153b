/**
 * Plays the IR's statements for the invocations in one vector. Calls are inlined, and a complex value or an array
 * comes apart into its numbers. Where the lanes disagree on a branch or on a loop's count, they take it one at a time.
 */
import { index } from "../../ir/integer.ts";
import type { BinaryKind, Comparator, Expression, FunctionDefinition, Statement } from "../../ir/kernel.ts";
import { LIBRARY, type LibraryName } from "../../ir/library.ts";
import { partTypesOf, type Type } from "../../ir/types.ts";
import { range } from "../../math/number-theory.ts";
import type { FunctionBuilder, Node, Variable } from "../code/function.ts";
import type { Frame } from "../frame.ts";
import { FUNCTIONS } from "../library/index.ts";
import { decision, type Integer, type Integers, inAllLanes } from "./integers.ts";
import { isIntegerArray, type Memory } from "./memory.ts";
import type { RealOperation, Vectors } from "./vectors.ts";

/** A real or an f32 is a vector. A bool is a mask or an integer, as it came. */
type Simple = Node | Integer;
export type Value = Simple | Value[];

/** Where a declared variable is kept: a vector in one local, and an integer in one for each lane. */
type Slot = { locals: Variable[] } | Slot[];

const REAL_COMPARISONS: Record<Comparator, RealOperation> = { "<": "lt", ">=": "ge", "==": "eq", "!=": "ne" };

const isInteger = (value: Value): value is Integer => "lanes" in value;
const isVectorType = (type: Type): boolean => type === "real" || type === "f32";
const flatten = (value: Value): Simple[] => (Array.isArray(value) ? value.flatMap(flatten) : [value]);

function unsupported(what: string): never {
  throw new Error(`fftgen has a bug: a kernel for the CPU has a ${what}`);
}

export class Player {
  /** What the names stand for in the function that is being played. */
  names = new Map<string, Value>();
  readonly #slots = new Map<string, Slot>();
  /** Takes what an inlined function returns. */
  #returned?: (value: Value) => void;
  readonly #code: FunctionBuilder;
  readonly #vectors: Vectors;
  readonly #integers: Integers;
  readonly #memory: Memory;
  readonly #frame: Frame;

  constructor(vectors: Vectors, integers: Integers, memory: Memory, frame: Frame) {
    this.#code = vectors.code;
    this.#vectors = vectors;
    this.#integers = integers;
    this.#memory = memory;
    this.#frame = frame;
  }

  #mask(bool: Value): Node {
    if (!isInteger(bool)) return bool as Node;
    const words = this.#code.op("i32x4.neg", this.#integers.toVector(bool));
    return this.#vectors.double ? this.#vectors.shuffle(words, words, [0, 0, 1, 1]) : words;
  }

  #integer(value: Value): Integer {
    if (isInteger(value)) return value;
    const bits = this.#code.op("v128.and", value as Node, this.#vectors.word(1));
    return this.#integers.fromVector(bits, this.#vectors.double ? 2 : 1);
  }

  #constant(type: Type, value: number): Value {
    const parts = partTypesOf(type);
    if (parts) return parts.map((part) => this.#constant(part, value));
    // The simplifier may have negated a zero, which the IR does not tell from +0.
    return isVectorType(type) ? this.#vectors.constant(value + 0) : inAllLanes(index(value >>> 0));
  }

  #select(type: Type, when: Value, yes: Value, no: Value): Value {
    const decided = isInteger(when) ? decision(when) : undefined;
    if (decided !== undefined) return decided ? yes : no;
    const parts = partTypesOf(type);
    if (parts)
      return parts.map((part, place) => this.#select(part, when, (yes as Value[])[place], (no as Value[])[place]));
    if (isVectorType(type)) return this.#vectors.select(this.#mask(when), yes as Node, no as Node);
    return this.#integers.select(this.#integer(when), this.#integer(yes), this.#integer(no));
  }

  #binary(kind: BinaryKind, type: Type, a: Value, b: Value): Value {
    const vectors = this.#vectors;
    if (Array.isArray(a)) return a.map((part, place) => this.#binary(kind, "real", part, (b as Value[])[place]));
    if (isVectorType(type)) {
      const isArithmetic = kind === "add" || kind === "sub" || kind === "mul";
      return isArithmetic
        ? vectors[kind](a as Node, b as Node)
        : vectors.op(kind as RealOperation, a as Node, b as Node);
    }
    if (type === "bool" && kind === "and" && isInteger(a) && decision(a) !== undefined) return decision(a) ? b : a;
    if (type === "bool" && kind === "and" && isInteger(b) && decision(b) !== undefined) return decision(b) ? a : b;
    return this.#integers.binary(kind, this.#integer(a), this.#integer(b), type === "i32");
  }

  #unary(kind: "abs" | "not", type: Type, operand: Value): Value {
    const [code, integers] = [this.#code, this.#integers];
    if (!isInteger(operand))
      return kind === "abs" ? this.#vectors.op("abs", operand as Node) : code.op("v128.not", operand as Node);
    if (type === "bool") return integers.compare(operand, "==", inAllLanes(index(0)), false);
    return integers.opaque([operand], (x) =>
      kind === "not"
        ? code.op("i32.xor", x, code.i32(-1))
        : integers.scalars.binary("max", x, code.op("i32.sub", code.i32(0), x), true),
    );
  }

  #convert(type: Type, from: Type, operand: Value): Value {
    if (isVectorType(type) === isVectorType(from)) return operand;
    if (isVectorType(from)) return this.#integers.fromVector(this.#vectors.toIntegers(operand as Node));
    return this.#vectors.fromIntegers(this.#integers.toVector(this.#integer(operand)));
  }

  #library(name: LibraryName, operands: Value[]): Value {
    const integers = this.#integers;
    const vectors = flatten(operands).map((each) => (isInteger(each) ? integers.toVector(each) : each));
    const results = [FUNCTIONS[name](this.#vectors, ...vectors)].flat();
    const take = (type: Type): Value => {
      const parts = partTypesOf(type);
      if (parts) return parts.map(take);
      const vector = results.shift() as Node;
      return type === "u32" || type === "i32" ? integers.fromVector(vector) : vector;
    };
    return take(LIBRARY[name].result as Type);
  }

  #call({ parameters, result, body }: FunctionDefinition, operands: Value[]): Value {
    const [outerNames, outerReturned] = [this.names, this.#returned];
    this.names = new Map(parameters.map(({ name }, place) => [name, operands[place]]));
    // A function that does not end in a return has one at the end of each branch.
    const slot = result && body.at(-1)?.kind !== "return" ? this.#declare(result) : undefined;
    let returned: Value = [];
    this.#returned = (value) => {
      if (slot) this.#assign(slot, value);
      else returned = value;
    };
    this.play(body);
    [this.names, this.#returned] = [outerNames, outerReturned];
    return slot ? this.#read(slot) : returned;
  }

  #evaluate({ op, type, operands }: Expression): Value {
    if (op.kind === "variable") return this.names.get(op.name) ?? this.#read(this.#slots.get(op.name) as Slot);
    const values = operands.map((operand) => this.#evaluate(operand));
    const [a, b, c] = values;
    switch (op.kind) {
      case "constant":
        return this.#constant(type, op.value);
      case "uniform":
        return inAllLanes(this.#integers.scalars.opaque(this.#frame.uniform(op.name)));
      case "scale":
        return Array.isArray(a)
          ? a.map((part) => this.#vectors.scale(part as Node, op.factor))
          : this.#vectors.scale(a as Node, op.factor);
      case "compare":
        return isInteger(a)
          ? this.#integers.compare(a, op.comparator, b as Integer, operands[0].type === "i32")
          : this.#vectors.op(REAL_COMPARISONS[op.comparator], a as Node, b as Node);
      case "abs":
      case "not":
        return this.#unary(op.kind, type, a);
      case "convert":
        return this.#convert(type, operands[0].type, a);
      case "bitcast":
        return isInteger(a) && !isVectorType(type) ? a : unsupported("bitcast of a float");
      case "select":
        return this.#select(type, c, b, a);
      case "construct":
        return values;
      case "part":
        return (a as Value[])[op.place];
      case "load": {
        const parts = this.#memory.load(op.array, a as Integer);
        return parts.length > 1 ? parts : parts[0];
      }
      case "library":
        return this.#library(op.name, values);
      case "call":
        return this.#call(op.callee, values);
      case "loadTexel":
      case "hook":
        return unsupported(op.kind);
      default:
        return this.#binary(op.kind, type, a, b);
    }
  }

  #declare(type: Type): Slot {
    const parts = partTypesOf(type);
    if (parts) return parts.map((part) => this.#declare(part));
    const code = this.#code;
    return {
      locals: isVectorType(type) ? [code.declare("v128")] : range(this.#vectors.width).map(() => code.declare("i32")),
    };
  }

  #read(slot: Slot): Value {
    if (Array.isArray(slot)) return slot.map((part) => this.#read(part));
    const values = slot.locals.map((local) => this.#code.read(local));
    return values.length === 1 ? values[0] : { lanes: values.map((value) => this.#integers.scalars.opaque(value)) };
  }

  /** Lanes that are not active keep what they have. */
  #assign(slot: Slot, value: Value): void {
    const [code, { width }, { active, scalars }] = [this.#code, this.#vectors, this.#integers];
    if (Array.isArray(slot)) for (const [place, part] of slot.entries()) this.#assign(part, (value as Value[])[place]);
    else if (slot.locals.length > 1) {
      const values = this.#integers.each(this.#integer(value));
      for (const [place, lane] of active.entries())
        code.assign(slot.locals[lane], scalars.node(values[place] ?? values[0]));
    } else {
      const [local] = slot.locals;
      const lanes = range(width).map((lane) => (active.includes(lane) ? lane : width + lane));
      code.assign(
        local,
        active.length === width ? (value as Node) : this.#vectors.shuffle(value as Node, code.read(local), lanes),
      );
    }
  }

  #slotOf({ op, operands }: Expression): Slot {
    if (op.kind === "part") return (this.#slotOf(operands[0]) as Slot[])[op.place];
    return this.#slots.get((op as { name: string }).name) as Slot;
  }

  /** Writes the code once if the value is the same in all lanes, and otherwise for each lane alone. */
  #withScalar(value: Integer, write: (scalar: Node) => void): void {
    const integers = this.#integers;
    const { active } = integers;
    const values = integers.each(value);
    this.#memory.finishStores();
    for (const [place, each] of values.entries()) {
      if (values.length > 1) integers.active = [active[place]];
      write(integers.scalars.node(each));
    }
    integers.active = active;
  }

  #branch({ when, body, otherwise }: Extract<Statement, { kind: "branch" }>): void {
    const bool = this.#integer(this.#evaluate(when));
    const decided = decision(bool);
    if (decided !== undefined) {
      this.play(decided ? body : otherwise);
      return;
    }
    const writeOtherwise = otherwise.length > 0 ? () => this.playBlock(otherwise) : undefined;
    this.#withScalar(bool, (scalar) => this.#code.branch(scalar, () => this.playBlock(body), writeOtherwise));
  }

  #loop({ counter, count, body }: Extract<Statement, { kind: "loop" }>): void {
    this.#withScalar(this.#evaluate(count) as Integer, (end) =>
      this.#code.loop(end, (node) => {
        this.names.set(counter, inAllLanes(this.#integers.scalars.opaque(node, end.value && end.value - 1)));
        this.playBlock(body);
      }),
    );
  }

  #store(statement: Extract<Statement, { kind: "store" | "atomic" }>): void {
    const { array } = statement;
    const parts = flatten(this.#evaluate(statement.value));
    const address = this.#evaluate(statement.address) as Integer;
    if (!isIntegerArray(array)) {
      this.#memory.storeVectors(array, address, parts as Node[]);
      return;
    }
    const { scalars } = this.#integers;
    const combine =
      statement.kind === "atomic" ? (a: Node, b: Node) => scalars.binary(statement.combine, a, b) : undefined;
    const integers = parts.map((part) => this.#integer(part));
    this.#memory.storeIntegers(array, address, integers, combine);
  }

  /** A name that a statement gives to a difference is that of a tile, which is never negative where it is used. */
  #define(name: string, value: Value): void {
    const isDifference = isInteger(value) && value.lanes.length === 1 && value.lanes[0].min < -(2 ** 31);
    this.names.set(name, isDifference ? this.#integers.opaque([value], (node) => node) : value);
  }

  #declareVariable({ name, type, value }: Extract<Statement, { kind: "declare" }>): void {
    const slot = this.#declare(type);
    this.#slots.set(name, slot);
    this.#assign(slot, value ? this.#evaluate(value) : this.#constant(type, 0));
  }

  #invoke({ callee, operands }: Extract<Statement, { kind: "invoke" }>): void {
    const values = operands.map((operand) => this.#evaluate(operand));
    // The library's procedures only guard against a GPU's driver.
    if (typeof callee !== "string") this.#call(callee, values);
  }

  #playOne(statement: Statement): void {
    if (statement.kind === "define") this.#define(statement.name, this.#evaluate(statement.value));
    else if (statement.kind === "store" || statement.kind === "atomic") this.#store(statement);
    else if (statement.kind === "declare") this.#declareVariable(statement);
    else if (statement.kind === "assign") this.#assign(this.#slotOf(statement.target), this.#evaluate(statement.value));
    else if (statement.kind === "branch") this.#branch(statement);
    else if (statement.kind === "loop") this.#loop(statement);
    else if (statement.kind === "invoke") this.#invoke(statement);
    else if (statement.kind === "return" && statement.value) this.#returned?.(this.#evaluate(statement.value));
    else if (statement.kind === "return") this.#code.effect("return");
    else if (statement.kind !== "comment") unsupported(`${statement.kind} within a phase`);
  }

  play(statements: readonly Statement[]): void {
    for (const statement of statements) this.#playOne(statement);
  }

  /** Plays all that a block holds. */
  playBlock(statements: readonly Statement[]): void {
    this.play(statements);
    this.#memory.finishStores();
  }
}
