/**
 * `or`, `and`, `not` and comparisons. The parser groups these differently from Python: it reads `not a and b` as
 * `not (a and b)`, and `a < b < c` as `(a < b) < c`. So they are flattened, and grouped again here.
 */
import type { SyntaxNode } from "@lezer/common";
import { childrenOf, type Reader } from "./reader.ts";
import type { ComparisonOperator, Expression, Link } from "./tree.ts";

const LOGICAL_TOKENS = new Set(["or", "and", "not", "is", "in", "CompareOp"]);

export function isLogical(node: SyntaxNode): boolean {
  const isOperation = node.name === "BinaryExpression" || node.name === "UnaryExpression";
  return isOperation && childrenOf(node).some(({ name }) => LOGICAL_TOKENS.has(name));
}

/** The operands and operators, last first. */
function flatten(root: SyntaxNode): SyntaxNode[] {
  const [pending, tokens]: SyntaxNode[][] = [[root], []];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isLogical(node)) pending.push(...childrenOf(node));
    else tokens.push(node);
  }
  return tokens;
}

export function readLogic(reader: Reader, root: SyntaxNode, readOperand: (node: SyntaxNode) => Expression): Expression {
  const tokens = flatten(root);
  const next = (): string | undefined => tokens.at(-1)?.name;
  const take = (): SyntaxNode => tokens.pop() as SyntaxNode;

  function comparison(): Expression {
    const first = readOperand(take());
    const links: Link<ComparisonOperator>[] = [];
    while (tokens.length > 0 && next() !== "and" && next() !== "or") {
      const words = [take()];
      if (words[0].name === "not" || (words[0].name === "is" && next() === "not")) words.push(take());
      const operator = words.map((word) => reader.text(word)).join(" ");
      if (operator === "<>") reader.refuse(words[0], "`<>` is not Python 3. Write `!=`.");
      if (next() === "not") reader.refuse(take(), "`not` cannot follow a comparison. Put it in parentheses.");
      links.push({ operator: operator as ComparisonOperator, operand: readOperand(take()), at: reader.at(words[0]) });
    }
    return links.length === 0 ? first : { kind: "comparison", first, links, at: first.at };
  }

  function negation(): Expression {
    if (next() !== "not") return comparison();
    const word = take();
    return { kind: "unary", operator: "not", operand: reader.nested(word, negation), at: reader.at(word) };
  }

  function series(operator: "and" | "or", operand: () => Expression): Expression {
    const operands = [operand()];
    while (next() === operator) {
      take();
      operands.push(operand());
    }
    return operands.length === 1 ? operands[0] : { kind: "logical", operator, operands, at: operands[0].at };
  }

  return series("or", () => series("and", negation));
}
