/**
 * Proves that an expression has one value whenever it runs. `const` fixes a name but not the object behind it, and
 * `as const` is gone at run time. So every use of every object involved must be one of the few that are known to leave it
 * alone. Anything else, such as an export or an argument to some function, ends the proof.
 */
import { Node, SyntaxKind, type VariableDeclaration } from "ts-morph";
import {
  Evaluator,
  isMemberAccess,
  isObject,
  isPlainConst,
  isWrapper,
  type PureFunction,
  UNKNOWN,
} from "./evaluate.ts";
import { type Obstacle, obstacleIn } from "./obstacle.ts";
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

export type Proof = { value: unknown } | { obstacle: Obstacle };

export class Constants {
  readonly #evaluator: Evaluator;
  readonly #planCalls: Set<Node>;

  /** These calls are the only ones that are known to leave their arguments as they are. */
  constructor(planCalls: Set<Node>, pureCalls: Map<Node, PureFunction>) {
    this.#planCalls = planCalls;
    this.#evaluator = new Evaluator(pureCalls);
  }

  /** The value that an expression always has, or what stands in the way of proving one. */
  prove(expression: Node): Proof {
    const value = this.#evaluator.valueOf(expression);
    if (value === UNKNOWN) return { obstacle: obstacleIn(expression, this.#evaluator) };
    // The set grows while it is walked: the proof for one variable may rest on others.
    const involved = new Set<VariableDeclaration>();
    this.#addVariables(expression, involved);
    for (const declaration of involved) {
      this.#addVariables(declaration.getInitializerOrThrow(), involved);
      const obstacle = isObject(this.#evaluator.variable(declaration)) && this.#threatTo(declaration, involved);
      if (obstacle) return { obstacle };
    }
    return { value };
  }

  /** What a pure call throws whenever it runs, if it does. */
  failureOf(call: Node): unknown {
    const isCertain = Node.isCallExpression(call) && call.getArguments().every((each) => "value" in this.prove(each));
    return isCertain ? this.#evaluator.failures.get(call) : undefined;
  }

  #addVariables(expression: Node, involved: Set<VariableDeclaration>): void {
    for (const node of [expression, ...expression.getDescendantsOfKind(SyntaxKind.Identifier)]) {
      const declaration = Node.isIdentifier(node) ? declarationOf(node) : undefined;
      if (isPlainConst(declaration) && this.#evaluator.variable(declaration) !== UNKNOWN) involved.add(declaration);
    }
  }

  /** The first way in which a variable's object could be changed. */
  #threatTo(declaration: VariableDeclaration, involved: Set<VariableDeclaration>): Obstacle | undefined {
    const name = declaration.getNameNode();
    if (declaration.getVariableStatementOrThrow().hasExportKeyword())
      return { node: name, reason: "is exported, so another file could change it" };
    const [evaluation] = identifiersNamed("eval", declaration);
    if (evaluation) return { node: evaluation, reason: "could change any object" };
    const use = usesOf(declaration, name).find((each) => !this.#isHarmless(each, involved));
    return use && { node: use, reason: "is changed there, or handed to code that could change it" };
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
    return this.#planCalls.has(parent) || this.#evaluator.canCall(parent);
  }
}
