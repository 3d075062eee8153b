/**
 * Proves that an expression has one value whenever it runs. `const` fixes a name but not the object behind it, and
 * `as const` is gone at run time. So every use of every object involved must be one of the few that are known to leave it
 * alone. Anything else, such as an export or an argument to some function, ends the proof.
 */
import { Node, SyntaxKind, type VariableDeclaration } from "ts-morph";
import { Evaluator, isMemberAccess, isObject, isPlainConst, isWrapper, UNKNOWN } from "./evaluate.ts";
import { declarationOf, identifiersNamed, usesOf } from "./scope.ts";

/** The syntax of array and object literals, which is also that of destructuring assignments. */
const LITERAL_PARTS = [
  SyntaxKind.ArrayLiteralExpression,
  SyntaxKind.ObjectLiteralExpression,
  SyntaxKind.PropertyAssignment,
  SyntaxKind.ShorthandPropertyAssignment,
  SyntaxKind.SpreadAssignment,
  SyntaxKind.SpreadElement,
];

function isAssigned(node: Node): boolean {
  const parent = node.getParentOrThrow();
  if (isWrapper(parent) || LITERAL_PARTS.includes(parent.getKind())) return isAssigned(parent);
  if (Node.isBinaryExpression(parent)) {
    const operator = parent.getOperatorToken().getKind();
    return parent.getLeft() === node && operator >= SyntaxKind.FirstAssignment && operator <= SyntaxKind.LastAssignment;
  }
  if (Node.isPrefixUnaryExpression(parent) || Node.isPostfixUnaryExpression(parent))
    return [SyntaxKind.PlusPlusToken, SyntaxKind.MinusMinusToken].includes(parent.getOperatorToken());
  if (Node.isForOfStatement(parent) || Node.isForInStatement(parent)) return parent.getInitializer() === node;
  return Node.isDeleteExpression(parent);
}

/** A getter could reach the other fields through `this`. */
const hasGetter = (node: Node): boolean =>
  Node.isObjectLiteralExpression(node) && node.getProperties().some(Node.isGetAccessorDeclaration);

export class Constants {
  readonly #evaluator = new Evaluator();
  readonly #isPlanCall: (call: Node) => boolean;

  /** `plan` is the one function that is known to leave its arguments as they are. */
  constructor(isPlanCall: (call: Node) => boolean) {
    this.#isPlanCall = isPlanCall;
  }

  /** The value of an expression, or `UNKNOWN` if there is no proof of it. */
  valueOf(expression: Node | undefined): unknown {
    const value = this.#evaluator.valueOf(expression);
    if (!expression || value === UNKNOWN) return UNKNOWN;
    // The set grows while it is walked: the proof for one variable may rest on others.
    const involved = new Set<VariableDeclaration>();
    this.#addVariables(expression, involved);
    for (const declaration of involved) {
      this.#addVariables(declaration.getInitializerOrThrow(), involved);
      if (isObject(this.#evaluator.variable(declaration)) && !this.#isOnlyRead(declaration, involved)) return UNKNOWN;
    }
    return value;
  }

  #addVariables(expression: Node, involved: Set<VariableDeclaration>): void {
    for (const node of [expression, ...expression.getDescendantsOfKind(SyntaxKind.Identifier)]) {
      const declaration = Node.isIdentifier(node) ? declarationOf(node) : undefined;
      if (isPlainConst(declaration) && this.#evaluator.variable(declaration) !== UNKNOWN) involved.add(declaration);
    }
  }

  #isOnlyRead(declaration: VariableDeclaration, involved: Set<VariableDeclaration>): boolean {
    const isExported = declaration.getVariableStatementOrThrow().hasExportKeyword();
    const mayBeEvaluated = identifiersNamed("eval", declaration).length > 0;
    if (isExported || mayBeEvaluated) return false;
    return usesOf(declaration, declaration.getNameNode()).every((use) => this.#isHarmless(use, involved));
  }

  /** Follows an object outward from `node`, which is the object or holds it, to where it ends up. */
  #isHarmless(node: Node, involved: Set<VariableDeclaration>): boolean {
    const parent = node.getParentOrThrow();
    if (node.getFirstAncestorByKind(SyntaxKind.TypeQuery)) return true;
    if (isWrapper(parent)) return this.#isHarmless(parent, involved);
    if (LITERAL_PARTS.includes(parent.getKind())) return !hasGetter(parent) && this.#isHarmless(parent, involved);
    if (isMemberAccess(parent)) {
      // An inherited member, such as `push`, is unknown.
      const member = this.#evaluator.valueOf(parent);
      if (member === UNKNOWN || isAssigned(parent)) return false;
      this.#addVariables(parent, involved);
      return !isObject(member) || this.#isHarmless(parent, involved);
    }
    if (isPlainConst(parent) && this.#evaluator.variable(parent) !== UNKNOWN) {
      involved.add(parent);
      return true;
    }
    return Node.isCallExpression(parent) && this.#isPlanCall(parent);
  }
}
