/** Writes lazy nodes as steps. The names of a node's axes come from whatever reads it. */
import { sameShape } from "../../../math/sizes.ts";
import { type ComplexNumber, numberOf } from "../../../pipeline/arrays/numbers.ts";
import type { ArrayNode } from "../../../pipeline/graph/nodes.ts";
import { gatherMapOf } from "../../../recipe/maps.ts";
import type { Field, Memory, Operand, Term, ViewStep } from "../../../recipe/steps.ts";
import { dimsOf, type LoweredNode } from "../lowering/lowered-graph.ts";

/** What a reader needs of the pass that it writes for. */
export interface Sources {
  /** Where a node's values already lie, unless it is still to be computed. */
  find(node: LoweredNode, names: string[]): Memory | Field | undefined;
  has(node: LoweredNode): boolean;
  /** An array of a node's shape that holds nothing. */
  blank(node: LoweredNode, names: string[]): Memory;
  /** How well a node suits as a chain's own data, the *streamed* operand. Below 1 it cannot be that. */
  merit(node: LoweredNode): number;
  /** Called for each node that the pass computes, to record its line of source. */
  note(node: LoweredNode): void;
}

/** Passes are stored as JSON, which has no NaN or infinity. */
function spelled({ re, im }: ComplexNumber): { re: number | string; im: number | string } {
  const spell = (value: number): number | string => (Number.isFinite(value) ? value : String(value));
  return { re: spell(re), im: spell(im) };
}

export class Reader {
  readonly #sources: Sources;
  #freshNames = 0;

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  freshName(): string {
    return `index${this.#freshNames++}`;
  }

  /** A broadcast axis gets a fresh name. No step sets that dimension, so its position is 0. */
  #namesOf(operand: LoweredNode, user: LoweredNode, names: string[]): string[] {
    return names.map((name, axis) => (operand.shape[axis] === 1 && user.shape[axis] !== 1 ? this.freshName() : name));
  }

  #isInline(node: LoweredNode): boolean {
    return node.operation.kind === "pointwise" && !this.#sources.has(node);
  }

  /** Of the arrays that a pointwise expression reads, the one to be its chain's own data. */
  streamedOperand(root: LoweredNode): LoweredNode | undefined {
    const reached = new Set(root.operands);
    for (const node of reached) if (this.#isInline(node)) for (const operand of node.operands) reached.add(operand);
    const whole = [...reached].filter((node) => !this.#isInline(node) && sameShape(node.shape, root.shape));
    const merits = whole.map((node) => this.#sources.merit(node));
    const best = Math.max(...merits);
    return best >= 1 ? whole[merits.lastIndexOf(best)] : undefined;
  }

  /** The step that makes a pointwise node or a hook's result, where the data so far is `streamed`. */
  pointwiseStep(root: LoweredNode, names: string[], streamed?: LoweredNode): ViewStep {
    const { operation, operands, type } = root;
    this.#sources.note(root);
    if (operation.kind === "hook") {
      const at = names.map((name) => [{ name, weight: 1 }]);
      return { kind: "hook", name: operation.name, complex: type === "complex", at };
    }
    const terms: Term[] = [];
    const places = new Map<LoweredNode, number>();
    const termOf = (node: LoweredNode): Term => {
      const { operation, type } = node;
      const literal = numberOf(node as ArrayNode);
      if (node === streamed) return { kind: "streamed", type };
      if (literal) return { kind: "number", type, ...spelled(literal) };
      if (operation.kind !== "pointwise" || (node !== root && !this.#isInline(node)))
        return { kind: "operand", type, operand: this.read(node, this.#namesOf(node, root, names)) };
      this.#sources.note(node);
      return { kind: "call", type, name: operation.name, of: node.operands.map(placeOf) };
    };
    const placeOf = (node: LoweredNode): number => {
      const place = places.get(node) ?? terms.push(termOf(node)) - 1;
      places.set(node, place);
      return place;
    };
    if (operation.kind === "productHook") {
      const at = operation.at.map((digits) => digits.map(({ axis, weight }) => ({ name: names[axis], weight })));
      terms.push({ kind: "productHook", type, at, of: operands.map(placeOf) });
    } else placeOf(root);
    return { kind: "expression", terms };
  }

  /** The step that makes a view from its operand, and the names that the operand's axes then need. */
  #viewStep({ operation, operands: [operand], shape }: LoweredNode, names: string[]): [ViewStep[], string[]] {
    if (operation.kind === "permute") {
      const { order } = operation;
      return [[], operand.shape.map((_, axis) => names[order.indexOf(axis)] ?? this.freshName())];
    }
    if (operation.kind === "remap") {
      const { axis, digits } = operation;
      const inner = names.slice(axis, axis + digits.length);
      const outer = { name: inner[inner.length - 1], size: operand.shape[axis] };
      return [
        [{ kind: "gather", map: gatherMapOf(operation, outer, inner) }],
        names.toSpliced(axis, digits.length, outer.name),
      ];
    }
    if (operation.kind !== "merge") throw new Error(`fftgen has a bug: a ${operation.kind} is read as a view`);
    const { axis, count } = operation;
    const from = operand.shape.slice(axis, axis + count).map((size) => ({ name: this.freshName(), size }));
    const step: ViewStep = { kind: "reshape", from, to: [{ name: names[axis], size: shape[axis] }] };
    return [[step], names.toSpliced(axis, 1, ...from.map(({ name }) => name))];
  }

  /** Computes a lazy node, even if it is stored elsewhere. */
  compute(node: LoweredNode, names: string[]): Operand {
    const { operation, operands, type } = node;
    const after = (before: Operand, steps: ViewStep[]): Operand => ({ ...before, steps: [...before.steps, ...steps] });
    const blank = (): Operand => ({ source: this.#sources.blank(node, names), steps: [] });
    const alone = (term: Term): Operand => after(blank(), [{ kind: "expression", terms: [term] }]);
    switch (operation.kind) {
      case "number":
        return alone({ kind: "number", type, ...spelled(operation) });
      case "size":
        return alone({ kind: "size", type, size: operation.size });
      case "positions":
        return alone({ kind: "position", type, dim: dimsOf({ node, names })[0].name });
      case "hook":
        return after(this.read(operands[0], names), [this.pointwiseStep(node, names)]);
      case "pointwise":
      case "productHook": {
        const streamed = this.streamedOperand(node);
        // The other operands are read first, because a pass computes its fields in the order that they are asked for.
        const step = this.pointwiseStep(node, names, streamed);
        return after(streamed ? this.read(streamed, names) : blank(), [step]);
      }
      default: {
        this.#sources.note(node);
        const [steps, beneath] = this.#viewStep(node, names);
        return after(this.read(operands[0], beneath), steps);
      }
    }
  }

  read(node: LoweredNode, names: string[]): Operand {
    const source = this.#sources.find(node, names);
    return source ? { source, steps: [] } : this.compute(node, names);
  }
}
