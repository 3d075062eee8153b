/**
 * Builds a function's statements in order. Each value that a statement needs is defined just before its first use, and
 * keeps its name until the end of that block.
 */
import {
  checkTypes,
  type Fold,
  type Fork,
  isNode,
  type Node,
  type Operand,
  parameterTypes,
  type Variable,
} from "./graph.ts";
import { type Atom, type Comparison, fromTerms, type Index, type Term } from "./integer.ts";
import type {
  ArrayDeclaration,
  AtomicKind,
  BinaryKind,
  Expression,
  FunctionDefinition,
  Operator,
  Statement,
  TextureDeclaration,
} from "./kernel.ts";
import type { LibraryName } from "./library.ts";
import type { Type } from "./types.ts";

const NO_OPERANDS: Expression[] = [];

export const expression = (op: Operator, type: Type, operands = NO_OPERANDS): Expression => ({ op, type, operands });
export const named = (name: string, type: Type): Expression => expression({ kind: "variable", name }, type);
const u32 = (value: number): Expression => expression({ kind: "constant", value: value >>> 0 }, "u32");
const binary = (kind: BinaryKind, a: Expression, b: Expression): Expression => expression({ kind }, a.type, [a, b]);

export const INDEX_OPERATORS = { quotient: "div", remainder: "remainder", least: "min", product: "mul" } as const;

/** These cost nothing, so they are written out at each use. */
const UNNAMED = new Set(["constant", "variable", "part", "construct", "convert", "bitcast", "folded", "joined"]);
const ARITHMETIC = new Set(["add", "sub", "mul", "scale"]);

export class Scheduler {
  /** The innermost block that is open. */
  #statements: Statement[] = [];
  /** What has a name here: nodes, and indices by their keys. */
  readonly #defined = new Map<Node | string, Expression>();
  /** The loops and forks that have run before here. */
  readonly #done = new Set<Fold | Fork>();
  /** The keys of `#defined` in order, so that a block can forget its own. */
  readonly #definitions: (Node | string)[] = [];
  /** The copies that stand for variables of indices, since `rederive`. */
  #copies: Record<string, Expression> = {};
  readonly #nameCounts = new Map<string, number>();
  readonly #usedOnce: (node: Node) => boolean;

  /** Nodes that are known to be `usedOnce` get no name, which makes a function shorter to read. */
  constructor(usedOnce: (node: Node) => boolean = () => false) {
    this.#usedOnce = usedOnce;
  }

  get statements(): Statement[] {
    return this.#statements;
  }

  freshName(prefix: string): string {
    const count = this.#nameCounts.get(prefix) ?? 0;
    this.#nameCounts.set(prefix, count + 1);
    return prefix + count;
  }

  /** Defines all that the operand needs. The result is valid until the end of the current block. */
  compute(operand: Operand): Expression {
    if (Array.isArray(operand)) return this.#condition(operand);
    if (!isNode(operand)) return this.#index(operand);
    const { kind } = operand.op;
    if (UNNAMED.has(kind) || this.#usedOnce(operand)) return this.#expand(operand);
    return this.#defined.get(operand) ?? this.#name(operand, ARITHMETIC.has(kind) ? "t" : "v", this.#expand(operand));
  }

  /** Gives a value a name of the caller's choice. */
  define(name: string, value: Operand): void {
    this.#add({ kind: "define", name, value: this.#consumed(value) });
  }

  /**
   * Until the end of the block, indices are computed anew, from a copy of one of their variables. If the driver cannot tell
   * that the copy is equal, it keeps none of the earlier ones alive.
   */
  rederive(variable: string, copy: Index): void {
    this.#copies = { ...this.#copies, [variable]: this.#index(copy) };
    for (const key of this.#defined.keys()) if (typeof key === "string") this.#defined.delete(key);
  }

  declare({ op, type }: Variable, initial?: Operand): void {
    this.#add({ kind: "declare", name: op.name, type, value: initial && this.compute(initial) });
  }

  /** The target is a declared variable, or a part of one. */
  assign(target: Node, value: Operand): void {
    checkTypes("an assignment", [value], [target.type]);
    this.#add({ kind: "assign", target: this.compute(target), value: this.#consumed(value) });
  }

  store(array: ArrayDeclaration, address: Index, value: Operand): void {
    checkTypes(array.name, [value], [array.element]);
    this.#add({ kind: "store", array, value: this.compute(value), address: this.compute(address) });
  }

  atomic(combine: AtomicKind, array: ArrayDeclaration, address: Index, value: Operand): void {
    checkTypes(array.name, [value], [array.element]);
    this.#add({ kind: "atomic", combine, array, value: this.compute(value), address: this.compute(address) });
  }

  /** At x, y and the layer. */
  storeTexel(texture: TextureDeclaration, at: readonly Index[], color: Node): void {
    this.#add({ kind: "storeTexel", texture, at: at.map((each) => this.compute(each)), value: this.compute(color) });
  }

  invoke(callee: LibraryName | FunctionDefinition, ...operands: Operand[]): void {
    checkTypes(typeof callee === "string" ? callee : callee.name, operands, parameterTypes(callee));
    this.#add({ kind: "invoke", callee, operands: operands.map((operand) => this.compute(operand)) });
  }

  barrier(memory: "workgroup" | "buffer"): void {
    this.#add({ kind: "barrier", memory });
  }

  /** A condition that always holds needs no branch. */
  branch(condition: Comparison[] | Node, body: () => void, otherwise?: () => void): void {
    if (Array.isArray(condition) && condition.length === 0) {
      body();
      return;
    }
    const when = this.compute(condition);
    this.#add({ kind: "branch", when, body: this.#block(body), otherwise: otherwise ? this.#block(otherwise) : [] });
  }

  /** `body` may add to `accumulators` as it goes. They are declared before the loop, and assigned at the end of each turn. */
  loop(counter: string, count: Index, accumulators: Fold["accumulators"], body?: () => void): void {
    const statements = this.#block(() => {
      body?.();
      // Each next value may read any accumulator, so all are named before the first is assigned.
      for (const { next } of accumulators.slice(1))
        if (!this.#defined.has(next)) this.#name(next, "v", this.#expand(next));
      for (const { variable, next } of accumulators) this.assign(variable, next);
    });
    for (const { variable, initial } of accumulators) this.declare(variable, initial);
    this.#add({ kind: "loop", counter, count: this.compute(count), body: statements });
  }

  return(value?: Operand): void {
    this.#add({ kind: "return", value: value && this.#consumed(value) });
  }

  comment(text: string): void {
    this.#add({ kind: "comment", text });
  }

  #add(statement: Statement): void {
    this.#statements.push(statement);
  }

  #block(write: () => void): Statement[] {
    const [outer, outerDefinitions, outerDone] = [this.#statements, this.#definitions.length, this.#done.size];
    const outerCopies = this.#copies;
    const inner: Statement[] = [];
    this.#statements = inner;
    write();
    this.#statements = outer;
    this.#copies = outerCopies;
    for (const key of this.#definitions.splice(outerDefinitions)) this.#defined.delete(key);
    for (const each of [...this.#done].slice(outerDone)) this.#done.delete(each);
    return inner;
  }

  #name(key: Node | string, prefix: string, value: Expression): Expression {
    const name = this.freshName(prefix);
    const variable = named(name, value.type);
    this.#add({ kind: "define", name, value });
    this.#defined.set(key, variable);
    this.#definitions.push(key);
    return variable;
  }

  /** A value that its statement names or hands on, and that so needs no name of its own. */
  #consumed(value: Operand): Expression {
    return isNode(value) ? (this.#defined.get(value) ?? this.#expand(value)) : this.compute(value);
  }

  #expand({ op, type, operands }: Node): Expression {
    if (op.kind === "joined") {
      if (!this.#done.has(op.fork)) this.#fork(op.fork);
      return this.compute(op.fork.results[op.place].variable);
    }
    if (op.kind !== "folded")
      return expression(
        op,
        type,
        operands.map((operand) => this.compute(operand)),
      );
    if (!this.#done.has(op.fold)) this.#fold(op.fold);
    return this.compute(op.fold.accumulators[op.place].variable);
  }

  #fold(fold: Fold): void {
    // Named first, so that the body can use the names.
    for (const { initial } of fold.accumulators) this.compute(initial);
    this.compute(fold.count);
    this.loop(fold.counter, fold.count, fold.accumulators);
    this.#done.add(fold);
  }

  #fork(fork: Fork): void {
    const assignAll = (side: "yes" | "no") => (): void => {
      for (const result of fork.results) this.assign(result.variable, result[side]);
    };
    for (const { variable } of fork.results) this.declare(variable);
    const when = fork.when();
    if (when) this.branch(when, assignAll("yes"), assignAll("no"));
    else assignAll("no")();
    this.#done.add(fork);
  }

  #condition(comparisons: Comparison[]): Expression {
    if (comparisons.length === 0) return expression({ kind: "constant", value: 1 }, "bool");
    return comparisons
      .map(({ left, operator, right }) =>
        expression({ kind: "compare", comparator: operator }, "bool", [this.#index(left), this.#index(right)]),
      )
      .reduce((a, b) => binary("and", a, b));
  }

  /** The terms that are added and those that are subtracted are summed apart, so that a driver can bound each sum. */
  #index({ terms, constant }: Index): Expression {
    if (terms.length === 0) return u32(constant);
    const added = terms.filter(([, weight]) => weight > 0);
    let total = added.length > 0 ? this.#sum(added) : u32(Math.max(constant, 0));
    if (added.length > 0 && constant > 0) total = binary("add", total, u32(constant));
    if (added.length < terms.length) {
      const subtracted = terms.filter(([, weight]) => weight < 0).map(([atom, weight]): Term => [atom, -weight]);
      total = binary("sub", total, this.#sum(subtracted));
    }
    return constant < 0 ? binary("sub", total, u32(-constant)) : total;
  }

  /** The sum is named without its constant, as neighbouring addresses differ only in that. */
  #sum(terms: Term[]): Expression {
    if (terms.length === 1 && terms[0][1] === 1) return this.#atom(terms[0][0]);
    const { key } = fromTerms(terms, 0);
    const known = this.#defined.get(key);
    if (known) return known;
    const total = terms
      .map(([atom, weight]) => (weight === 1 ? this.#atom(atom) : binary("mul", this.#atom(atom), u32(weight))))
      .reduce((a, b) => binary("add", a, b));
    return this.#name(key, "j", total);
  }

  #atom(atom: Atom): Expression {
    if (atom.kind === "variable") return this.#copies[atom.name] ?? named(atom.name, "u32");
    if (atom.kind === "uniform") return expression({ kind: "uniform", name: atom.name }, "u32");
    return this.#defined.get(atom.key) ?? this.#name(atom.key, "j", this.#expandAtom(atom));
  }

  #expandAtom(atom: Exclude<Atom, { kind: "variable" | "uniform" }>): Expression {
    switch (atom.kind) {
      case "lookup":
        return expression(atom.by, "u32", [this.#index(atom.address)]);
      case "magnitude": {
        const signed = expression({ kind: "bitcast" }, "i32", [this.#index(atom.of)]);
        return expression({ kind: "convert" }, "u32", [expression({ kind: "abs" }, "i32", [signed])]);
      }
      case "choice": {
        const operands = [this.#index(atom.no), this.#index(atom.yes), this.#condition(atom.when)];
        return expression({ kind: "select" }, "u32", operands);
      }
      default:
        return binary(INDEX_OPERATORS[atom.kind], this.#index(atom.left), this.#index(atom.right));
    }
  }
}
