/**
 * Cuts a kernel at its barriers into *phases*. Within a phase the invocations are independent, so each phase becomes a
 * loop over them. What a phase needs from an earlier one is computed again if it comes from indices and tables, and
 * otherwise handed on through work memory.
 */
import { type ArrayDeclaration, type Expression, type Kernel, type Statement, THREAD } from "../ir/kernel.ts";
import { expression, named } from "../ir/scheduler.ts";
import { partTypesOf, type SimpleType, type Type } from "../ir/types.ts";
import { walk } from "../ir/walk.ts";
import { SliceFinder } from "./slices.ts";

export interface Phase {
  kind: "phase";
  /** For each invocation. */
  body: Statement[];
  /** The first so many are all that store a result, or hand something on to one that does. It may be none. */
  invocations: number;
}

/** A loop that has barriers inside. */
export interface Turns {
  kind: "turns";
  counter: string;
  count: number;
  parts: (Phase | Turns)[];
}

type Naming = Extract<Statement, { kind: "define" | "declare" }>;

/** A name from the outermost block of a phase. */
interface Definition {
  statement: Naming;
  phase: Phase;
  type: Type;
  isPerThread: boolean;
  /** Whether it depends on the data, or on a variable. */
  isData: boolean;
  canRecompute: boolean;
}

/** A value that goes through work memory: how a phase gets it and leaves it, and the phases that do. */
interface HandedOn {
  restored: Expression;
  saves: Statement[];
  readers: Phase[];
  writers: Phase[];
}

function contains(statement: Statement, ...kinds: Statement["kind"][]): boolean {
  if (statement.kind !== "branch" && statement.kind !== "loop") return kinds.includes(statement.kind);
  const inside = statement.kind === "branch" ? [...statement.body, ...statement.otherwise] : statement.body;
  return inside.some((each) => contains(each, ...kinds));
}

const writesMemory = (statement: Statement): boolean =>
  contains(statement, "store") || (statement.kind === "invoke" && typeof statement.callee !== "string");

function assignedIn(statements: readonly Statement[]): Set<string> {
  const names = new Set<string>();
  const rootOf = ({ op, operands }: Expression): string => (op.kind === "variable" ? op.name : rootOf(operands[0]));
  const branching = statements.filter((statement) => contains(statement, "assign"));
  walk(branching, { statement: (each) => each.kind === "assign" && names.add(rootOf(each.target)) });
  return names;
}

function addNamesIn(statement: Statement, names: Set<string>): Set<string> {
  walk([statement], { expression: ({ op }) => op.kind === "variable" && names.add(op.name) });
  return names;
}

class PhaseCutter {
  /** The work memory in which values are handed on. */
  readonly arrays: ArrayDeclaration[] = [];
  readonly #invocations: number;
  readonly #phases: Phase[] = [];
  readonly #definitions = new Map<string, Definition>();
  readonly #handedOn = new Map<string, HandedOn>();

  constructor({ invocations }: Kernel) {
    this.#invocations = invocations;
  }

  #note(statement: Naming, phase: Phase): void {
    const isVariable = statement.kind === "declare";
    let [isPerThread, isData, readsChanging] = [isVariable, isVariable, isVariable];
    walk([statement], {
      expression: ({ op, type }) => {
        const source = op.kind === "variable" ? this.#definitions.get(op.name) : undefined;
        isPerThread ||= source?.isPerThread || (op.kind === "variable" && op.name === THREAD);
        isData ||= source?.isData || (op.kind === "load" && op.array.space !== "table" && type !== "u32");
        readsChanging ||= source?.statement.kind === "declare" || (op.kind === "load" && op.array.writable);
        // A generated function may read a buffer.
        readsChanging ||= op.kind === "call";
      },
    });
    const type = isVariable ? statement.type : statement.value.type;
    const canRecompute = !readsChanging && (!isData || statement.value?.op.kind === "load");
    this.#definitions.set(statement.name, { statement, phase, type, isPerThread, isData, canRecompute });
  }

  cut(statements: readonly Statement[]): (Phase | Turns)[] {
    const parts: (Phase | Turns)[] = [];
    const begin = (): Phase => {
      const phase: Phase = { kind: "phase", body: [], invocations: 0 };
      parts.push(phase);
      this.#phases.push(phase);
      return phase;
    };
    let phase = begin();
    for (const statement of statements) {
      // A return ends a workgroup that has no tile, and a CPU starts none of those.
      if (contains(statement, "return")) continue;
      if (!contains(statement, "barrier")) {
        phase.body.push(statement);
        if (statement.kind === "define" || statement.kind === "declare") this.#note(statement, phase);
      } else {
        if (statement.kind === "loop" && statement.count.op.kind === "constant") {
          const { counter, body } = statement;
          parts.push({ kind: "turns", counter, count: statement.count.op.value, parts: this.cut(body) });
        } else if (statement.kind !== "barrier") throw new Error("fftgen has a bug: a barrier is not always reached");
        phase = begin();
      }
    }
    return parts;
  }

  /** Gives each number of the value an array, with a place for each invocation if they differ. */
  #handOn(name: string, { type, isPerThread }: Definition): HandedOn {
    const known = this.#handedOn.get(name);
    if (known) return known;
    const address = isPerThread ? named(THREAD, "u32") : expression({ kind: "constant", value: 0 }, "u32");
    const saves: Statement[] = [];
    const through = (value: Expression): Expression => {
      const parts = partTypesOf(value.type)?.map((part, place) => expression({ kind: "part", place }, part, [value]));
      if (parts) return expression({ kind: "construct" }, value.type, parts.map(through));
      const element = value.type === "f32" ? "real" : (value.type as SimpleType);
      const [length, arrayName] = [this.#invocations, `handed${this.arrays.length}`];
      const array: ArrayDeclaration = { name: arrayName, space: "workgroup", element, writable: true, length };
      this.arrays.push(array);
      saves.push({ kind: "store", array, address, value });
      return expression({ kind: "load", array }, value.type, [address]);
    };
    const handedOn = { restored: through(named(name, type)), saves, readers: [], writers: [] };
    this.#handedOn.set(name, handedOn);
    return handedOn;
  }

  /** The statements that give a phase these names, as far as they come from other phases. */
  #imports(names: Iterable<string>, phase: Phase): Statement[] {
    const imports: Statement[] = [];
    const done = new Set<string>();
    const add = (name: string): void => {
      const definition = this.#definitions.get(name);
      if (!definition || definition.phase === phase || done.has(name)) return;
      done.add(name);
      const { statement, canRecompute } = definition;
      const handedOn = canRecompute ? undefined : this.#handOn(name, definition);
      if (!handedOn) addNamesIn(statement, new Set()).forEach(add);
      else handedOn.readers.push(phase);
      imports.push(handedOn ? { ...statement, value: handedOn.restored } : statement);
    };
    for (const name of names) add(name);
    return imports;
  }

  /** Drops the definitions that nothing in the phase needs, and adds those from earlier phases. */
  #complete(phase: Phase, assigned: Set<string>): void {
    const needed = new Set(assigned);
    const kept: Statement[] = [];
    const own = phase.body.flatMap((each) => (each.kind === "define" || each.kind === "declare" ? [each.name] : []));
    const handedOn = [...new Set([...own, ...assigned])].flatMap((name) => this.#handedOn.get(name) ?? []);
    for (const { writers } of handedOn) writers.push(phase);
    const stores = phase.body.filter(writesMemory);
    for (const statement of [...phase.body, ...handedOn.flatMap(({ saves }) => saves)].reverse()) {
      if (statement.kind === "define" && !needed.has(statement.name)) continue;
      addNamesIn(statement, needed);
      kept.push(statement);
    }
    if (stores.length + handedOn.length === 0) return;
    phase.body = [...this.#imports(needed, phase), ...kept.reverse()];
    const finder = new SliceFinder(phase.body);
    for (const each of stores) {
      const end = each.kind === "branch" && each.otherwise.length === 0 ? finder.endOf(each.when) : this.#invocations;
      phase.invocations = Math.max(phase.invocations, Math.min(end, this.#invocations));
    }
  }

  /** Gives each phase as many invocations as those that it hands values on to. Tells whether any needed more. */
  #widen(): boolean {
    let hasWidened = false;
    for (const { readers, writers } of this.#handedOn.values()) {
      const needed = Math.max(...readers.map(({ invocations }) => invocations));
      for (const writer of writers.filter(({ invocations }) => invocations < needed)) {
        writer.invocations = needed;
        hasWidened = true;
      }
    }
    return hasWidened;
  }

  /** From the last phase back, since what a phase must hand on depends on the later ones. */
  completeAll(): void {
    for (const phase of this.#phases.toReversed()) {
      const assigned = assignedIn(phase.body);
      // In a loop, an earlier phase may read what this one assigns.
      for (const name of assigned) {
        const definition = this.#definitions.get(name);
        if (definition && definition.phase !== phase) this.#handOn(name, definition);
      }
      this.#complete(phase, assigned);
    }
    while (this.#widen());
  }
}

/** The arrays are the work memory in which values are handed on. */
export function phasesOf(kernel: Kernel): { parts: (Phase | Turns)[]; arrays: ArrayDeclaration[] } {
  const cutter = new PhaseCutter(kernel);
  const parts = cutter.cut(kernel.main.body);
  cutter.completeAll();
  return { parts, arrays: cutter.arrays };
}
