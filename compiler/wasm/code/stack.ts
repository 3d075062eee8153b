/**
 * From a function's graph to code for the stack machine. What no effect needs is dropped. A value that is used once
 * is computed where it is used, and any other is kept in a local, which is used again afterwards.
 */
import { type Bytes, ENCODED, type FunctionCode, unsigned } from "./binary.ts";
import type { Block, Callee, FunctionBuilder, Node } from "./function.ts";
import type { Opcode, ValueType } from "./opcodes.ts";

const isEffect = ({ type }: Node): boolean => type === undefined;
/** Constants, parameters and counters are named anew at each use. */
const isFree = ({ opcode, isPinned }: Node): boolean => opcode === "i32.const" || (opcode === "local.get" && !isPinned);
/** A load waits for its first use, so that it takes no register before. */
const isLoad = ({ opcode }: Node): boolean => opcode === "v128.load";

/** For each node by its id: how often it is used, and whether in a block inside its own. */
export function countUses({ body, nodeCount }: FunctionBuilder): { uses: Uint32Array; escapes: Uint8Array } {
  const [uses, escapes] = [new Uint32Array(nodeCount), new Uint8Array(nodeCount)];
  const visit = ({ nodes }: Block): void => {
    for (let place = nodes.length - 1; place >= 0; place--) {
      const node = nodes[place];
      if (!isEffect(node) && uses[node.id] === 0) continue;
      node.blocks?.forEach(visit);
      for (const { id, block } of node.operands) {
        uses[id]++;
        if (block !== node.block) escapes[id] = 1;
      }
    }
  };
  visit(body);
  return { uses, escapes };
}

export function stackCode(builder: FunctionBuilder, numberOf: (callee: Callee) => number): FunctionCode {
  const { uses, escapes } = countUses(builder);
  const parameters = builder.parameters.length;
  const locals = [...builder.variables];
  const unused: Record<ValueType, number[]> = { i32: [], f32: [], f64: [], v128: [] };
  const localOf = new Int32Array(builder.nodeCount).fill(-1);
  const instructions: number[] = [];

  function write(opcode: Opcode, immediates: Bytes = []): void {
    for (const byte of ENCODED[opcode]) instructions.push(byte);
    for (const byte of immediates) instructions.push(byte);
  }

  function compute(node: Node): void {
    const { opcode, immediates, operands } = node;
    for (const operand of operands) push(operand);
    write(opcode, typeof immediates === "object" ? immediates : unsigned(numberOf(immediates)));
  }

  function keep(node: Node, opcode: "local.set" | "local.tee"): void {
    const type = node.type as ValueType;
    localOf[node.id] = unused[type].pop() ?? parameters + locals.push(type) - 1;
    write(opcode, unsigned(localOf[node.id]));
  }

  const release = ({ id, type }: Node): number => unused[type as ValueType].push(localOf[id]);

  function push(node: Node): void {
    const { id } = node;
    uses[id]--;
    if (localOf[id] < 0) {
      compute(node);
      if (uses[id] > 0 && !isFree(node)) keep(node, "local.tee");
      return;
    }
    write("local.get", unsigned(localOf[id]));
    if (uses[id] === 0 && !escapes[id]) release(node);
  }

  function writeEffect(node: Node): void {
    const [first, second] = node.blocks ?? [];
    const isAlwaysTaken = node.opcode === "if" && node.operands[0].value !== undefined;
    if (!isAlwaysTaken) compute(node);
    if (first) writeBlock(first);
    if (second) write("else");
    if (second) writeBlock(second);
    if (first && !isAlwaysTaken) write("end");
  }

  function writeBlock({ nodes }: Block): void {
    for (const node of nodes) {
      const { id } = node;
      if (isEffect(node)) writeEffect(node);
      else if (uses[id] > 0 && !isFree(node) && (node.isPinned || escapes[id] || (uses[id] > 1 && !isLoad(node)))) {
        compute(node);
        keep(node, "local.set");
      }
    }
    // An inner loop may come back to these after their last use in the code.
    for (const node of nodes) if (escapes[node.id] && localOf[node.id] >= 0) release(node);
  }

  writeBlock(builder.body);
  write("end");
  return { parameters, locals, instructions };
}
