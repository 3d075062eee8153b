/**
 * A sum and a difference of the same two values are *twins*. In pairs of f32 they share most of their work, for a
 * fifth more error.
 */
import type { Expression, FunctionDefinition, Statement } from "../../ir/kernel.ts";
import { hasKernelPrecision } from "../../ir/types.ts";
import { walk } from "../../ir/walk.ts";
import { DoublePrinter } from "./double.ts";

/** A value that is used twice is a variable, or a part of one. */
function nameOf({ op, operands }: Expression): string | undefined {
  if (op.kind === "variable") return op.name;
  const whole = op.kind === "part" && nameOf(operands[0]);
  return whole ? `${whole}.${op.place}` : undefined;
}

function twinsIn(body: readonly Statement[]): Set<Expression> {
  const earlier = new Map<string, Expression>();
  const twins = new Set<Expression>();
  walk(body, {
    expression(expression) {
      const { kind } = expression.op;
      if ((kind !== "add" && kind !== "sub") || !hasKernelPrecision(expression.type)) return;
      const names = expression.operands.map(nameOf);
      if (names.includes(undefined)) return;
      earlier.set(`${kind} ${names}`, expression);
      const twin = earlier.get(`${kind === "add" ? "sub" : "add"} ${names}`);
      if (twin) twins.add(twin).add(expression);
    },
  });
  return twins;
}

export class TwinPrinter extends DoublePrinter {
  #twins = new Set<Expression>();

  override prologue({ body }: FunctionDefinition): string[] {
    this.#twins = twinsIn(body);
    return [];
  }

  override text(expression: Expression): string {
    const { op, type, operands } = expression;
    return this.#twins.has(expression)
      ? this.apply(`twin_${op.kind}`, type, this.list(operands))
      : super.text(expression);
  }
}
