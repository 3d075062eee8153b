/** Says what keeps an expression from being a constant. */
import { Node, SyntaxKind, VariableDeclarationKind } from "ts-morph";
import { clip } from "../../descriptor/options.ts";
import { type Evaluator, isMemberAccess, isPlainConst, isWrapper, UNKNOWN } from "./evaluate.ts";
import { declarationOf } from "./scope.ts";

export interface Obstacle {
  node: Node;
  /** What is wrong with the node, as the rest of a sentence that starts with its text. */
  reason: string;
}

export const describeObstacle = ({ node, reason }: Obstacle): string =>
  `\`${clip(node.getText().replace(/\s+/g, " "))}\` on line ${node.getStartLineNumber()} ${reason}`;

/** The expressions from which a node's value comes. */
function partsOf(node: Node, evaluator: Evaluator): (Node | undefined)[] {
  if (isWrapper(node) || Node.isSpreadElement(node)) return [node.getExpression()];
  if (Node.isElementAccessExpression(node)) return [node.getExpression(), node.getArgumentExpression()];
  if (Node.isPropertyAccessExpression(node)) return [node.getExpression()];
  if (Node.isBinaryExpression(node)) return [node.getLeft(), node.getRight()];
  if (Node.isPrefixUnaryExpression(node)) return [node.getOperand()];
  if (Node.isTemplateExpression(node)) return node.getTemplateSpans().map((span) => span.getExpression());
  if (Node.isCallExpression(node)) return evaluator.canCall(node) ? node.getArguments() : [];
  if (Node.isArrayLiteralExpression(node))
    return node.getElements().map((element) => (Node.isSpreadElement(element) ? element.getExpression() : element));
  if (Node.isObjectLiteralExpression(node)) {
    return node.getProperties().map((property) => {
      if (Node.isPropertyAssignment(property)) return property.getInitializer();
      if (Node.isSpreadAssignment(property)) return property.getExpression();
      return Node.isShorthandPropertyAssignment(property) ? property.getNameNode() : property;
    });
  }
  const declaration = Node.isIdentifier(node) ? declarationOf(node) : undefined;
  return isPlainConst(declaration) ? [declaration.getInitializer()] : [];
}

function reasonAgainst(node: Node): string {
  if (Node.isCallExpression(node)) return "is a call";
  if (isMemberAccess(node)) return "is not a field of that constant";
  if (!Node.isIdentifier(node)) return "is syntax that the plugin does not evaluate";
  const declaration = declarationOf(node);
  if (!declaration) return "is not declared in this file";
  if (declaration.getFirstAncestorByKind(SyntaxKind.ImportDeclaration)) return "is imported";
  if (Node.isParameterDeclaration(declaration)) return "is a parameter";
  if (Node.isBindingElement(declaration)) return "comes from destructuring";
  const kind = Node.isVariableDeclaration(declaration) && declaration.getVariableStatement()?.getDeclarationKind();
  return kind && kind !== VariableDeclarationKind.Const ? `is declared with \`${kind}\`` : "has no constant value";
}

/** Follows an expression of unknown value down to the first part whose own parts are all known. */
export function obstacleIn(expression: Node, evaluator: Evaluator): Obstacle {
  // The set grows while it is walked, and ends a definition that refers to itself.
  const path = new Set([expression]);
  let node = expression;
  for (node of path) {
    const unknown = partsOf(node, evaluator).find((part) => part && evaluator.valueOf(part) === UNKNOWN);
    if (unknown) path.add(unknown);
  }
  return { node, reason: reasonAgainst(node) };
}
