/**
 * The optimizing compiler of Node 20 keeps loads and stores in order, but does arithmetic as late as it can. So it would
 * issue all the loads of a large butterfly first, and spill most of them. An *anchor* is a store that nothing reads: it
 * makes a value be computed before the next load, so that its operands leave their registers. A stage of radix 7 to 13
 * gains 10 to 20% there, and loses 3% in an engine that keeps the order by itself.
 */
import type { Block, FunctionBuilder, Node } from "./function.ts";
import { UNALIGNED } from "./opcodes.ts";
import { countUses } from "./stack.ts";

/** A block with no more loads has a register for each. */
const MOST_LOADS = 16;
/** A value is anchored once it is made from so many loads. One that is used only once is part of a longer expression. */
const LOADS_PER_ANCHOR = { shared: 3, usedOnce: 8 };

const isLoad = ({ opcode }: Node): boolean => opcode.startsWith("v128.load");

/** `spare` is the address of a vector that nothing else uses. */
export function addAnchors(code: FunctionBuilder, spare: Node): void {
  const { uses } = countUses(code);
  /** For each node by its id: the loads that it is made from, as far as no anchor lies between. */
  const loadsOf = new Uint32Array(code.nodeCount);
  const visit = (block: Block): void => {
    const { nodes } = block;
    for (const { blocks } of nodes) blocks?.forEach(visit);
    if (nodes.filter((node) => uses[node.id] > 0 && isLoad(node)).length <= MOST_LOADS) return;
    block.nodes = [];
    for (const node of nodes) {
      const { id, type, operands } = node;
      block.nodes.push(node);
      if (type !== "v128" || uses[id] === 0) continue;
      let loads = Number(isLoad(node));
      for (const operand of operands) if (operand.block === block) loads += loadsOf[operand.id];
      if (loads < LOADS_PER_ANCHOR[uses[id] > 1 ? "shared" : "usedOnce"]) loadsOf[id] = loads;
      else code.effect("v128.store", [spare, node], [UNALIGNED, 0], block);
    }
  };
  visit(code.body);
}
