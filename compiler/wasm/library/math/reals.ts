/** What the functions of this folder are written in: IEEE arithmetic on vectors, and the bits of their reals. */
import type { Node } from "../../code/function.ts";
import type { RealOperation, Vectors } from "../../lower/vectors.ts";

/** A number stands for a vector with it in each lane. */
type Operand = Node | number;

export class Reals {
  readonly vectors: Vectors;
  readonly double: boolean;
  /** The bits of the fraction, and the exponent's bias. */
  readonly fractionBits: number;
  readonly bias: number;

  constructor(vectors: Vectors) {
    this.vectors = vectors;
    this.double = vectors.double;
    [this.fractionBits, this.bias] = vectors.double ? [52, 1023] : [23, 127];
  }

  #node = (x: Operand): Node => (typeof x === "number" ? this.vectors.constant(x) : x);

  #real =
    (name: RealOperation) =>
    (...operands: Operand[]): Node =>
      this.vectors.op(name, ...operands.map(this.#node));

  #bitwise =
    (name: "and" | "andnot" | "or" | "xor") =>
    (a: Operand, b: Operand): Node =>
      this.vectors.code.op(`v128.${name}`, this.#node(a), this.#node(b));

  readonly add = this.#real("add");
  readonly sub = this.#real("sub");
  readonly mul = this.#real("mul");
  readonly div = this.#real("div");
  readonly abs = this.#real("abs");
  readonly sqrt = this.#real("sqrt");
  readonly floor = this.#real("floor");
  readonly nearest = this.#real("nearest");
  /** These two give their first operand if either is NaN. */
  readonly atLeast = this.#real("pmax");
  readonly atMost = this.#real("pmin");
  readonly less = this.#real("lt");
  readonly equal = this.#real("eq");
  readonly differs = this.#real("ne");
  readonly and = this.#bitwise("and");
  readonly andNot = this.#bitwise("andnot");
  readonly or = this.#bitwise("or");
  readonly xor = this.#bitwise("xor");

  select(mask: Node, yes: Operand, no: Operand): Node {
    return this.vectors.select(mask, this.#node(yes), this.#node(no));
  }

  /** Of the bits as integers. */
  integers(name: "add" | "sub", a: Operand, b: Operand): Node {
    return this.vectors.code.op(`${this.double ? "i64x2" : "i32x4"}.${name}`, this.#node(a), this.#node(b));
  }

  shifted(x: Node, left: number): Node {
    const { code } = this.vectors;
    return code.op(`${this.double ? "i64x2" : "i32x4"}.${left > 0 ? "shl" : "shr_u"}`, x, code.i32(Math.abs(left)));
  }

  /** Only the sign bit. */
  signOf(x: Node): Node {
    return this.and(x, -0);
  }

  isFinite(x: Node): Node {
    return this.less(this.abs(x), Number.POSITIVE_INFINITY);
  }

  /** 2^k, for a whole k within the normal exponents. The sum leaves the biased exponent in the last bits. */
  powerOfTwo(k: Node): Node {
    return this.shifted(this.add(k, 2 ** this.fractionBits + this.bias), this.fractionBits);
  }

  /** Of a positive normal number: the k for which 2^k <= x < 2^(k + 1). */
  exponentOf(x: Node): Node {
    const whole = 2 ** this.fractionBits;
    return this.sub(this.or(this.shifted(x, -this.fractionBits), whole), whole + this.bias);
  }

  /** By Horner's rule. `terms` has how many an f32 and a double need. */
  series(x: Node, terms: [single: number, double: number], coefficient: (power: number) => number): Node {
    let power = terms[Number(this.double)] - 1;
    let sum = this.#node(coefficient(power));
    while (power-- > 0) sum = this.add(this.mul(sum, x), coefficient(power));
    return sum;
  }

  /** `usual`, but in the lanes of the mask what `rare` gives, which is computed only if there are any. */
  except(usual: Node[], mask: Node, rare: () => Node[]): Node[] {
    const { code } = this.vectors;
    const results = usual.map(() => code.declare("v128"));
    for (const [place, result] of results.entries()) code.assign(result, usual[place]);
    code.branch(code.op("v128.any_true", mask), () => {
      for (const [place, value] of rare().entries())
        code.assign(results[place], this.select(mask, value, usual[place]));
    });
    return results.map((result) => code.read(result));
  }
}

export const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);
