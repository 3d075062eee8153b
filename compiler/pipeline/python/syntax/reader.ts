/** What the readers of expressions and of statements share: the text, the depth, and the names being assigned. */
import type { SyntaxNode } from "@lezer/common";
import { SOURCE_LIMITS } from "../limits.ts";
import { type Place, refuse, refuseLimit } from "../refusal.ts";
import type { SourceText } from "./text.ts";

/** The node's children, less comments. */
export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.name !== "Comment") children.push(child);
  }
  return children;
}

/** The runs between separators. A last separator starts none. */
export function splitAt(separator: string, nodes: readonly SyntaxNode[]): SyntaxNode[][] {
  const runs: SyntaxNode[][] = [[]];
  for (const node of nodes) {
    if (node.name === separator) runs.push([]);
    else runs[runs.length - 1].push(node);
  }
  return runs.filter((run) => run.length > 0);
}

const IDENTIFIER = /^[\p{XID_Start}_]\p{XID_Continue}*$/u;

export class Reader {
  readonly source: SourceText;
  /** The names that the function being read assigns. */
  assigned = new Set<string>();
  #depth = 0;

  constructor(source: SourceText) {
    this.source = source;
  }

  text({ from, to }: { from: number; to: number }): string {
    return this.source.dedented.slice(from, to);
  }

  at(node: SyntaxNode): Place {
    return this.source.placeOf(node.from);
  }

  refuse(node: SyntaxNode, message: string): never {
    return refuse(message, this.at(node));
  }

  /** Python compares names in Unicode's normal form KC. */
  name(node: SyntaxNode): string {
    const text = this.text(node);
    if (!IDENTIFIER.test(text)) this.refuse(node, "This is not a name. Use letters, digits and `_`, and plain spaces.");
    return text.normalize("NFKC");
  }

  assignedName(node: SyntaxNode): string {
    const name = this.name(node);
    this.assigned.add(name);
    return name;
  }

  nested<Result>(node: SyntaxNode, read: () => Result): Result {
    if (this.#depth === SOURCE_LIMITS.nesting) {
      const limit = `the limit of ${SOURCE_LIMITS.nesting} levels`;
      refuseLimit(`This is nested beyond ${limit}. Give some of its parts names.`, this.at(node));
    }
    this.#depth++;
    const result = read();
    this.#depth--;
    return result;
  }

  /** Reads something that has names of its own, and gives those too. */
  inOwnScope<Result>(read: () => Result): [Result, Set<string>] {
    const [outer, own] = [this.assigned, new Set<string>()];
    this.assigned = own;
    const result = read();
    this.assigned = outer;
    return [result, own];
  }
}
