/** Types and expressions as WGSL, in f32: arithmetic on `real` and `complex` is operators. Subclasses lower f64. */
import type { ArrayDeclaration, BinaryKind, Expression, FunctionDefinition, Operator } from "../../ir/kernel.ts";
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

  elementType({ atomic, element }: ArrayDeclaration): string {
    return atomic ? `atomic<${element}>` : this.type(element);
  }

  constantList({ element, values = [] }: ArrayDeclaration): [type: string, values: string[]] {
    return element === "real" || element === "f32" ? ["f32", values.map(f32Literal)] : [element, values.map(String)];
  }

  /** A value as an element of the array. */
  stored(_array: ArrayDeclaration, value: Expression): string {
    return this.text(value);
  }

  /** The lines with which a generated function starts. It is asked before any of its expressions are printed. */
  prologue(_definition: FunctionDefinition): string[] {
    return [];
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
        return this.#scaled(operands[0], op.factor);
      case "compare":
        // Without its own parentheses, `a < b` could begin a template list.
        return `(${this.operand(operands[0], SUM)} ${op.comparator} ${this.operand(operands[1], SUM)})`;
      case "not":
        return `${type === "bool" ? "!" : "~"}${this.operand(operands[0], PRIMARY)}`;
      case "abs":
      case "min":
      case "max":
      case "select":
        return `${op.kind}(${this.list(operands)})`;
      case "convert":
      case "construct":
        return `${this.type(type)}(${this.list(operands)})`;
      case "bitcast":
        return `bitcast<${this.type(type)}>(${this.list(operands)})`;
      case "part":
        return this.#part(operands[0], op.place);
      case "load": {
        const element = this.element(op.array, operands[0]);
        return op.array.atomic ? `atomicLoad(&${element})` : element;
      }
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

  /** In parentheses if it binds less tightly than `least`. */
  protected operand(expression: Expression, least: number): string {
    const { kind } = expression.op;
    const precedence = kind === "scale" ? PRODUCT : (INFIX[kind]?.[1] ?? PRIMARY);
    return precedence < least ? `(${this.text(expression)})` : this.text(expression);
  }

  #binary(kind: BinaryKind, { operands }: Expression): string {
    const [symbol, precedence] = INFIX[kind] as [string, number];
    const [left, right] = operands;
    if (precedence !== BITWISE)
      return `${this.operand(left, precedence)} ${symbol} ${this.operand(right, precedence + 1)}`;
    const chained = kind === "and" && left.op.kind === "and";
    return `${this.operand(left, chained ? BITWISE : PRIMARY)} ${symbol} ${this.operand(right, PRIMARY)}`;
  }

  #constant(type: SimpleType, value: number): string {
    if (type === "u32") return `${value}u`;
    if (type === "i32") return `${value}i`;
    if (type === "bool") return `${value !== 0}`;
    if (type === "f32" || type === "real") return f32Literal(value);
    if (value === 0) return `${this.type(type)}()`;
    const part = f32Literal(value);
    return type === "complex" ? `${this.type(type)}(${part}, ${part})` : `${this.type(type)}(${part})`;
  }

  #part(whole: Expression, place: number): string {
    return this.operand(whole, PRIMARY) + (typeof whole.type === "string" ? `.${"xyzw"[place]}` : `[${place}]`);
  }

  #scaled(of: Expression, factor: number): string {
    const value = this.operand(of, PRIMARY);
    return factor === -1 ? `-${value}` : `${f32Literal(factor)} * ${value}`;
  }
}
