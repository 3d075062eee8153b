/**
 * A kernel's values as a graph of shared subexpressions, simplified as it is built. Nodes have no order: a `Scheduler`
 * gives them one, and those that no statement needs are never computed.
 *
 * A `Real` is a constant factor times a node. Keeping the factor outside makes signs free, folds chains of constants
 * and lets c x + c y become c (x + y), which is all that textbook butterflies need to reach their best counts.
 */
import { type Condition, conditionKey } from "./condition.ts";
import type { Comparison, Index } from "./integer.ts";
import type {
  ArrayDeclaration,
  BinaryKind,
  Comparator,
  FunctionDefinition,
  HookName,
  Operator,
  TextureDeclaration,
} from "./kernel.ts";
import { LIBRARY, type LibraryName } from "./library.ts";
import { hasKernelPrecision, type SimpleType, type Type, typeName } from "./types.ts";

/** A loop that carries values from each turn to the next. */
export interface Fold {
  counter: string;
  count: Index;
  /** `next` may use the counter and every accumulator's `variable`. */
  accumulators: { variable: Variable; initial: Node; next: Node }[];
}

/** A branch that computes several values in one of two ways. Its condition is asked for once all of them are known. */
export interface Fork {
  when(): Condition;
  results: { variable: Variable; yes: Node; no: Node }[];
}

export interface Node {
  /** A `folded` node is what one accumulator holds after its loop, and a `joined` node one result of a fork. */
  op: Operator | { kind: "folded"; fold: Fold; place: number } | { kind: "joined"; fork: Fork; place: number };
  type: Type;
  operands: readonly Operand[];
  /** Counts up as nodes are made. */
  id: number;
}

export interface Variable extends Node {
  op: { kind: "variable"; name: string };
}

/** An index is a u32, and comparisons of indices are a bool. */
export type Operand = Node | Index | Comparison[];

/** A condition on indices, which may be decided already, or any bool. */
export type Predicate = Condition | Node;

export const isNode = (operand: Operand): operand is Node => "op" in operand;

function typeOf(operand: Operand): Type {
  if (isNode(operand)) return operand.type;
  return Array.isArray(operand) ? "bool" : "u32";
}

/** `factor` times `node`, or the constant `factor`. */
export interface Real {
  factor: number;
  node?: Node;
}

export const constant = (factor: number): Real => ({ factor, node: undefined });
export const ZERO = constant(0);
export const isZero = (value: Real): boolean => value.factor === 0;
export const real = (node: Node): Real => ({ factor: 1, node });

export const scale = (value: Real, factor: number): Real =>
  factor === 0 ? ZERO : { factor: value.factor * factor, node: value.node };

export const negate = (value: Real): Real => scale(value, -1);

function operandKey(operand: Operand): string {
  if (isNode(operand)) return `#${operand.id}`;
  return Array.isArray(operand) ? conditionKey(operand) : operand.key;
}

/** Throws unless the operands have exactly these types. */
export function checkTypes(what: string, operands: readonly Operand[], expected: readonly Type[]): void {
  const fits = (operand: Operand, place: number): boolean => typeName(typeOf(operand)) === typeName(expected[place]);
  if (operands.length === expected.length && operands.every(fits)) return;
  const given = operands.map((operand) => typeName(typeOf(operand)));
  throw new Error(`fftgen has a bug: ${what} takes (${expected.map(typeName)}), and was given (${given})`);
}

function checkMachineType(what: string, type: Type): void {
  if (hasKernelPrecision(type)) throw new Error(`fftgen has a bug: ${what} of a ${type} needs a library function`);
}

function partType(type: Type): SimpleType {
  if (typeof type !== "string") return type.element;
  return type === "vec2i" ? "i32" : "real";
}

export class Graph {
  readonly #nodes = new Map<string, Node>();

  /** `label` tells the operator from all others that may have the same operands. */
  #intern(label: string, op: Node["op"], type: Type, operands: readonly Operand[]): Node {
    let key = label;
    for (const operand of operands) key += `;${operandKey(operand)}`;
    let node = this.#nodes.get(key);
    if (!node) {
      node = { op, type, operands, id: this.#nodes.size };
      this.#nodes.set(key, node);
    }
    return node;
  }

  /** Operands are kept in the order that they were made, so that equal expressions are one node. */
  #ordered(kind: "add" | "sub" | "mul", a: Node, b: Node): Node {
    return this.#intern(kind, { kind }, a.type, a.id <= b.id ? [a, b] : [b, a]);
  }

  /** The value with its factor multiplied in. */
  node({ factor, node }: Real): Node {
    if (!node || factor === 0) return this.constant("real", factor);
    return factor === 1 ? node : this.#intern(`*${factor}`, { kind: "scale", factor }, node.type, [node]);
  }

  add(a: Real, b: Real): Real {
    if (isZero(a)) return b;
    if (isZero(b)) return a;
    if (a.node === b.node) return scale({ ...a, factor: 1 }, a.factor + b.factor);
    const size = Math.abs(a.factor) === Math.abs(b.factor) ? Math.abs(a.factor) : 1;
    const left = this.node({ ...a, factor: Math.abs(a.factor) / size });
    const right = this.node({ ...b, factor: Math.abs(b.factor) / size });
    const sameSign = a.factor > 0 === b.factor > 0;
    // A difference is stored one way round, so that x - y and y - x are one node.
    const sign = Math.sign(sameSign || left.id < right.id ? a.factor : b.factor);
    return { factor: sign * size, node: this.#ordered(sameSign ? "add" : "sub", left, right) };
  }

  sub(a: Real, b: Real): Real {
    return this.add(a, negate(b));
  }

  mul(a: Real, b: Real): Real {
    if (!a.node) return scale(b, a.factor);
    if (!b.node) return scale(a, b.factor);
    return { factor: a.factor * b.factor, node: this.#ordered("mul", a.node, b.node) };
  }

  select(when: Predicate, yes: Real, no: Real): Real {
    if (!when) return no;
    const always = Array.isArray(when) && when.length === 0;
    if (always || (yes.node === no.node && yes.factor === no.factor)) return yes;
    const otherwise = this.node(no);
    return real(this.choose(when, this.node(yes), otherwise));
  }

  /** As `select`, for values of any simple type. */
  choose(when: Comparison[] | Node, yes: Operand, no: Operand): Node {
    const type = typeOf(yes);
    checkTypes("select", [no, when], [type, "bool"]);
    return this.#intern("select", { kind: "select" }, type, [no, yes, when]);
  }

  constant(type: SimpleType, value: number): Node {
    return this.#intern(`${type}=${value}`, { kind: "constant", value }, type, []);
  }

  /** A name that a statement or a parameter gives. Nodes that use it are shared, so it must keep its value meanwhile. */
  variable(name: string, type: Type): Variable {
    return this.#intern(`$${name}`, { kind: "variable", name }, type, []) as Variable;
  }

  /** Of the machine's own types, with no simplification. */
  binary(kind: BinaryKind, a: Operand, b: Operand): Node {
    const type = typeOf(a);
    checkMachineType(kind, type);
    checkTypes(kind, [b], [kind === "shiftLeft" || kind === "shiftRight" ? "u32" : type]);
    return this.#intern(kind, { kind }, type, [a, b]);
  }

  unary(kind: "abs" | "not", operand: Operand): Node {
    checkMachineType(kind, typeOf(operand));
    return this.#intern(kind, { kind }, typeOf(operand), [operand]);
  }

  compare(a: Operand, comparator: Comparator, b: Operand): Node {
    checkMachineType(comparator, typeOf(a));
    checkTypes(comparator, [b], [typeOf(a)]);
    return this.#intern(comparator, { kind: "compare", comparator }, "bool", [a, b]);
  }

  cast(kind: "convert" | "bitcast", type: SimpleType, operand: Operand): Node {
    checkMachineType(kind, typeOf(operand));
    return this.#intern(`${kind} ${type}`, { kind }, type, [operand]);
  }

  construct(type: Type, parts: readonly Operand[]): Node {
    checkTypes(
      "construct",
      parts,
      parts.map(() => partType(type)),
    );
    return this.#intern(typeName(type), { kind: "construct" }, type, parts);
  }

  part(whole: Node, place: number): Node {
    return this.#intern(`.${place}`, { kind: "part", place }, partType(whole.type), [whole]);
  }

  /** Loads of one address are one node, unless their `version` says that the array was written in between. */
  load(array: ArrayDeclaration, address: Index, version = 0): Node {
    return this.#intern(`${array.name}@${version}`, { kind: "load", array }, array.element, [address]);
  }

  /** At x, y and the layer. */
  loadTexel(texture: TextureDeclaration, at: readonly Index[]): Node {
    return this.#intern(`${texture.name}@`, { kind: "loadTexel", texture }, "color", at);
  }

  /** Of a library function or a generated one. It must have a result, and no effect. */
  call(callee: LibraryName | FunctionDefinition, ...operands: Operand[]): Node {
    const isLibrary = typeof callee === "string";
    const name = isLibrary ? callee : callee.name;
    const { result } = isLibrary ? LIBRARY[callee] : callee;
    if (!result) throw new Error(`fftgen has a bug: ${name} has no result`);
    checkTypes(name, operands, parameterTypes(callee));
    const op: Operator = isLibrary ? { kind: "library", name: callee } : { kind: "call", callee };
    return this.#intern(`${name}()`, op, result, operands);
  }

  /** A hook's result has the type of its first value. */
  hook(name: HookName, values: readonly Node[], position: readonly Index[]): Node {
    const coordinates = this.construct({ element: "u32", length: position.length }, position);
    return this.#intern(`${name} hook`, { kind: "hook", name }, values[0].type, [...values, coordinates]);
  }

  /** Adds a result to a fork. Unlike with `choose`, only one of the two values is computed. */
  join(fork: Fork, name: string, yes: Node, no: Node): Node {
    checkTypes("a fork", [no], [yes.type]);
    const place = fork.results.length;
    fork.results.push({ variable: this.variable(name, yes.type), yes, no });
    return this.#intern(`${name} joined`, { kind: "joined", fork, place }, yes.type, []);
  }

  /** What each accumulator holds after the loop. The counter's name must be the fold's own. */
  fold(fold: Fold): Node[] {
    return fold.accumulators.map(({ variable, initial, next }, place) => {
      checkTypes("fold", [initial, next], [variable.type, variable.type]);
      return this.#intern(`${fold.counter} fold ${place}`, { kind: "folded", fold, place }, variable.type, []);
    });
  }
}

export const parameterTypes = (callee: LibraryName | FunctionDefinition): readonly Type[] =>
  typeof callee === "string" ? LIBRARY[callee].parameters : callee.parameters.map(({ type }) => type);
