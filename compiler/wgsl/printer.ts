/**
 * Writes statements of WGSL, and each expression that they need, once, just before its first use.
 *
 * This is where precision is chosen: arithmetic becomes operators in f32, and calls into the prelude in f64.
 */
import { doubleConstant } from "../../templates/constant.ts";
import type { Node, Operand } from "../ir/graph.ts";
import { type Atom, type Comparison, fromTerms, type Index } from "../ir/integer.ts";

const OPERATORS = { add: "+", sub: "-", mul: "*", quotient: "/", remainder: "%", product: "*" };

/** The shortest literal that reads back as the same f32. */
export function literal(value: number): string {
  const rounded = Math.fround(value);
  let digits = 1;
  while (Math.fround(Number(rounded.toPrecision(digits))) !== rounded) digits++;
  return `${Number(rounded.toPrecision(digits))}f`;
}

const doubleLiteral = (value: number): string => (value === 0 ? "Real()" : doubleConstant(value));

/** What the graph's arithmetic works on: f32 or its vectors, doubles in the working form, or complex such doubles. */
export type Dialect = "single" | "double" | "doubleVectors";

export class Printer {
  readonly #dialect: Dialect;
  readonly #usedOnce: (node: Node) => boolean;
  readonly #lines: string[] = [];
  /** What has a name already, by node id or index key, and in what order: a block's names end with it. */
  readonly #names = new Map<number | string, string>();
  readonly #named: (number | string)[] = [];
  readonly #counts = new Map<string, number>();
  #indent = "  ";

  constructor(dialect: Dialect, usedOnce: (node: Node) => boolean = () => false) {
    this.#dialect = dialect;
    this.#usedOnce = usedOnce;
  }

  get code(): string {
    return this.#lines.join("\n");
  }

  line(statement: string): void {
    this.#lines.push(this.#indent + statement);
  }

  block(head: string, body: () => void): void {
    const [indent, outerNames] = [this.#indent, this.#named.length];
    this.line(`${head} {`);
    this.#indent += "  ";
    body();
    this.#indent = indent;
    this.line("}");
    for (const key of this.#named.splice(outerNames)) this.#names.delete(key);
  }

  when(condition: Comparison[], body: () => void): void {
    if (condition.length === 0) body();
    else this.block(`if ${this.text(condition)}`, body);
  }

  freshName(prefix: string): string {
    const count = this.#counts.get(prefix) ?? 0;
    this.#counts.set(prefix, count + 1);
    return prefix + count;
  }

  /** An expression for the operand that is valid from here to the end of the current block. */
  text(operand: Operand): string {
    if (Array.isArray(operand))
      return operand
        .map(({ left, operator, right }) => `(${this.text(left)} ${operator} ${this.text(right)})`)
        .join(" & ");
    return operand.kind === "index" ? this.#index(operand) : this.#node(operand);
  }

  #bind(key: number | string, prefix: string, expression: () => string): string {
    const known = this.#names.get(key);
    if (known) return known;
    const value = expression();
    const name = this.freshName(prefix);
    this.line(`let ${name} = ${value};`);
    this.#names.set(key, name);
    this.#named.push(key);
    return name;
  }

  #index(value: Index): string {
    const { terms, constant } = value;
    if (terms.length === 0) return `${constant >>> 0}u`;
    const added = terms.filter(([, weight]) => weight > 0);
    // The part that neighbours share is named, and stays positive so that the driver can bound it.
    const part = (chosen: typeof terms): string => {
      const scaled = chosen.map(([atom, weight]) => [atom, Math.abs(weight)] as const);
      if (scaled.length === 1 && scaled[0][1] === 1) return this.#atom(scaled[0][0]);
      return this.#bind(fromTerms(scaled, 0).key, "j", () =>
        scaled.map(([atom, weight]) => this.#atom(atom) + (weight === 1 ? "" : ` * ${weight >>> 0}u`)).join(" + "),
      );
    };
    const offset = `${Math.abs(constant) >>> 0}u`;
    const positive = [...(added.length > 0 ? [part(added)] : []), ...(constant > 0 ? [offset] : [])];
    const negative = [
      ...(added.length < terms.length ? [part(terms.filter(([, weight]) => weight < 0))] : []),
      ...(constant < 0 ? [offset] : []),
    ];
    return [positive.join(" + ") || "0u", ...negative].join(" - ");
  }

  #atom(atom: Atom): string {
    if (atom.kind === "variable") return atom.name;
    return this.#bind(atom.key, "j", () => {
      if (atom.kind === "opaque") return atom.before + this.text(atom.operand) + atom.after;
      if (atom.kind === "choice")
        return `select(${this.text(atom.no)}, ${this.text(atom.yes)}, ${this.text(atom.when)})`;
      const sides = [this.text(atom.left), this.text(atom.right)];
      if (atom.kind === "least") return `min(${sides.join(", ")})`;
      return sides.map((side) => (side.includes(" ") ? `(${side})` : side)).join(` ${OPERATORS[atom.kind]} `);
    });
  }

  #node(node: Node): string {
    switch (node.kind) {
      case "constant":
        return this.#dialect === "single" ? literal(node.value) : doubleLiteral(node.value);
      case "wgsl": {
        const { text, operands, inline } = node;
        const expression = (): string =>
          text[0] + operands.map((operand, place) => this.text(operand) + text[place + 1]).join("");
        return inline || this.#usedOnce(node) ? expression() : this.#bind(node.id, "v", expression);
      }
      case "loop":
        return this.#bind(node.id, "v", () => {
          const [total, counter] = [this.freshName("total"), node.counter];
          this.line(`var ${total} = Complex();`);
          this.block(`for (var ${counter} = 0u; ${counter} < ${this.text(node.count)}; ${counter}++)`, () =>
            this.line(`${total} = complex_add(${total}, ${this.text(node.term)});`),
          );
          return total;
        });
      default:
        return this.#usedOnce(node) ? this.#arithmetic(node) : this.#bind(node.id, "t", () => this.#arithmetic(node));
    }
  }

  #arithmetic(node: Extract<Node, { kind: "add" | "sub" | "mul" | "scale" }>): string {
    if (this.#dialect === "single") {
      const factor = (operand: Node): string => {
        const isSum = this.#usedOnce(operand) && (operand.kind === "add" || operand.kind === "sub");
        return isSum ? `(${this.#node(operand)})` : this.#node(operand);
      };
      if (node.kind === "scale")
        return node.factor === -1 ? `-${factor(node.of)}` : `${literal(node.factor)} * ${factor(node.of)}`;
      return `${node.kind === "mul" ? factor(node.left) : this.#node(node.left)} ${OPERATORS[node.kind]} ${factor(node.right)}`;
    }
    const prefix = this.#dialect === "double" ? "fft_" : "fft_each_";
    if (node.kind !== "scale") return `${prefix}${node.kind}(${this.#node(node.left)}, ${this.#node(node.right)})`;
    const [value, { factor }] = [this.#node(node.of), node];
    if (factor === -1) return `${prefix}neg(${value})`;
    const nearest = Math.sign(factor) * 2 ** Math.round(Math.log2(Math.abs(factor)));
    if (Math.fround(factor) !== nearest) return `${prefix}mul(${value}, ${doubleLiteral(factor)})`;
    // A driver sees through the error term of a product whose high word is a power of two, so that part goes alone.
    const exact = `${prefix}mul_exact(${value}, ${literal(nearest)})`;
    if (Math.abs(factor / nearest - 1) < 2 ** -51) return exact;
    return `${prefix}add(${exact}, ${prefix}mul(${value}, ${doubleLiteral(factor - nearest)}))`;
  }
}
