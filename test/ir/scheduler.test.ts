import { expect, test } from "vitest";
import { join, select, split } from "../../compiler/ir/complex.ts";
import { within } from "../../compiler/ir/condition.ts";
import { countStatements } from "../../compiler/ir/counts.ts";
import { Graph, type Node } from "../../compiler/ir/graph.ts";
import { index, sum, uniform, variable } from "../../compiler/ir/integer.ts";
import type { ArrayDeclaration, FunctionDefinition } from "../../compiler/ir/kernel.ts";
import { Scheduler } from "../../compiler/ir/scheduler.ts";
import { usesOf } from "../../compiler/ir/walk.ts";
import { linkFor } from "../../compiler/wgsl/link.ts";
import { printAsFunction } from "../../compiler/wgsl/printer/module.ts";
import { SINGLE_LIBRARY } from "../../templates/index.ts";
import { evaluate } from "../precision/shader.ts";
import { testDevice } from "../support/device.ts";

const BUFFER: ArrayDeclaration = { name: "data", space: "buffer", element: "u32", writable: true };
const thread = variable("thread", 63);

test("a value is computed once in a block, and again after the branch that first needed it", () => {
  const [graph, code] = [new Graph(), new Scheduler()];
  const copy = () => code.store(BUFFER, sum(thread, 64), graph.load(BUFFER, thread));
  code.branch(within(thread, 5) || [], () => [copy(), copy()]);
  copy();
  code.branch(within(thread, 7) || [], copy);
  expect(countStatements(code.statements)).toMatchObject({ globalLoads: 2, globalStores: 4, branches: 2 });
});

test("a load of a later version is not taken for the earlier one", () => {
  const [graph, code] = [new Graph(), new Scheduler()];
  for (const version of [0, 0, 1]) code.compute(graph.load(BUFFER, thread, version));
  expect(countStatements(code.statements).globalLoads).toBe(2);
});

test("only the uniforms and hooks that a statement needs are in use", () => {
  const [graph, code] = [new Graph(), new Scheduler()];
  const value = graph.constant("real", 1);
  graph.hook("load", [value], [uniform("size1")]);
  code.compute(graph.hook("store", [value], [uniform("size10")]));
  expect(usesOf(code.statements)).toMatchObject({ uniforms: new Set(["size10"]), hooks: new Set(["store"]) });
});

test("operands of the wrong type are refused", () => {
  const graph = new Graph();
  const value = graph.constant("real", 1);
  expect(() => graph.call("fft_cmul", value, value)).toThrow(/fft_cmul takes \(complex,complex\)/);
  expect(() => graph.compare(value, "<", value)).toThrow(/needs a library function/);
  expect(() => new Scheduler().store(BUFFER, thread, value)).toThrow(/data takes \(u32\)/);
});

const [A, B] = [
  [1.5, -2],
  [7, 0.25],
];

/** Runs a function of the complex values `A` and `B` on the GPU. */
async function run(body: (graph: Graph, a: Node, b: Node) => Node, arrays: ArrayDeclaration[] = []) {
  const [graph, code] = [new Graph(), new Scheduler()];
  code.return(body(graph, graph.variable("a", "complex"), graph.variable("b", "complex")));
  const parameters = ["a", "b"].map((name) => ({ name, type: "complex" as const }));
  const main: FunctionDefinition = { name: "tested", parameters, result: "complex", body: code.statements };
  const functions = [...usesOf(main.body).functions];
  const unbound = { uniforms: [], bindings: [], hooks: [] };
  const printed = printAsFunction({ double: false, invocations: 1, ...unbound, arrays, functions, main }).code;
  const complete = (host: string) => linkFor(printed + host, SINGLE_LIBRARY) + printed + host;
  const [bytes] = await evaluate(await testDevice(), complete, ["tested(a, b)"], Float32Array.of(...A, ...B));
  return [...new Float32Array(bytes)];
}

const asComplex = (graph: Graph, parts: Node[]) =>
  graph.construct(
    "complex",
    parts.map((part) => graph.cast("convert", "real", part)),
  );

test("a fold finds a maximum and its first place", async () => {
  const values = [3, 9, 2, 9, 1];
  const table: ArrayDeclaration = { name: "scores", space: "constant", element: "u32", writable: false, values };
  const found = await run(
    (graph) => {
      const [best, place] = ["best", "place"].map((name) => graph.variable(name, "u32"));
      const counter = variable("k", values.length - 1);
      const value = graph.load(table, counter);
      const better = graph.compare(best, "<", value);
      const initial = graph.constant("u32", 0);
      const accumulators = [
        { variable: best, initial, next: graph.binary("max", best, value) },
        { variable: place, initial, next: graph.choose(better, counter, place) },
      ];
      return asComplex(graph, graph.fold({ counter: "k", count: index(values.length), accumulators }));
    },
    [table],
  );
  expect(found).toEqual([9, 1]);
});

test("a fold's accumulators all change at once", async () => {
  const fibonacci = await run((graph) => {
    const [high, low] = ["high", "low"].map((name) => graph.variable(name, "i32"));
    const accumulators = [
      { variable: high, initial: graph.constant("i32", 1), next: graph.binary("add", high, low) },
      { variable: low, initial: graph.constant("i32", 0), next: high },
    ];
    return asComplex(graph, graph.fold({ counter: "k", count: index(10), accumulators }));
  });
  expect(fibonacci).toEqual([89, 55]);
});

test.each([
  [-3, A],
  [3, B],
])("a bool from a call selects at run time, here on %i", async (number, expected) => {
  const [inner, code] = [new Graph(), new Scheduler()];
  code.return(inner.compare(inner.variable("n", "i32"), "<", inner.constant("i32", 0)));
  const isNegative: FunctionDefinition = {
    name: "is_negative",
    parameters: [{ name: "n", type: "i32" }],
    result: "bool",
    body: code.statements,
  };
  const selected = await run((graph, a, b) =>
    join(graph, select(graph, graph.call(isNegative, graph.constant("i32", number)), split(graph, a), split(graph, b))),
  );
  expect(selected).toEqual(expected);
});
