/** Works out the value of an expression, if nothing at run time could change it. It runs none of the user's code. */
import { Node, SyntaxKind, type VariableDeclaration, VariableDeclarationKind } from "ts-morph";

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

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

const isWrapper = (node?: Node) =>
  Node.isParenthesizedExpression(node) ||
  Node.isAsExpression(node) ||
  Node.isSatisfiesExpression(node) ||
  Node.isNonNullExpression(node);

export const declarationOf = (name: Node): Node | undefined => {
  const parent = name.getParent();
  const symbol = Node.isShorthandPropertyAssignment(parent) ? parent.getValueSymbol() : name.getSymbol();
  return symbol?.getDeclarations()[0];
};

/** Every use of a declared name in its own file. */
export const usesOf = (declaration: Node, name: Node): Node[] =>
  declaration
    .getSourceFile()
    .getDescendantsOfKind(SyntaxKind.Identifier)
    .filter((use) => use !== name && use.getText() === name.getText())
    .filter((use) => declarationOf(use) === declaration || Node.isExportSpecifier(use.getParent()));

function isWritten(access: Node): boolean {
  const parent = access.getParentOrThrow();
  if (isWrapper(parent)) return isWritten(parent);
  if (Node.isBinaryExpression(parent))
    return parent.getLeft() === access && /^([^=!<>]*|<<|>>+)=$/.test(parent.getOperatorToken().getText());
  if (Node.isPrefixUnaryExpression(parent) || Node.isPostfixUnaryExpression(parent))
    return /^(\+\+|--)|(\+\+|--)$/.test(parent.getText());
  // A literal on the left of `=` is a pattern that assigns to its parts.
  const inLiteral =
    Node.isArrayLiteralExpression(parent) ||
    Node.isObjectLiteralExpression(parent) ||
    Node.isPropertyAssignment(parent);
  return inLiteral ? isWritten(parent) : Node.isDeleteExpression(parent);
}

export class Constants {
  readonly #isReader: (call: Node) => boolean;
  readonly #pending = new Set<Node>();

  /** `isReader` tells the calls that are known to leave their arguments as they are. */
  constructor(isReader: (call: Node) => boolean) {
    this.#isReader = isReader;
  }

  valueOf(node: Node | undefined): unknown {
    if (isWrapper(node)) return this.valueOf(node.getExpression());
    if (Node.isStringLiteral(node) || Node.isNoSubstitutionTemplateLiteral(node) || Node.isNumericLiteral(node))
      return node.getLiteralValue();
    if (Node.isTrueLiteral(node) || Node.isFalseLiteral(node)) return node.getLiteralValue();
    if (Node.isNullLiteral(node)) return null;
    if (Node.isIdentifier(node)) return this.#named(node);
    if (Node.isPrefixUnaryExpression(node) && node.getOperatorToken() === SyntaxKind.MinusToken) {
      return this.#combined([node.getOperand()], ([value]) => (typeof value === "number" ? -value : UNKNOWN));
    }
    if (Node.isBinaryExpression(node)) {
      const operate = OPERATORS[node.getOperatorToken().getText()];
      return this.#combined([node.getLeft(), node.getRight()], ([left, right]) =>
        operate ? operate(left as number, right as number) : UNKNOWN,
      );
    }
    if (Node.isTemplateExpression(node)) {
      const spans = node.getTemplateSpans();
      const join = (values: unknown[]) =>
        node.getHead().getLiteralText() +
        spans.map((span, at) => `${values[at]}${span.getLiteral().getLiteralText()}`).join("");
      return this.#combined(
        spans.map((span) => span.getExpression()),
        join,
      );
    }
    if (Node.isPropertyAccessExpression(node) || Node.isElementAccessExpression(node))
      return this.#member(node, this.valueOf(node.getExpression()));
    if (Node.isArrayLiteralExpression(node)) {
      const elements = node.getElements();
      const parts = elements.map((element) => (Node.isSpreadElement(element) ? element.getExpression() : element));
      return this.#combined(parts, (values) =>
        values.flatMap((value, at) => (parts[at] === elements[at] ? [value] : value)),
      );
    }
    return Node.isObjectLiteralExpression(node) ? this.#object(node.getProperties()) : UNKNOWN;
  }

  #combined(nodes: Node[], combine: (values: unknown[]) => unknown): unknown {
    const values = nodes.map((node) => this.valueOf(node));
    return values.includes(UNKNOWN) ? UNKNOWN : combine(values);
  }

  #member(access: Node, holder: unknown): unknown {
    const key = Node.isPropertyAccessExpression(access)
      ? access.getName()
      : Node.isElementAccessExpression(access) && this.valueOf(access.getArgumentExpression());
    return isObject(holder) && key !== UNKNOWN && Object.hasOwn(holder, String(key)) ? holder[String(key)] : UNKNOWN;
  }

  #object(properties: Node[]): unknown {
    let fields: object = {};
    for (const property of properties) {
      const named =
        Node.isPropertyAssignment(property) || Node.isShorthandPropertyAssignment(property) ? property : undefined;
      const name = named?.getNameNode();
      const value = this.valueOf(
        Node.isSpreadAssignment(property) ? property.getExpression() : (named?.getInitializer() ?? name),
      );
      const key = !name || Node.isIdentifier(name) ? name?.getText() : this.valueOf(name);
      if (value === UNKNOWN || key === UNKNOWN) return UNKNOWN;
      fields = { ...fields, ...(name ? { [String(key)]: value } : (value as object)) };
    }
    return fields;
  }

  #named(name: Node): unknown {
    const declaration = declarationOf(name);
    if (!declaration && name.getText() === "undefined") return undefined;
    if (!Node.isVariableDeclaration(declaration) || this.#pending.has(declaration)) return UNKNOWN;
    if (declaration.getVariableStatement()?.getDeclarationKind() !== VariableDeclarationKind.Const) return UNKNOWN;
    this.#pending.add(declaration);
    const value = this.valueOf(declaration.getInitializer());
    const settled = !isObject(value) || this.#neverChanges(declaration, value);
    this.#pending.delete(declaration);
    return settled ? value : UNKNOWN;
  }

  /** Another file could change an exported object, unless `as const` forbids it. */
  #neverChanges(declaration: VariableDeclaration, value: unknown): boolean {
    const name = declaration.getNameNode();
    const isFrozen = (node?: Node): boolean =>
      isWrapper(node) && (/\bas\s+const$/.test(node.getText()) || isFrozen(node.getExpression()));
    if (isFrozen(declaration.getInitializer())) return true;
    if (!Node.isIdentifier(name) || declaration.getVariableStatement()?.hasExportKeyword()) return false;
    return usesOf(declaration, name).every(
      (use) => use.getStart() > declaration.getEnd() && this.#onlyRead(use, value),
    );
  }

  /** Follows an object from where it is mentioned. `value` is unknown once it lies inside another. */
  #onlyRead(node: Node, value: unknown): boolean {
    const parent = node.getParentOrThrow();
    if (Node.isTypeQuery(parent)) return true;
    if (isWrapper(parent)) return this.#onlyRead(parent, value);
    if (Node.isPropertyAccessExpression(parent) || Node.isElementAccessExpression(parent)) {
      const member = this.#member(parent, value);
      return !isWritten(parent) && (isObject(member) || member === UNKNOWN ? this.#onlyRead(parent, member) : true);
    }
    if (Node.isCallExpression(parent)) return this.#isReader(parent);
    if (Node.isVariableDeclaration(parent)) return this.#neverChanges(parent, value);
    const containers = [
      SyntaxKind.ArrayLiteralExpression,
      SyntaxKind.ObjectLiteralExpression,
      SyntaxKind.PropertyAssignment,
      SyntaxKind.ShorthandPropertyAssignment,
      SyntaxKind.SpreadAssignment,
      SyntaxKind.SpreadElement,
    ];
    return containers.includes(parent.getKind()) && this.#onlyRead(parent, UNKNOWN);
  }
}
