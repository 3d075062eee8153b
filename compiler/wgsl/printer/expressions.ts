/**
 * Types and expressions as WGSL. This is where precision is lowered: arithmetic on `real` and `complex` becomes
 * operators in f32, and calls of the templates in f64.
 */
import { doubleConstant } from "../../../templates/constant.ts";
import type { ArrayDeclaration, BinaryKind, Expression, Operator } from "../../ir/kernel.ts";
import { hasKernelPrecision, type SimpleType, type Type } from "../../ir/types.ts";
import { f32Literal } from "./literals.ts";

/** The variable that holds the uniforms. */
export const UNIFORMS = "fft_sizes";

/** How tightly an expression binds. WGSL does not rank its bit operators, so those take only primary operands. */
const [BITWISE, SUM, PRODUCT, PRIMARY] = [0, 1, 2, 3];

const INFIX: Partial<Record<Operator["kind"], [symbol: string, precedence: number]>> = {
  add: ["+", SUM],
  sub: ["-", SUM],
  mul: ["*", PRODUCT],
  div: ["/", PRODUCT],
  remainder: ["%", PRODUCT],
  and: ["&", BITWISE],
  or: ["|", BITWISE],
  xor: ["^", BITWISE],
  shiftLeft: ["<<", BITWISE],
  shiftRight: [">>", BITWISE],
};

export class ExpressionPrinter {
  /** The functions of the templates that have been written so far. */
  readonly templateNames = new Set<string>();
  readonly double: boolean;

  constructor(double: boolean) {
    this.double = double;
  }

  /** Notes that the templates must declare this name. */
  template(name: string): string {
    this.templateNames.add(name);
    return name;
  }

  type(type: Type): string {
    if (typeof type !== "string") return `array<${this.type(type.element)}, ${type.length}>`;
    if (hasKernelPrecision(type)) return type === "real" ? "Real" : "Complex";
    return type === "color" ? "vec4f" : type;
  }

  list(expressions: readonly Expression[]): string {
    let text = "";
    for (const each of expressions) text += text === "" ? this.text(each) : `, ${this.text(each)}`;
    return text;
  }

  element({ name }: ArrayDeclaration, address: Expression): string {
    return `${name}[${this.text(address)}]`;
  }

  /** The arguments that say where a texel is. */
  texel([x, y, layer]: readonly Expression[]): string {
    return `vec2u(${this.list([x, y])}), ${this.text(layer)}`;
  }

  text(expression: Expression): string {
    const { op, type, operands } = expression;
    switch (op.kind) {
      case "constant":
        return this.#constant(type as SimpleType, op.value);
      case "variable":
        return op.name;
      case "uniform":
        return `${UNIFORMS}.${op.name}`;
      case "scale":
        return this.double ? this.#scaledDouble(operands[0], op.factor) : this.#scaled(operands[0], op.factor);
      case "compare":
        // Without its own parentheses, `a < b` could begin a template list.
        return `(${this.#operand(operands[0], SUM)} ${op.comparator} ${this.#operand(operands[1], SUM)})`;
      case "not":
        return `${type === "bool" ? "!" : "~"}${this.#operand(operands[0], PRIMARY)}`;
      case "abs":
      case "min":
      case "max":
      case "select":
        return `${op.kind}(${this.list(operands)})`;
      case "convert":
        if (type === "real" && this.double) return `${this.template("fft_of")}(f32(${this.list(operands)}))`;
        return `${this.type(type)}(${this.list(operands)})`;
      case "bitcast":
        return `bitcast<${this.type(type)}>(${this.list(operands)})`;
      case "construct":
        return `${this.type(type)}(${this.list(operands)})`;
      case "part":
        return this.#part(operands[0], op.place);
      case "load":
        return this.#load(op.array, operands[0]);
      case "loadTexel":
        return `textureLoad(${op.texture.name}, ${this.texel(operands)}, 0)`;
      case "library":
        return `${this.template(op.name)}(${this.list(operands)})`;
      case "call":
        return `${op.callee.name}(${this.list(operands)})`;
      case "hook":
        return `user_${op.name}(${this.list(operands)})`;
      default:
        return this.#binary(op.kind, expression);
    }
  }

  #isEmulated(type: Type): boolean {
    return this.double && hasKernelPrecision(type);
  }

  /** The template that does this arithmetic to a double, or to each part of a complex one. */
  #doubleOperation(name: string, type: Type): string {
    return this.template(type === "complex" ? `fft_each_${name}` : `fft_${name}`);
  }

  /** In parentheses if it binds less tightly than `least`. */
  #operand(expression: Expression, least: number): string {
    const { op, type } = expression;
    const written = op.kind === "scale" ? PRODUCT : (INFIX[op.kind]?.[1] ?? PRIMARY);
    const precedence = this.#isEmulated(type) ? PRIMARY : written;
    return precedence < least ? `(${this.text(expression)})` : this.text(expression);
  }

  #binary(kind: BinaryKind, { type, operands }: Expression): string {
    if (this.#isEmulated(type)) return `${this.#doubleOperation(kind, type)}(${this.list(operands)})`;
    const [symbol, precedence] = INFIX[kind] as [string, number];
    const [left, right] = operands;
    if (precedence !== BITWISE)
      return `${this.#operand(left, precedence)} ${symbol} ${this.#operand(right, precedence + 1)}`;
    const chained = kind === "and" && left.op.kind === "and";
    return `${this.#operand(left, chained ? BITWISE : PRIMARY)} ${symbol} ${this.#operand(right, PRIMARY)}`;
  }

  #constant(type: SimpleType, value: number): string {
    if (type === "u32") return `${value}u`;
    if (type === "i32") return `${value}i`;
    if (type === "bool") return `${value !== 0}`;
    if (type === "f32" || (type === "real" && !this.double)) return f32Literal(value);
    if (value === 0) return `${this.type(type)}()`;
    if (type === "real") return doubleConstant(value, this.template("fft_constant"));
    const part = this.#constant("real", value);
    return type === "complex" ? `${this.type(type)}(${part}, ${part})` : `${this.type(type)}(${part})`;
  }

  #scaled(of: Expression, factor: number): string {
    const value = this.#operand(of, PRIMARY);
    return factor === -1 ? `-${value}` : `${f32Literal(factor)} * ${value}`;
  }

  #scaledDouble(of: Expression, factor: number): string {
    const value = this.text(of);
    const apply = (name: string, ...operands: string[]): string =>
      `${this.#doubleOperation(name, of.type)}(${operands.join(", ")})`;
    if (factor === -1) return apply("neg", value);
    const nearest = Math.sign(factor) * 2 ** Math.round(Math.log2(Math.abs(factor)));
    if (Math.fround(factor) !== nearest) return apply("mul", value, this.#constant("real", factor));
    // A driver simplifies away the error term of a product whose high word is a power of two, so that part goes alone.
    const exact = apply("mul_exact", value, f32Literal(nearest));
    const isPowerOfTwo = Math.abs(factor / nearest - 1) < 2 ** -51;
    return isPowerOfTwo ? exact : apply("add", exact, apply("mul", value, this.#constant("real", factor - nearest)));
  }

  #part(whole: Expression, place: number): string {
    if (whole.type === "complex" && this.double)
      return `${this.template(place === 0 ? "complex_re" : "complex_im")}(${this.text(whole)})`;
    return this.#operand(whole, PRIMARY) + (typeof whole.type === "string" ? `.${"xyzw"[place]}` : `[${place}]`);
  }

  #load(array: ArrayDeclaration, address: Expression): string {
    const element = this.element(array, address);
    if (array.atomic) return `atomicLoad(&${element})`;
    const isWords = array.space === "constant" && this.#isEmulated(array.element);
    return isWords ? `${this.template("fft_from_words")}(${element})` : element;
  }
}
