/** The IR's values for the invocations in one vector, and the operators on them that touch no memory. */
import { index } from "../../ir/integer.ts";
import type { BinaryKind, Comparator } from "../../ir/kernel.ts";
import { type CpuLibraryName, LIBRARY, type LibraryName } from "../../ir/library.ts";
import { partTypesOf, type Type } from "../../ir/types.ts";
import type { Node } from "../code/function.ts";
import { FUNCTIONS } from "../library/index.ts";
import { decision, type Integer, type Integers, inAllLanes } from "./integers.ts";
import type { RealOperation, Vectors } from "./vectors.ts";

/** A real or an f32 is a vector. A bool is a mask or an integer, as it came. */
type Simple = Node | Integer;

/** A complex value or an array is the list of its parts. */
export type Value = Simple | Value[];

const REAL_COMPARISONS: Record<Comparator, RealOperation> = { "<": "lt", ">=": "ge", "==": "eq", "!=": "ne" };

export const isInteger = (value: Value): value is Integer => "lanes" in value;
export const isVectorType = (type: Type): boolean => type === "real" || type === "f32";
export const flatten = (value: Value): Simple[] => (Array.isArray(value) ? value.flatMap(flatten) : [value]);

const decisionOf = (bool: Value): boolean | undefined => (isInteger(bool) ? decision(bool) : undefined);

export class Values {
  readonly vectors: Vectors;
  readonly integers: Integers;

  constructor(vectors: Vectors, integers: Integers) {
    this.vectors = vectors;
    this.integers = integers;
  }

  #asMask(bool: Value): Node {
    if (!isInteger(bool)) return bool as Node;
    const { vectors, integers } = this;
    const words = vectors.code.op("i32x4.neg", integers.toVector(bool));
    return vectors.double ? vectors.shuffle(words, words, [0, 0, 1, 1]) : words;
  }

  /** Of an integer or a mask. */
  asInteger(value: Value): Integer {
    if (isInteger(value)) return value;
    const { vectors, integers } = this;
    const bits = vectors.code.op("v128.and", value as Node, vectors.word(1));
    return integers.fromVector(vectors.double ? vectors.shuffle(bits, bits, [0, 2, 0, 2]) : bits);
  }

  constant(type: Type, value: number): Value {
    const parts = partTypesOf(type);
    if (parts) return parts.map((part) => this.constant(part, value));
    // The simplifier may have negated a zero, which the IR does not tell from +0.
    return isVectorType(type) ? this.vectors.constant(value + 0) : inAllLanes(index(value >>> 0));
  }

  select(type: Type, when: Value, yes: Value, no: Value): Value {
    const decided = decisionOf(when);
    if (decided !== undefined) return decided ? yes : no;
    const parts = partTypesOf(type);
    if (parts)
      return parts.map((part, place) => this.select(part, when, (yes as Value[])[place], (no as Value[])[place]));
    if (isVectorType(type)) return this.vectors.select(this.#asMask(when), yes as Node, no as Node);
    return this.integers.select(this.asInteger(when), this.asInteger(yes), this.asInteger(no));
  }

  scale(value: Value, factor: number): Value {
    if (Array.isArray(value)) return value.map((part) => this.scale(part, factor));
    return this.vectors.scale(value as Node, factor);
  }

  binary(kind: BinaryKind, type: Type, a: Value, b: Value): Value {
    if (Array.isArray(a)) return a.map((part, place) => this.binary(kind, "real", part, (b as Value[])[place]));
    if (isVectorType(type)) {
      const [x, y] = [a as Node, b as Node];
      const takesSigns = kind === "add" || kind === "sub" || kind === "mul";
      return takesSigns ? this.vectors[kind](x, y) : this.vectors.op(kind as RealOperation, x, y);
    }
    if (type === "bool" && kind === "and") {
      if (decisionOf(a) === true || decisionOf(b) === false) return b;
      if (decisionOf(b) === true || decisionOf(a) === false) return a;
    }
    return this.integers.binary(kind, this.asInteger(a), this.asInteger(b), type === "i32");
  }

  /** `type` is that of the operands. */
  compare(type: Type, a: Value, comparator: Comparator, b: Value): Value {
    if (isVectorType(type)) return this.vectors.op(REAL_COMPARISONS[comparator], a as Node, b as Node);
    return this.integers.compare(a as Integer, comparator, b as Integer, type === "i32");
  }

  unary(kind: "abs" | "not", type: Type, operand: Value): Value {
    const { vectors, integers } = this;
    const { code } = vectors;
    if (!isInteger(operand))
      return kind === "abs" ? vectors.op("abs", operand as Node) : code.op("v128.not", operand as Node);
    if (type === "bool") return integers.compare(operand, "==", inAllLanes(index(0)), false);
    if (kind === "not") return integers.opaque([operand], (x) => code.op("i32.xor", x, code.i32(-1)));
    // As u32, so that an index which is mirrored only at an array's end keeps its form.
    const isPositive = integers.compare(operand, "<", inAllLanes(index(2 ** 31)), false);
    return integers.select(isPositive, operand, integers.binary("sub", inAllLanes(index(0)), operand, false));
  }

  convert(type: Type, from: Type, operand: Value): Value {
    const { vectors, integers } = this;
    if (isVectorType(type) === isVectorType(from)) return operand;
    if (isVectorType(from)) return integers.fromVector(vectors.toIntegers(operand as Node));
    return vectors.fromIntegers(integers.toVector(this.asInteger(operand)));
  }

  library(name: LibraryName, operands: Value[]): Value {
    const { vectors, integers } = this;
    const numbers = flatten(operands).map((each) => (isInteger(each) ? integers.toVector(each) : each));
    const results = [FUNCTIONS[name as CpuLibraryName](vectors, ...numbers)].flat();
    const take = (type: Type): Value => {
      const parts = partTypesOf(type);
      if (parts) return parts.map(take);
      const result = results.shift() as Node;
      return type === "u32" || type === "i32" ? integers.fromVector(result) : result;
    };
    return take(LIBRARY[name].result as Type);
  }
}
