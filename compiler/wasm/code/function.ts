/**
 * One function of a module, as a graph of instructions in nested blocks. Equal instructions are one node, and each
 * lies in the outermost block that its operands allow, so that what a loop does not change is computed before it.
 */
import { type Bytes, EMPTY_BLOCK, signed, unsigned } from "./binary.ts";
import { OPCODES, type Opcode, type ValueType } from "./opcodes.ts";

export interface Block {
  /** Instructions move out of a `loop`, and out of a `guarded` block, but never out of a `branch`. */
  kind: "loop" | "guarded" | "branch";
  parent?: Block;
  depth: number;
  /** In the order that they were made. */
  nodes: Node[];
  isOpen: boolean;
}

/** An import by its name, or one of the module's own functions by its place. */
export type Callee = string | number;

export interface Node {
  id: number;
  opcode: Opcode;
  /** A call has its callee, whose number depends on what the whole module imports. */
  immediates: Bytes | Callee;
  operands: readonly Node[];
  type?: ValueType;
  block: Block;
  /** Whether it must stay in its place among its neighbours, as it reads or changes something that changes. */
  isPinned: boolean;
  /** Of an `i32.const`. */
  value?: number;
  /** Of a loop or a branch. */
  blocks?: Block[];
}

/** A local that is assigned to. */
export interface Variable {
  local: number;
  type: ValueType;
}

const NONE: readonly never[] = [];

export class FunctionBuilder {
  readonly body: Block = { kind: "branch", depth: 0, nodes: [], isOpen: true };
  readonly parameters: Node[] = [];
  /** The types of its variables, whose numbers follow those of the parameters. */
  readonly variables: ValueType[] = [];
  /** The functions of `Math` that it calls, each with the count of its parameters. */
  readonly imports = new Map<string, number>();
  nodeCount = 0;
  /** The innermost block that is open. */
  block = this.body;
  readonly #known = new Map<string, Node>();
  readonly #constants = new Map<number, Node>();

  constructor(parameters: number) {
    for (let local = 0; local < parameters; local++) this.parameters.push(this.#steady(local));
  }

  #add(
    block: Block,
    opcode: Opcode,
    immediates: Node["immediates"],
    operands: readonly Node[],
    isPinned: boolean,
  ): Node {
    const { type } = OPCODES[opcode];
    const id = this.nodeCount++;
    const node: Node = { id, opcode, immediates, operands, type, block, isPinned, value: undefined, blocks: undefined };
    block.nodes.push(node);
    return node;
  }

  /** An i32 local that keeps its value throughout this block. */
  #steady(local: number): Node {
    return Object.assign(this.#add(this.block, "local.get", unsigned(local), NONE, false), { type: "i32" });
  }

  /** Only scalars stop between a guarded block and its loop: the guard is made of them, and vectors would wait in registers. */
  #home(operands: readonly Node[], isVector: boolean): Block {
    let depth = 0;
    for (const operand of operands) depth = Math.max(depth, operand.block.depth);
    let home = this.block;
    for (let block = home; block.depth > depth && block.kind !== "branch"; block = block.parent as Block)
      if (block.kind === "loop" || !isVector) home = block.parent as Block;
    return home;
  }

  #shared(key: string, make: () => Node): Node {
    let node = this.#known.get(key);
    if (!node?.block.isOpen) {
      node = make();
      this.#known.set(key, node);
    }
    return node;
  }

  /** An instruction that has no effect, and whose result depends on its operands alone. With `stays`, it is not moved out. */
  pure(opcode: Opcode, operands: readonly Node[], immediates: Node["immediates"] = NONE, stays = false): Node {
    let key = immediates === NONE ? opcode : `${opcode}${immediates}`;
    for (const { id } of operands) key += ` ${id}`;
    return this.#shared(key, () => {
      const home = stays ? this.block : this.#home(operands, OPCODES[opcode].type === "v128");
      return this.#add(home, opcode, immediates, operands, false);
    });
  }

  op(opcode: Opcode, ...operands: Node[]): Node {
    return this.pure(opcode, operands);
  }

  i32(number: number): Node {
    const value = number | 0;
    let node = this.#constants.get(value);
    if (!node) {
      node = Object.assign(this.#add(this.body, "i32.const", signed(value), NONE, false), { value });
      this.#constants.set(value, node);
    }
    return node;
  }

  /** Calls a function of `Math`, on doubles. */
  math(name: string, operands: readonly Node[]): Node {
    this.imports.set(name, operands.length);
    return Object.assign(this.pure("call", operands, name), { type: "f64" });
  }

  call(place: number, operands: readonly Node[]): void {
    this.#add(this.block, "call", place, operands, true);
  }

  /** A load from memory that this function also writes. Those of one `version` are shared. */
  pinnedLoad(opcode: Opcode, address: Node, immediates: Bytes, version: number): Node {
    return this.#shared(`${opcode}${immediates} ${address.id} ${this.block.depth}@${version}`, () =>
      this.#add(this.block, opcode, immediates, [address], true),
    );
  }

  effect(opcode: Opcode, operands: readonly Node[] = NONE, immediates: Bytes = NONE, block = this.block): Node {
    return this.#add(block, opcode, immediates, operands, true);
  }

  declare(type: ValueType): Variable {
    return { local: this.parameters.length + this.variables.push(type) - 1, type };
  }

  read({ local, type }: Variable): Node {
    return Object.assign(this.effect("local.get", NONE, unsigned(local)), { type });
  }

  assign({ local }: Variable, value: Node): void {
    this.effect("local.set", [value], unsigned(local));
  }

  #nested(kind: Block["kind"], write: () => void): Block {
    const parent = this.block;
    const block: Block = { kind, parent, depth: parent.depth + 1, nodes: [], isOpen: true };
    this.block = block;
    write();
    block.isOpen = false;
    this.block = parent;
    return block;
  }

  #if(when: Node, blocks: Block[]): void {
    this.effect("if", [when], [EMPTY_BLOCK]).blocks = blocks;
  }

  branch(when: Node, body: () => void, otherwise?: () => void): void {
    if (when.value !== undefined) (when.value ? body : otherwise)?.();
    else this.#if(when, [this.#nested("branch", body), ...(otherwise ? [this.#nested("branch", otherwise)] : [])]);
  }

  /** A branch whose conditions are known only once its body is written. They must all lie outside of it. */
  guarded(body: () => Node[], otherwise: () => void): void {
    let conditions: Node[] = [];
    const block = this.#nested("guarded", () => {
      conditions = body();
    });
    if (conditions.length === 0) this.#if(this.i32(1), [block]);
    else {
      const when = conditions.reduce((a, b) => this.op("i32.and", a, b));
      this.#if(when, [block, this.#nested("branch", otherwise)]);
    }
  }

  /** The counter goes from zero to below `end`. */
  loop(end: Node, body: (counter: Node) => void): void {
    this.branch(end, () => {
      const variable = this.declare("i32");
      this.assign(variable, this.i32(0));
      const block = this.#nested("loop", () => {
        const counter = this.#steady(variable.local);
        body(counter);
        const next = this.op("i32.add", counter, this.i32(1));
        this.assign(variable, next);
        this.effect("br_if", [this.op("i32.lt_u", next, end)], unsigned(0));
      });
      this.effect("loop", NONE, [EMPTY_BLOCK]).blocks = [block];
    });
  }
}
