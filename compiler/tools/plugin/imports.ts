/** Finds where a source file uses what it imports from "fftgen" and "fftgen/sync". */
import type MagicString from "magic-string";
import { type CallExpression, type ImportDeclaration, Node, type SourceFile } from "ts-morph";
import { usesOf } from "./scope.ts";

export interface Use {
  /** As "fftgen" exports it. There is none where a namespace is used whole. */
  name?: string;
  /** The identifier, or the access to the namespace's member. */
  node: Node;
  /** The call of which it is the callee. */
  call?: CallExpression;
  /** The specifier or the namespace that imports it. */
  binding: Node;
}

const importsOf = (file: SourceFile): ImportDeclaration[] =>
  file
    .getImportDeclarations()
    .filter((each) => /^fftgen(\/sync)?$/.test(each.getModuleSpecifierValue()) && !each.isTypeOnly());

function useAt(node: Node, binding: Node, name?: string): Use {
  const parent = node.getParent();
  const isCallee = Node.isCallExpression(parent) && parent.getExpression() === node;
  return { name, node, binding, call: isCallee ? parent : undefined };
}

function usesThrough(declaration: ImportDeclaration): Use[] {
  const namespace = declaration.getNamespaceImport();
  if (namespace) {
    return usesOf(namespace.getParentOrThrow(), namespace).map((use) => {
      const member = use.getParent();
      return Node.isPropertyAccessExpression(member)
        ? useAt(member, namespace, member.getName())
        : useAt(use, namespace);
    });
  }
  return declaration
    .getNamedImports()
    .flatMap((binding) =>
      usesOf(binding, binding.getAliasNode() ?? binding.getNameNode()).map((use) =>
        useAt(use, binding, binding.getName()),
      ),
    );
}

export const usesOfPackage = (file: SourceFile): Use[] => importsOf(file).flatMap(usesThrough);

/** A development server bundles nothing, so it would load the compiler for an import that is no longer used. */
export function removeBindings(edited: MagicString, file: SourceFile, unused: Set<Node>): void {
  for (const declaration of importsOf(file)) {
    const specifiers = declaration.getNamedImports();
    const kept = specifiers.filter((specifier) => !unused.has(specifier));
    if (kept.length === specifiers.length && !unused.has(declaration.getNamespaceImport() as Node)) continue;
    const names = kept.map((specifier) => specifier.getText()).join(", ");
    const hasOnlyTypes = kept.every((specifier) => specifier.isTypeOnly());
    const clause = hasOnlyTypes ? `type { ${names.replace(/\btype /g, "")} }` : `{ ${names} }`;
    edited.overwrite(
      declaration.getStart(),
      declaration.getEnd(),
      kept.length > 0 ? `import ${clause} from "fftgen";` : "",
    );
  }
}
