/** One buffer of a kernel. A buffer that outgrows a binding is spread over several, its *parts*. */
import { LimitError } from "../../../runtime/errors.ts";
import { choose, equal, within } from "../../ir/condition.ts";
import { Graph, type Node } from "../../ir/graph.ts";
import { type Index, index, type Lookup, least, lookup, quotient, sum, variable } from "../../ir/integer.ts";
import type { ArrayDeclaration, AtomicKind, FunctionDefinition } from "../../ir/kernel.ts";
import { Scheduler } from "../../ir/scheduler.ts";
import { range } from "../../math/number-theory.ts";

export type BufferType = Pick<ArrayDeclaration, "element" | "writable" | "atomic" | "narrow"> & {
  space: "buffer" | "table";
};

const MOST_PARTS = 64;

/** The parameters of the functions that find an address's part at run time. */
const ADDRESS = { name: "i", type: "u32" } as const;
const VALUE = "value";

/** A plain store, or the atomic operation that combines the value with what is there. */
type WriteKind = "write" | AtomicKind;

function writePart(
  code: Scheduler,
  kind: WriteKind,
  part: ArrayDeclaration,
  address: Index,
  value: Node | Index,
): void {
  if (kind === "write") code.store(part, address, value);
  else code.atomic(kind, part, address, value);
}

export class Storage {
  readonly parts: ArrayDeclaration[];
  readonly #buffer: string;
  readonly #type: BufferType;
  readonly #elementsInPart: number;
  #reader?: FunctionDefinition;
  readonly #writers: Partial<Record<WriteKind, FunctionDefinition>> = {};

  constructor(buffer: string, type: BufferType, parts: number, elementsInPart: number) {
    if (parts > MOST_PARTS)
      throw new LimitError(`The ${buffer} would need ${parts} bindings on this target. Use a smaller transform.`);
    this.parts = range(parts).map((part) => ({ ...type, name: `fft_${buffer}${parts > 1 ? `_part${part}` : ""}` }));
    this.#buffer = buffer;
    this.#type = type;
    this.#elementsInPart = elementsInPart;
  }

  read(graph: Graph, address: Index): Node {
    const [by, place] = this.#lookup(address);
    return by.kind === "load" ? graph.load(by.array, place) : graph.call(by.callee, place);
  }

  /** From a buffer of u32, none of which is above `max`. */
  readIndex(address: Index, max: number): Index {
    return lookup(...this.#lookup(address), max);
  }

  write(code: Scheduler, address: Index, value: Node | Index, kind: WriteKind = "write"): void {
    const part = this.#knownPart(address);
    if (part === undefined) {
      this.#writers[kind] ??= this.#writerFunction(kind);
      code.invoke(this.#writers[kind], address, value);
    } else writePart(code, kind, this.parts[part], this.#inPart(address, part), value);
  }

  #lookup(address: Index): [by: Lookup, address: Index] {
    const part = this.#knownPart(address);
    if (part !== undefined) return [{ kind: "load", array: this.parts[part] }, this.#inPart(address, part)];
    this.#reader ??= this.#readerFunction();
    return [{ kind: "call", callee: this.#reader }, address];
  }

  /** The part, if the address's whole range lies in one. The last part takes all that is left. */
  #knownPart({ min, max }: Index): number | undefined {
    const last = this.parts.length - 1;
    if (last === 0) return 0;
    const partOf = (address: number): number => Math.max(0, Math.min(Math.floor(address / this.#elementsInPart), last));
    return partOf(min) === partOf(max) ? partOf(min) : undefined;
  }

  #inPart(address: Index, part: number): Index {
    return sum(address, -part * this.#elementsInPart);
  }

  /** A chain of branches, which runs `access` for the part that holds the function's address. */
  #branchByPart(code: Scheduler, access: (part: ArrayDeclaration, address: Index) => void, part = 0): void {
    const address = variable(ADDRESS.name);
    const here = (): void => access(this.parts[part], this.#inPart(address, part));
    const later = (): void => this.#branchByPart(code, access, part + 1);
    if (part === this.parts.length - 1) here();
    else code.branch(within(address, (part + 1) * this.#elementsInPart) || [], here, later);
  }

  /** Loads from every part, at address 0 in all but the right one, and selects that one's value. */
  #selectByPart(graph: Graph): Node {
    const address = variable(ADDRESS.name);
    const holder = least(quotient(address, this.#elementsInPart), this.parts.length - 1);
    const loadFrom = (part: number): Node =>
      graph.load(this.parts[part], choose(equal(holder, part), this.#inPart(address, part), index(0)));
    return range(this.parts.length - 1).reduce((earlier, previous) => {
      const holds = equal(holder, previous + 1);
      return holds ? graph.choose(holds, loadFrom(previous + 1), earlier) : earlier;
    }, loadFrom(0));
  }

  /** Behind branches, each load waits for the one before. Loading from every part is faster, but could race with a store. */
  #readerFunction(): FunctionDefinition {
    const [graph, code] = [new Graph(), new Scheduler()];
    if (this.#type.writable) this.#branchByPart(code, (part, address) => code.return(graph.load(part, address)));
    else code.return(this.#selectByPart(graph));
    return {
      name: `fft_read_${this.#buffer}`,
      parameters: [ADDRESS],
      result: this.#type.element,
      body: code.statements,
    };
  }

  #writerFunction(kind: WriteKind): FunctionDefinition {
    const code = new Scheduler();
    const { element } = this.#type;
    const value = new Graph().variable(VALUE, element);
    this.#branchByPart(code, (part, address) => writePart(code, kind, part, address, value));
    const parameters = [ADDRESS, { name: VALUE, type: element }];
    return { name: `fft_${kind}_${this.#buffer}`, parameters, body: code.statements };
  }
}
