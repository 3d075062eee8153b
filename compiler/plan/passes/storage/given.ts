/** What lies in memory before a run: the user's arrays, tables, and the values that the set-up makes from constants. */
import type { Formula, OwnedBuffer } from "../../../../runtime/program.ts";
import { productOf } from "../../../math/number-theory.ts";
import { knownSize } from "../../../math/sizes.ts";
import type { Entries } from "../../../pipeline/computation.ts";
import { type Computation, idOfInput } from "../../../pipeline/computation.ts";
import { isView, nodesOf } from "../../../pipeline/graph/nodes.ts";
import { CURSORS, type Memory } from "../../../recipe/steps.ts";
import type { LoweredNode } from "../lowering/lowered-graph.ts";
import { arrayMemory, bytesOf, ownedMemory } from "./memory.ts";

export const isLeaf = ({ operation: { kind } }: LoweredNode): boolean => kind === "input" || kind === "table";

/** Whether a node makes another axis the fastest. */
function transposes({ operation, operands: [operand], shape }: LoweredNode): boolean {
  if (operation.kind !== "permute") return false;
  const [from, to] = [operand.shape, shape].map((sizes) => sizes.findLastIndex((size) => size !== 1));
  return to >= 0 && operation.order[to] !== from;
}

/**
 * The constant values that runs read, and that cost more to make than to load. A view of one costs nothing more, unless
 * it transposes: neighbouring invocations would then load from far apart.
 */
export function preparedNodes(roots: LoweredNode[], constants: Set<LoweredNode>): LoweredNode[] {
  const costly = new Set<LoweredNode>();
  for (const node of nodesOf(roots)) {
    const { kind } = node.operation;
    const isFree = isView(node) || ["number", "positions", "table", "pointwise"].includes(kind);
    if (!isFree || node.operands.some((operand) => costly.has(operand))) costly.add(node);
  }
  const isPrepared = (node: LoweredNode): boolean =>
    constants.has(node) && costly.has(node) && (!isView(node) || transposes(node));
  return nodesOf(roots, isPrepared).filter(isPrepared);
}

export class GivenArrays {
  readonly #computation: Computation;
  readonly #entries: Entries;
  readonly #prepared: Map<LoweredNode, Memory>;
  /** Tables lie end to end in one buffer for each type, which spares bindings. */
  readonly #tables = new Map<LoweredNode, Memory>();
  readonly #literals = new Map<string, { formulas: Formula[]; length: number }>();

  constructor(computation: Computation, entries: Entries, prepared: LoweredNode[], rowAlignment: number) {
    const { precision } = computation;
    this.#computation = computation;
    this.#entries = entries;
    this.#prepared = new Map(
      prepared.map((node, place) => [node, ownedMemory(`prepared${place}`, node, { precision, rowAlignment })]),
    );
  }

  prepared(node: LoweredNode): Memory | undefined {
    return this.#prepared.get(node);
  }

  leaf(node: LoweredNode): Memory {
    const { operation } = node;
    if (operation.kind === "input")
      return arrayMemory(this.#computation, idOfInput(this.#computation, operation.name), this.#entries);
    let memory = this.#tables.get(node);
    if (!memory && operation.kind === "table") {
      const buffer = `${operation.type}Literals`;
      const { formulas = [], length = 0 } = this.#literals.get(buffer) ?? {};
      memory = {
        ...ownedMemory(buffer, node, { precision: this.#computation.precision }),
        offset: length,
      };
      this.#literals.set(buffer, {
        formulas: [...formulas, operation.formula],
        length: length + productOf(operation.shape),
      });
      this.#tables.set(node, memory);
    }
    return memory as Memory;
  }

  /** The buffers that the plan owns for all this, by name, once the passes have asked for their tables. */
  get buffers(): Record<string, OwnedBuffer> {
    const states = Object.entries(this.#computation.arrays).filter(([, { role }]) => role === "state");
    const entryCount = (): number => productOf(this.#entries.shape.map(knownSize));
    const owned: [string, OwnedBuffer][] = [
      ...[...this.#prepared.values()].map((memory): [string, OwnedBuffer] => [
        memory.buffer,
        { kind: "constant", bytes: knownSize(bytesOf(memory).bytes) },
      ]),
      ...states.map(([id]): [string, OwnedBuffer] => {
        const { entryBytes } = bytesOf(arrayMemory(this.#computation, id, this.#entries));
        return [id, { kind: "state", bytes: knownSize(entryBytes) * entryCount() }];
      }),
      ...states.flatMap(([, { ring }]): [string, OwnedBuffer][] =>
        ring ? [[CURSORS.buffer, { kind: "state", bytes: 4 * CURSORS.words * entryCount() }]] : [],
      ),
      ...[...this.#literals].map(([buffer, { formulas }]): [string, OwnedBuffer] => [
        buffer,
        { kind: "literals", complex: buffer === "complexLiterals", formulas },
      ]),
    ];
    return Object.fromEntries(owned);
  }
}
