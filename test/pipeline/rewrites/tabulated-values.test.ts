import { expect, test } from "vitest";
import { GraphBuilder } from "../../../compiler/pipeline/graph/builder.ts";
import { type ArrayGraph, nodesOf, rootsOf } from "../../../compiler/pipeline/graph/nodes.ts";
import { tabulate } from "../../../compiler/pipeline/rewrites/tabulate.ts";
import { evaluateGraph } from "../../../compiler/reference/graph/index.ts";
import { allExtensions } from "../../../runtime/index.ts";
import { evaluateTable } from "../../../runtime/tables/evaluate.ts";
import { relativeError, tensor } from "../../support/numbers.ts";
import { dataOf, lowerCase } from "../../support/random-pipeline/case.ts";
import { ARRAY_CALLS, INPUTS, PAIR_CALLS } from "../../templates/signal-cases.ts";

const CASE = { source: "", inputs: INPUTS, outputs: ["y"], sizes: {} };
const TENSORS = Object.fromEntries(
  Object.entries(dataOf(CASE)).map(([name, { shape, data }]) => [name, tensor(shape, data)]),
);

function bothParts({ re, im }) {
  const values = new Float64Array(2 * re.length);
  values.set(re);
  values.set(im, re.length);
  return values;
}

/** The oracle's result, with each table as an input that the runtime fills. */
function withRuntimeTables(graph: ArrayGraph, round = (value: number) => value) {
  const [builder, inputs, copies] = [new GraphBuilder(), { ...TENSORS }, new Map()];
  for (const node of nodesOf(rootsOf(graph))) {
    let { operation } = node;
    if (operation.kind === "table") {
      const { formula, shape, type } = operation;
      const values = evaluateTable([formula], Object.assign({}, ...allExtensions)).map(round);
      operation = { kind: "input", name: `table ${node.id}`, shape, type };
      inputs[operation.name] = tensor(shape, values);
    }
    copies.set(node, builder.node(operation, ...node.operands.map((operand) => copies.get(operand))));
  }
  return evaluateGraph({ outputs: { y: copies.get(graph.outputs.y) }, nextState: {} }, inputs).outputs.y;
}

function errorOfTabulating(source: string, round?) {
  const { graph, builder } = lowerCase({ ...CASE, source });
  const result = tabulate(graph, builder);
  expect(result.outputs.y).toMatchObject({ shape: graph.outputs.y.shape, type: graph.outputs.y.type });
  const expected = evaluateGraph(graph, TENSORS).outputs.y;
  return relativeError(bothParts(withRuntimeTables(result, round)), bothParts(expected));
}

test("tabulating keeps the values of the scipy.signal functions", () => {
  for (const call of [...ARRAY_CALLS, ...PAIR_CALLS.map((pair) => `${pair}[1]`)])
    expect(errorOfTabulating(`y = ${call}`), call).toBeLessThan(1e-13);
});

test.each([
  "exp(-0.37j * (a ** 2 + b ** 2 + c ** 2))",
  "exp((-1e-3 + 5j) * (a * a + b * b + c * c) / 7)",
  "a * b / maximum(a ** 2 + b ** 2 + c ** 2, 1) * ((abs(a) < 9) & ~(c > 3))",
  "where(a + b + c < 1e-3, sqrt(a * a + c * c), (a + 1e6) - (b + 1e6))",
])("%s stays accurate when its tables are rounded to f32", (expression) => {
  const axes = "a = fftfreq(128, 0.013)[:, None, None]\nb = linspace(-9, 70, 92)[:, None]\nc = arange(90) / 7";
  expect(errorOfTabulating(`${axes}\ny = ${expression}`, Math.fround)).toBeLessThan(2e-7);
});
