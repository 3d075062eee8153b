/**
 * Works out the value that an expression has if no object is ever changed; `constants.ts` proves that none is. It runs
 * none of the user's code, and knows only the syntax listed here.
 */
import {
  type CallExpression,
  Node,
  type ObjectLiteralElementLike,
  SyntaxKind,
  type VariableDeclaration,
  VariableDeclarationKind,
} from "ts-morph";
import { declarationOf } from "./scope.ts";

export const UNKNOWN = Symbol("not a constant");

const OPERATORS: Record<string, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
  "**": (left, right) => left ** right,
  "<<": (left, right) => left << right,
  ">>": (left, right) => left >> right,
};

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

/** Syntax that leaves the value of the expression inside it as it is. */
export const isWrapper = (node?: Node) =>
  Node.isParenthesizedExpression(node) ||
  Node.isAsExpression(node) ||
  Node.isTypeAssertion(node) ||
  Node.isSatisfiesExpression(node) ||
  Node.isNonNullExpression(node);

export const isMemberAccess = (node?: Node) =>
  Node.isPropertyAccessExpression(node) || Node.isElementAccessExpression(node);

/** A `const` with one plain name. With `declare`, its real value lies elsewhere. */
export function isPlainConst(node?: Node): node is VariableDeclaration {
  if (!Node.isVariableDeclaration(node) || !Node.isIdentifier(node.getNameNode())) return false;
  const statement = node.getVariableStatement();
  return statement?.getDeclarationKind() === VariableDeclarationKind.Const && !statement.isAmbient();
}

/** A function of this package that depends on its arguments alone, and leaves them as they are. */
export type PureFunction = (...values: never[]) => unknown;

export class Evaluator {
  /** What each call threw, of those whose arguments were known. Their values are unknown. */
  readonly failures = new Map<Node, unknown>();
  /** The values of variables and of calls. */
  readonly #values = new Map<Node, unknown>();
  readonly #pureCalls: Map<Node, PureFunction>;

  constructor(pureCalls: Map<Node, PureFunction>) {
    this.#pureCalls = pureCalls;
  }

  canCall(call: Node): boolean {
    return this.#pureCalls.has(call);
  }

  valueOf(node: Node | undefined): unknown {
    if (isWrapper(node)) return this.valueOf(node.getExpression());
    if (Node.isStringLiteral(node) || Node.isNoSubstitutionTemplateLiteral(node) || Node.isNumericLiteral(node))
      return node.getLiteralValue();
    if (Node.isTrueLiteral(node) || Node.isFalseLiteral(node)) return node.getLiteralValue();
    if (Node.isNullLiteral(node)) return null;
    if (Node.isIdentifier(node)) {
      const declaration = declarationOf(node);
      return !declaration && node.getText() === "undefined" ? undefined : this.variable(declaration);
    }
    if (Node.isPrefixUnaryExpression(node) && node.getOperatorToken() === SyntaxKind.MinusToken)
      return this.#fromPrimitives([node.getOperand()], ([value]) => -(value as number));
    if (Node.isBinaryExpression(node)) {
      const operate = OPERATORS[node.getOperatorToken().getText()];
      return this.#fromPrimitives([node.getLeft(), node.getRight()], ([left, right]) =>
        operate ? operate(left as number, right as number) : UNKNOWN,
      );
    }
    if (Node.isTemplateExpression(node)) {
      const spans = node.getTemplateSpans();
      const join = (values: unknown[]): string =>
        node.getHead().getLiteralText() +
        spans.map((span, at) => `${values[at]}${span.getLiteral().getLiteralText()}`).join("");
      return this.#fromPrimitives(
        spans.map((span) => span.getExpression()),
        join,
      );
    }
    if (Node.isPropertyAccessExpression(node))
      return this.#member(node.getExpression(), node.getNameNode().compilerNode.text);
    if (Node.isElementAccessExpression(node))
      return this.#fromPrimitives([node.getArgumentExpression()], ([key]) =>
        this.#member(node.getExpression(), String(key)),
      );
    if (Node.isCallExpression(node)) return this.#once(node, () => this.#call(node));
    if (Node.isArrayLiteralExpression(node)) return this.#array(node.getElements());
    return Node.isObjectLiteralExpression(node) ? this.#object(node.getProperties()) : UNKNOWN;
  }

  variable(declaration: Node | undefined): unknown {
    return isPlainConst(declaration)
      ? this.#once(declaration, () => this.valueOf(declaration.getInitializer()))
      : UNKNOWN;
  }

  #once(node: Node, evaluate: () => unknown): unknown {
    if (!this.#values.has(node)) {
      // This first entry ends a definition that refers to itself.
      this.#values.set(node, UNKNOWN);
      this.#values.set(node, evaluate());
    }
    return this.#values.get(node);
  }

  #call(call: CallExpression): unknown {
    const pureFunction = this.#pureCalls.get(call);
    const values = pureFunction ? this.#array(call.getArguments()) : UNKNOWN;
    if (!pureFunction || values === UNKNOWN) return UNKNOWN;
    try {
      return pureFunction(...(values as never[]));
    } catch (error) {
      this.failures.set(call, error);
      return UNKNOWN;
    }
  }

  #fromPrimitives(nodes: (Node | undefined)[], combine: (values: unknown[]) => unknown): unknown {
    const values = nodes.map((node) => this.valueOf(node));
    return values.some((value) => value === UNKNOWN || isObject(value)) ? UNKNOWN : combine(values);
  }

  #member(holder: Node, key: string): unknown {
    const object = this.valueOf(holder);
    return isObject(object) && Object.hasOwn(object, key) ? object[key] : UNKNOWN;
  }

  #array(elements: Node[]): unknown {
    const parts = elements.map((element) =>
      Node.isSpreadElement(element) ? this.valueOf(element.getExpression()) : [this.valueOf(element)],
    );
    return parts.every((part) => Array.isArray(part) && !part.includes(UNKNOWN)) ? parts.flat() : UNKNOWN;
  }

  #object(properties: ObjectLiteralElementLike[]): unknown {
    const fields: Record<string, unknown> = {};
    for (const property of properties) {
      const added = Node.isSpreadAssignment(property) ? this.valueOf(property.getExpression()) : this.#field(property);
      if (added === UNKNOWN) return UNKNOWN;
      Object.assign(fields, added);
    }
    return fields;
  }

  #field(property: Node): unknown {
    if (!Node.isPropertyAssignment(property) && !Node.isShorthandPropertyAssignment(property)) return UNKNOWN;
    const name = property.getNameNode();
    const key = Node.isIdentifier(name) ? name.compilerNode.text : this.valueOf(name);
    const value = this.valueOf(Node.isPropertyAssignment(property) ? property.getInitializer() : name);
    // `__proto__: x` sets the prototype, and is no field.
    return key === UNKNOWN || key === "__proto__" || value === UNKNOWN ? UNKNOWN : { [String(key)]: value };
  }
}
