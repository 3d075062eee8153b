/** Runs statements when the pipeline is compiled: loops are unrolled, calls are inlined, and one branch is taken. */
import { bindArguments } from "../library/signature.ts";
import { SOURCE_LIMITS } from "../limits.ts";
import { getAttribute, setAttribute } from "../names/attributes.ts";
import type { Namespace } from "../names/modules.ts";
import { getItem, iterate, setItem } from "../operators/indexing.ts";
import { inPlaceResult, update } from "../operators/operators.ts";
import { type Place, refuse, refuseLimit } from "../refusal.ts";
import type { Expression, FunctionSyntax, Statement } from "../syntax/tree.ts";
import type { Context } from "../values/context.ts";
import { NdArray } from "../values/ndarray.ts";
import { Callable, describe, type Value } from "../values/values.ts";
import { assign, type Evaluator, evaluateExpression, holds } from "./expressions.ts";
import { imported } from "./imports.ts";
import { Scope } from "./scope.ts";

/** How a statement ends, where it does not go on to the next. */
type Jump = { kind: "break" | "continue" } | { kind: "return"; value: Value };

type Of<Kind> = Extract<Statement, { kind: Kind }>;

export class Interpreter implements Evaluator {
  readonly context: Context;
  readonly namespace: Namespace;
  #depth = 0;
  #calls = 0;

  constructor(context: Context, namespace: Namespace) {
    this.context = context;
    this.namespace = namespace;
  }

  /** An error ends the lowering, so it need not restore the depth. */
  #enter(at: Place): void {
    this.context.moveTo(at);
    this.context.spend(1);
    this.#depth++;
    if (this.#depth <= SOURCE_LIMITS.evaluationDepth) return;
    refuseLimit(`Calls and expressions are nested beyond the limit of ${SOURCE_LIMITS.evaluationDepth}. Use a loop.`);
  }

  evaluate(expression: Expression, scope: Scope): Value {
    this.#enter(expression.at);
    const value = evaluateExpression(this, expression, scope);
    this.#depth--;
    return value;
  }

  define({ name, parameters, body, locals }: FunctionSyntax, outer: Scope): Callable {
    this.context.spend(parameters.length);
    const defaults = parameters.map(({ fallback }) => fallback && this.evaluate(fallback, outer));
    const signature = {
      name,
      parameters: parameters.map((each) => ({ ...each, isOptional: each.fallback !== undefined })),
    };
    return new Callable(name, (context, given) => {
      if (this.#calls === SOURCE_LIMITS.callDepth) {
        refuseLimit(`Calls are nested beyond the limit of ${SOURCE_LIMITS.callDepth}. Use a loop.`);
      }
      context.spend(parameters.length * (1 + given.keywords.size));
      const variables = bindArguments(signature, given).map((value, index): [string, Value] => [
        parameters[index].name,
        value === undefined ? (defaults[index] as Value) : value,
      ]);
      this.#calls++;
      const jump = this.run(body, new Scope(outer, variables, locals));
      this.#calls--;
      return jump?.kind === "return" ? jump.value : null;
    });
  }

  run(statements: readonly Statement[], scope: Scope): Jump | undefined {
    for (const statement of statements) {
      this.#enter(statement.at);
      const jump = this.#execute(statement, scope);
      this.#depth--;
      if (jump) return jump;
    }
    return undefined;
  }

  #execute(statement: Statement, scope: Scope): Jump | undefined {
    switch (statement.kind) {
      case "expression":
        this.evaluate(statement.value, scope);
        break;
      case "assign": {
        const value = this.evaluate(statement.value, scope);
        for (const target of statement.targets) assign(this, target, value, scope);
        break;
      }
      case "update":
        this.#update(statement, scope);
        break;
      case "def":
        scope.variables.set(statement.definition.name, this.define(statement.definition, scope));
        break;
      case "import":
        this.#import(statement, scope);
        break;
      case "raise":
        if (!statement.unless || !holds(this, statement.unless, scope)) this.#raise(statement, scope);
        break;
      case "if": {
        const branch = statement.branches.find(({ condition }) => !condition || holds(this, condition, scope));
        return branch && this.run(branch.body, scope);
      }
      case "for":
        return this.#loop(statement, scope);
      case "return":
        return { kind: "return", value: statement.value ? this.evaluate(statement.value, scope) : null };
      case "break":
      case "continue":
        return { kind: statement.kind };
    }
    return undefined;
  }

  #loop({ target, source, body, at }: Of<"for">, scope: Scope): Jump | undefined {
    for (const item of iterate(this.context, this.evaluate(source, scope))) {
      this.context.moveTo(at);
      this.context.spendIterations(1);
      assign(this, target, item, scope);
      const jump = this.run(body, scope);
      if (jump?.kind === "return") return jump;
      if (jump?.kind === "break") break;
    }
    return undefined;
  }

  /** The target's owner and index are evaluated once. */
  #accessorsOf(
    target: Expression,
    scope: Scope,
  ): { read: () => Value; write: (value: Value) => void; isPart: boolean } {
    const { context } = this;
    if (target.kind !== "subscript" && target.kind !== "attribute") {
      return {
        read: () => this.evaluate(target, scope),
        write: (value) => assign(this, target, value, scope),
        isPart: false,
      };
    }
    const owner = this.evaluate(target.owner, scope);
    const isPart = owner instanceof NdArray;
    if (target.kind === "attribute") {
      const { name } = target;
      return {
        read: () => getAttribute(context, this.namespace, owner, name),
        write: (value) => setAttribute(context, owner, name, value),
        isPart,
      };
    }
    const index = this.evaluate(target.index, scope);
    return {
      read: () => getItem(context, owner, index),
      write: (value) => setItem(context, owner, index, value),
      isPart,
    };
  }

  #update({ target, operator, value, at }: Of<"update">, scope: Scope): void {
    const { read, write, isPart } = this.#accessorsOf(target, scope);
    const [old, operand] = [read(), this.evaluate(value, scope)];
    this.context.moveTo(at);
    // A part of an array is written through the whole, which then stays up to date.
    write((isPart ? inPlaceResult : update)(this.context, operator, old, operand));
  }

  #import({ imports }: Of<"import">, scope: Scope): void {
    if (!this.context.libraryFunction) this.context.hasImports = true;
    const bindings = imports.flatMap((each) => imported(this.namespace, each));
    this.context.spend(bindings.length);
    for (const [name, value] of bindings) scope.variables.set(name, value);
  }

  #raise({ unless, message, at }: Of<"raise">, scope: Scope): never {
    const parts = message.map((part) => this.evaluate(part, scope));
    this.context.moveTo(at);
    const text = parts.map((part) => (typeof part === "string" ? part : describe(part))).join("");
    return refuse(
      text ||
        (unless ? "This assertion fails. Check the shapes and numbers in it." : "The source raises an error here."),
    );
  }
}
