/**
 * Register pressure: the most 32-bit words that one invocation keeps alive, if a driver inlines every call and keeps the
 * order of the statements. Constants and uniforms take none.
 */
import type { ArrayDeclaration, Expression, FunctionDefinition, Statement } from "./kernel.ts";
import { partTypesOf, type Type } from "./types.ts";

/** A scalar is alive from the instruction that makes it to the last that reads it. */
interface Scalar {
  words: number;
  made: number;
  lastRead: number;
}

/** Parts of a vector or an array die one by one. */
type Value = Scalar | Value[];

type Scope = Map<string, Value>;

const NOTHING: Value = [];

class Liveness {
  readonly #realWords: number;
  readonly #scalars: Scalar[] = [];
  /** A driver computes an address once for all accesses to it, with its bounds check, and holds it meanwhile. */
  #addresses = new Map<string, Value>();
  #now = 0;

  constructor(realWords: number) {
    this.#realWords = realWords;
  }

  get peak(): number {
    const changes = new Int32Array(this.#now + 1);
    for (const { words, made, lastRead } of this.#scalars) {
      changes[made] += words;
      changes[lastRead] -= words;
    }
    let [alive, most] = [0, 0];
    for (const change of changes) {
      alive += change;
      most = Math.max(most, alive);
    }
    return most;
  }

  make(type: Type): Value {
    const parts = partTypesOf(type);
    if (parts) return parts.map((part) => this.make(part));
    const scalar = { words: type === "real" ? this.#realWords : 1, made: this.#now, lastRead: this.#now };
    this.#scalars.push(scalar);
    return scalar;
  }

  /** One instruction, which reads these values. */
  read(...values: Value[]): void {
    const mark = (value: Value): void => {
      if (Array.isArray(value)) value.forEach(mark);
      else value.lastRead = this.#now;
    };
    this.#now++;
    mark(values);
  }

  #address(array: ArrayDeclaration, address: Expression, scope: Scope): Value {
    const key = `${array.name} ${JSON.stringify(address)}`;
    let value = this.#addresses.get(key);
    if (!value) {
      this.read(this.#evaluate(address, scope));
      value = this.make("u32");
      this.#addresses.set(key, value);
    }
    return value;
  }

  #evaluate({ op, type, operands }: Expression, scope: Scope): Value {
    if (op.kind === "constant" || op.kind === "uniform") return NOTHING;
    if (op.kind === "variable") return scope.get(op.name) ?? NOTHING;
    const values = operands.map((operand) =>
      op.kind === "load" ? this.#address(op.array, operand, scope) : this.#evaluate(operand, scope),
    );
    if (op.kind === "construct") return values;
    if (op.kind === "part") return Array.isArray(values[0]) ? (values[0][op.place] ?? NOTHING) : values[0];
    if (op.kind === "call") return this.call(op.callee, values);
    const isFree =
      op.kind === "bitcast" ||
      (op.kind === "scale" && op.factor === -1) ||
      (op.kind === "library" && op.name === "fft_times_i");
    if (isFree) return values[0];
    this.read(...values);
    return this.make(type);
  }

  call({ parameters, body }: FunctionDefinition, values: Value[]): Value {
    return this.#run(body, new Map(parameters.map(({ name }, place) => [name, values[place]])));
  }

  /** The addresses of a block are not known after it. */
  #block(statements: Statement[], scope: Scope): void {
    const outer = this.#addresses;
    this.#addresses = new Map(outer);
    this.#run(statements, scope);
    this.#addresses = outer;
  }

  /** Gives what the statements return. */
  #run(statements: Statement[], scope: Scope): Value {
    const evaluate = (expression: Expression): Value => this.#evaluate(expression, scope);
    for (const statement of statements)
      switch (statement.kind) {
        case "define":
        case "declare":
          if (statement.value) scope.set(statement.name, evaluate(statement.value));
          break;
        case "assign": {
          // In a branch, the old value must survive until the two are joined.
          const { target, value } = statement;
          this.read(evaluate(value), evaluate(target));
          if (target.op.kind === "variable") scope.set(target.op.name, this.make(target.type));
          break;
        }
        case "store":
        case "atomic":
          this.read(evaluate(statement.value), this.#address(statement.array, statement.address, scope));
          break;
        case "storeTexel":
          this.read(evaluate(statement.value), ...statement.at.map(evaluate));
          break;
        case "invoke":
          if (typeof statement.callee !== "string") this.call(statement.callee, statement.operands.map(evaluate));
          break;
        case "branch":
          this.read(evaluate(statement.when));
          for (const block of [statement.body, statement.otherwise]) this.#block(block, scope);
          break;
        case "loop": {
          const [start, before] = [this.#now, this.#scalars.length];
          const counter = this.make("u32");
          scope.set(statement.counter, counter);
          this.#block(statement.body, scope);
          // The next turn reads again what came from outside, unless an assignment has replaced it.
          const current = new Set([...scope.values()].flat(3));
          const reread = this.#scalars.slice(0, before).filter((each) => each.lastRead > start && current.has(each));
          const carried = assignedIn(statement.body).map((name) => scope.get(name) ?? NOTHING);
          this.read(counter, evaluate(statement.count), reread, carried);
          break;
        }
        case "return":
          if (statement.value) return evaluate(statement.value);
      }
    return NOTHING;
  }
}

const assignedIn = (statements: Statement[]): string[] =>
  statements.flatMap((each) =>
    each.kind === "assign" && each.target.op.kind === "variable" ? each.target.op.name : [],
  );

/** Of a kernel's `main`, or of any function, whose parameters and result then count too. */
export function pressureOf(definition: FunctionDefinition, realWords: number): number {
  const liveness = new Liveness(realWords);
  const given = definition.parameters.map(({ type }) => liveness.make(type));
  liveness.read(liveness.call(definition, given));
  return liveness.peak;
}
