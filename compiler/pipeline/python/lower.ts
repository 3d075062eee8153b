/**
 * The front end of pipelines: from source text and declared inputs to an array graph. The text is interpreted once,
 * with Python's numbers computed and NumPy's arrays recorded. What NumPy would not run the same way is refused.
 */
import type { Size } from "../../../runtime/program.ts";
import { clip } from "../../descriptor/options.ts";
import { broadcastTo } from "../arrays/axes.ts";
import type { GraphBuilder } from "../graph/builder.ts";
import { type ArrayGraph, type ArrayNode, rootsOf } from "../graph/nodes.ts";
import { located } from "./errors.ts";
import { Interpreter } from "./interpreter/interpreter.ts";
import { Scope } from "./interpreter/scope.ts";
import { NAMESPACE } from "./interpreter/templates.ts";
import { suggestion } from "./names/advice.ts";
import { refuse } from "./refusal.ts";
import { parseSource } from "./syntax/parse.ts";
import { nameAssignedBy, type Statement } from "./syntax/tree.ts";
import { cast, equalShapes, nonEmpty, toArray } from "./values/casts.ts";
import type { NullSizes } from "./values/checked-builder.ts";
import { Context } from "./values/context.ts";
import { type Kind, NdArray } from "./values/ndarray.ts";
import { describe, isPythonNumber, Sequence, showShape, UnknownSize, type Value } from "./values/values.ts";

export { asNamedOutputs, withNumbers } from "./edits.ts";

export interface DeclaredInput {
  /** Each null size has the name that `bind` knows it by. */
  shape: Size[];
  complex: boolean;
  state: boolean;
}

export interface LoweredSource {
  graph: ArrayGraph;
  builder: GraphBuilder;
  /** The least that `bind` may give each null size, for the slices and frames that the source takes. */
  least: NullSizes;
  /** The most that it may give either, for the source's integers to stay within 32 bits. */
  most: number;
}

/** The output that "last expression" gives. A tuple gives `result0`, `result1` and so on. */
const RESULT = "result";

const kindOf = ({ complex }: DeclaredInput): Kind => (complex ? "complex" : "float");

function resultArray(context: Context, name: string, value: Value): NdArray {
  const isList = value instanceof Sequence && value.type === "list";
  if (isList || value instanceof NdArray || value instanceof UnknownSize || isPythonNumber(value)) {
    return nonEmpty(toArray(context, value));
  }
  return refuse(`\`${clip(name)}\` is left as ${describe(value)}. Assign it one array or number.`);
}

function outputNode(context: Context, name: string, value: Value): ArrayNode {
  const { node, kind } = resultArray(context, name, value);
  return kind === "int" || kind === "bool" ? context.make("asInteger", node) : node;
}

function nextStateNode(context: Context, name: string, declared: DeclaredInput, value: Value): ArrayNode {
  const x = resultArray(context, name, value);
  if (!equalShapes(x.shape, declared.shape) || (x.kind === "complex" && !declared.complex)) {
    const expected = `${kindOf(declared)} with shape ${showShape(declared.shape)}`;
    refuse(`The state \`${clip(name)}\` is left as ${describe(x)}, but is declared as ${expected}. Make them agree.`);
  }
  return broadcastTo(context.builder, cast(context, x, kindOf(declared)).node, declared.shape);
}

function finalValue(scope: Scope, name: string): Value {
  const value = scope.variables.get(name);
  if (value !== undefined) return value;
  const fix = suggestion(name, ["", ...scope.variables.keys()], "Assign it, or name another output.");
  return refuse(`The source ends without assigning the output \`${clip(name)}\`. ${fix}`);
}

/** Runs the statements, and gives the value of the last: an expression, or an assignment to a name. */
function runForValue(interpreter: Interpreter, statements: Statement[], scope: Scope): Value {
  const last = statements.at(-1);
  if (last?.kind === "expression") {
    interpreter.run(statements.slice(0, -1), scope);
    return interpreter.evaluate(last.value, scope);
  }
  const name = nameAssignedBy(last);
  if (name === undefined) refuse("The source must end with an expression. Add the result as a last line.", last?.at);
  interpreter.run(statements, scope);
  return scope.read(name);
}

type OutputNames = readonly string[] | "last expression";

function runForOutputs(
  interpreter: Interpreter,
  statements: Statement[],
  scope: Scope,
  names: OutputNames,
): [string, Value][] {
  if (names === "last expression") {
    const value = runForValue(interpreter, statements, scope);
    const isTuple = value instanceof Sequence && value.type === "tuple" && value.items.length > 0;
    return isTuple ? value.items.map((item, index) => [RESULT + index, item]) : [[RESULT, value]];
  }
  interpreter.run(statements, scope);
  interpreter.context.moveTo(statements.at(-1)?.at ?? interpreter.context.at);
  return names.map((name) => [name, finalValue(scope, name)]);
}

function inputArray(context: Context, name: string, input: DeclaredInput): NdArray {
  const type = input.complex ? "complex" : "real";
  return context.array(context.builder.node({ kind: "input", name, shape: input.shape, type }), kindOf(input));
}

/**
 * `known` names Python numbers, of which the whole ones are integers. A refusal is a `SourceError`: a `DescriptorError`
 * or a `LimitError` with a `line` and a `column`.
 */
export function lowerSource(
  source: string,
  inputs: Readonly<Record<string, DeclaredInput>>,
  outputNames: OutputNames,
  known: Readonly<Record<string, number>> = {},
): LoweredSource {
  const context = new Context();
  const { builder } = context;
  try {
    const statements = parseSource(source);
    const scope = new Scope(NAMESPACE.bareNames);
    for (const [name, input] of Object.entries(inputs)) scope.variables.set(name, inputArray(context, name, input));
    for (const [name, value] of Object.entries(known))
      scope.variables.set(name, Number.isSafeInteger(value) ? BigInt(value) : value);
    const outputs = runForOutputs(new Interpreter(context, NAMESPACE), statements, scope, outputNames).map(
      ([name, value]) => [name, outputNode(context, name, value)],
    );
    const nextState = Object.entries(inputs)
      .filter(([, { state }]) => state)
      .map(([name, input]) => [name, nextStateNode(context, name, input, finalValue(scope, name))]);
    const graph: ArrayGraph = { outputs: Object.fromEntries(outputs), nextState: Object.fromEntries(nextState) };
    builder.stopChecking();
    builder.line = undefined;
    return { graph, builder, least: builder.least, most: builder.mostNullSize(rootsOf(graph)) };
  } catch (error) {
    throw located(error, source, context);
  }
}
