/** Arithmetic on vectors of reals, with one invocation in each lane. A mask is a vector whose lanes are all ones or all zeros. */
import { range } from "../../math/number-theory.ts";
import type { FunctionBuilder, Node } from "../code/function.ts";
import { VECTOR_BYTES } from "../code/opcodes.ts";

export type RealOperation =
  | ("add" | "sub" | "mul" | "div" | "min" | "max" | "pmin" | "pmax" | "neg" | "abs" | "sqrt" | "floor" | "nearest")
  /** These give masks. */
  | ("eq" | "ne" | "lt" | "le" | "ge");

export class Vectors {
  readonly code: FunctionBuilder;
  readonly double: boolean;
  /** The reals in a vector, and the bytes of each. */
  readonly width: number;
  readonly realBytes: number;
  readonly #shape: "f32x4" | "f64x2";
  /** What each result of `negate` is the negative of. */
  readonly #negated = new Map<Node, Node>();

  constructor(code: FunctionBuilder, double: boolean) {
    this.code = code;
    this.double = double;
    this.realBytes = double ? 8 : 4;
    this.width = VECTOR_BYTES / this.realBytes;
    this.#shape = double ? "f64x2" : "f32x4";
  }

  /** Exactly as IEEE 754 has it. `min` and `max` give NaN if either operand is. */
  op(name: RealOperation, ...operands: Node[]): Node {
    return this.code.pure(`${this.#shape}.${name}`, operands);
  }

  #bytes(numbers: Float32Array | Float64Array | Int32Array): Node {
    return this.code.pure("v128.const", [], [...new Uint8Array(numbers.buffer)]);
  }

  constant(value: number): Node {
    return this.#bytes(new (this.double ? Float64Array : Float32Array)(this.width).fill(value));
  }

  /** The same i32 in each of four lanes. */
  word(value: number): Node {
    return this.#bytes(new Int32Array(4).fill(value));
  }

  /** A later sum or product takes the sign in at no cost. A zero may then come out with either sign. */
  negate(a: Node): Node {
    const positive = this.#negated.get(a);
    if (positive) return positive;
    const negative = this.op("neg", a);
    this.#negated.set(negative, a);
    return negative;
  }

  add(a: Node, b: Node): Node {
    const [minusA, minusB] = [this.#negated.get(a), this.#negated.get(b)];
    if (minusB) return this.sub(a, minusB);
    return minusA ? this.op("sub", b, minusA) : this.op("add", a, b);
  }

  sub(a: Node, b: Node): Node {
    const [minusA, minusB] = [this.#negated.get(a), this.#negated.get(b)];
    if (minusB) return this.add(a, minusB);
    return minusA ? this.negate(this.op("add", minusA, b)) : this.op("sub", a, b);
  }

  mul(a: Node, b: Node): Node {
    const [minusA, minusB] = [this.#negated.get(a), this.#negated.get(b)];
    const product = this.op("mul", minusA ?? a, minusB ?? b);
    return !minusA === !minusB ? product : this.negate(product);
  }

  scale(a: Node, factor: number): Node {
    if (factor === -1) return this.negate(a);
    const minusA = this.#negated.get(a);
    return this.op("mul", minusA ?? a, this.constant(minusA ? -factor : factor));
  }

  select(mask: Node, yes: Node, no: Node): Node {
    // On x86, `bitselect` takes three instructions.
    if (no === this.constant(0)) return this.code.op("v128.and", yes, mask);
    return this.code.op("v128.bitselect", yes, no, mask);
  }

  /** The lanes of `b` are numbered on from those of `a`. Their size follows from how many are asked for. */
  shuffle(a: Node, b: Node, lanes: readonly number[]): Node {
    const size = VECTOR_BYTES / lanes.length;
    const bytes = range(VECTOR_BYTES).map((byte) => lanes[Math.floor(byte / size)] * size + (byte % size));
    return this.code.pure("i8x16.shuffle", [a, b], bytes);
  }

  /** The lanes of two vectors in turn, from the first half of each or from the second. */
  interleaved(a: Node, b: Node, half: number): Node {
    const { width } = this;
    const lanes = range(width).map((lane) => (lane % 2) * width + (half * width) / 2 + (lane >> 1));
    return this.shuffle(a, b, lanes);
  }

  /** One column of a square matrix. The four of them share their first shuffles. */
  column(rows: Node[], column: number): Node {
    if (rows.length === 2) return this.interleaved(rows[0], rows[1], column);
    const [upper, lower] = [0, 2].map((row) => this.interleaved(rows[row], rows[row + 1], column >> 1));
    return this.shuffle(upper, lower, [column % 2, 2 + (column % 2)]);
  }

  /** From the first lanes of a vector of i32. */
  fromIntegers(integers: Node): Node {
    return this.code.op(this.double ? "f64x2.convert_low_i32x4_s" : "f32x4.convert_i32x4_s", integers);
  }

  /** Rounds toward zero and saturates. NaN gives 0. */
  toIntegers(reals: Node): Node {
    return this.code.op(this.double ? "i32x4.trunc_sat_f64x2_s_zero" : "i32x4.trunc_sat_f32x4_s", reals);
  }

  /** A function of JavaScript's `Math`, or `fmod` for its `%`, lane by lane. */
  math(name: string, ...operands: Node[]): Node {
    const { code, double } = this;
    const inLane = (lane: number): Node => {
      const reals = operands.map((operand) => code.pure(`${this.#shape}.extract_lane`, [operand], [lane]));
      const result = code.math(name, double ? reals : reals.map((real) => code.op("f64.promote_f32", real)));
      return double ? result : code.op("f32.demote_f64", result);
    };
    let vector = code.op(`${this.#shape}.splat`, inLane(0));
    for (let lane = 1; lane < this.width; lane++)
      vector = code.pure(`${this.#shape}.replace_lane`, [vector, inLane(lane)], [lane]);
    return vector;
  }
}
