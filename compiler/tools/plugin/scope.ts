/** Resolves the names in one source file. */
import { Node, SyntaxKind } from "ts-morph";

export function declarationOf(name: Node): Node | undefined {
  const parent = name.getParent();
  const symbol = Node.isShorthandPropertyAssignment(parent) ? parent.getValueSymbol() : name.getSymbol();
  // A type may share its name with a value. An import has no value declaration.
  return symbol?.getValueDeclaration() ?? symbol?.getDeclarations()[0];
}

/** Every identifier in a node's file with this spelling, once escapes such as `\u0064` are read. */
export const identifiersNamed = (text: string, anywhere: Node): Node[] =>
  anywhere
    .getSourceFile()
    .getDescendantsOfKind(SyntaxKind.Identifier)
    .filter((identifier) => identifier.compilerNode.text === text);

/** Every use of a declared name in its own file. */
export function usesOf(declaration: Node, name: Node): Node[] {
  const isExport = (parent?: Node): boolean => Node.isExportSpecifier(parent) || Node.isExportAssignment(parent);
  return identifiersNamed(name.asKindOrThrow(SyntaxKind.Identifier).compilerNode.text, declaration).filter(
    (use) => use !== name && (declarationOf(use) === declaration || isExport(use.getParent())),
  );
}
