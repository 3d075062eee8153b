/** Expressions in f64, where arithmetic on `real` and `complex` is calls into the templates and a prelude. */
import { doubleConstant } from "../../../templates/constant.ts";
import type { ArrayDeclaration, Expression } from "../../ir/kernel.ts";
import { hasKernelPrecision, type Type } from "../../ir/types.ts";
import { ExpressionPrinter } from "./expressions.ts";
import { f32Literal } from "./literals.ts";

const nearestPowerOfTwo = (factor: number): number => Math.sign(factor) * 2 ** Math.round(Math.log2(Math.abs(factor)));

const isNearPowerOfTwo = (factor: number): boolean => Math.fround(factor) === nearestPowerOfTwo(factor);

export class DoublePrinter extends ExpressionPrinter {
  protected call(name: string, ...operands: string[]): string {
    return `${this.template(name)}(${operands.join(", ")})`;
  }

  /** Of the template that does this arithmetic to a double, or to each part of a complex one. */
  protected apply(name: string, type: Type, ...operands: string[]): string {
    return this.call(type === "complex" ? `fft_each_${name}` : `fft_${name}`, ...operands);
  }

  protected constant(value: number): string {
    return value === 0 ? "Real()" : doubleConstant(value, this.template("fft_constant"));
  }

  /** How three f32 make a `Real` is known only at run time, so a constant array holds those instead. */
  override constantList(array: ArrayDeclaration): [type: string, values: string[]] {
    if (array.element !== "real") return super.constantList(array);
    return ["vec3f", (array.values ?? []).map((value) => doubleConstant(value, "vec3f"))];
  }

  protected override operand(expression: Expression, least: number): string {
    return hasKernelPrecision(expression.type) ? this.text(expression) : super.operand(expression, least);
  }

  override text(expression: Expression): string {
    const { op, type, operands } = expression;
    if (!hasKernelPrecision(type)) return super.text(expression);
    switch (op.kind) {
      case "constant":
        if (type === "real") return this.constant(op.value);
        return op.value === 0 ? "Complex()" : `Complex(${this.constant(op.value)}, ${this.constant(op.value)})`;
      case "add":
      case "sub":
        return this.#fused(expression) ?? this.apply(op.kind, type, this.list(operands));
      case "mul":
        return this.apply(op.kind, type, this.list(operands));
      case "scale":
        return op.factor === -1 ? this.apply("neg", type, this.list(operands)) : this.#scaled(operands[0], op.factor);
      case "convert":
        return this.call("fft_of", `f32(${this.list(operands)})`);
      case "part":
        if (operands[0].type !== "complex") return super.text(expression);
        return this.call(op.place === 0 ? "complex_re" : "complex_im", this.list(operands));
      case "load":
        return op.array.space === "constant"
          ? this.call("fft_from_words", super.text(expression))
          : super.text(expression);
      default:
        return super.text(expression);
    }
  }

  /** A sum with a product by a constant that has no other use, as one operation. */
  #fused({ op, type, operands }: Expression): string | undefined {
    const place = operands.findLastIndex((term) => term.op.kind === "scale" && !isNearPowerOfTwo(term.op.factor));
    const [product, other] = [operands[place], operands[1 - place]];
    if (product?.op.kind !== "scale") return undefined;
    const negated = op.kind === "sub" ? 1 : undefined;
    const factor = this.constant(place === negated ? -product.op.factor : product.op.factor);
    const addend = 1 - place === negated ? this.apply("neg", type, this.text(other)) : this.text(other);
    return this.apply("mul_add", type, this.list(product.operands), factor, addend);
  }

  #scaled(of: Expression, factor: number): string {
    const value = this.text(of);
    const times = (constant: number): string => this.apply("mul", of.type, value, this.constant(constant));
    const nearest = nearestPowerOfTwo(factor);
    if (!isNearPowerOfTwo(factor)) return times(factor);
    // A driver simplifies away the error term of a product whose high word is a power of two, so that part goes alone.
    const exact = this.apply("mul_exact", of.type, value, f32Literal(nearest));
    return Math.abs(factor / nearest - 1) < 2 ** -51
      ? exact
      : this.apply("add", of.type, exact, times(factor - nearest));
  }
}
