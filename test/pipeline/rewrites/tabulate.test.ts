import { describe, expect, test } from "vitest";
import { GraphBuilder } from "../../../compiler/pipeline/graph/builder.ts";
import { type ArrayNode, nodesOf } from "../../../compiler/pipeline/graph/nodes.ts";
import { tabulate } from "../../../compiler/pipeline/rewrites/tabulate.ts";
import { allExtensions, LimitError } from "../../../runtime/index.ts";
import { evaluateTable, tableData } from "../../../runtime/tables/evaluate.ts";
import { hasScipy, python } from "../../support/python/python.ts";

const FEATURES = Object.assign({}, ...allExtensions);
const builder = new GraphBuilder();

const node = (operation, ...operands) => builder.node(operation, ...operands);
const positions = (size, type = "real") => node({ kind: "positions", size, type });
const permute = (x, ...order) => node({ kind: "permute", order }, x);
const column = (x) => permute(x, 0, null);
const row = (x) => permute(x, null, 0);
const input = (...shape) => node({ kind: "input", name: "x", shape, type: "real" });
const remap = (x, axis, digits, offset = 0, edge = "zero") =>
  node({ kind: "remap", axis, digits: digits.map(([size, weight]) => ({ size, weight })), offset, edge }, x);
const reduce = (name, x, ...axes) => node({ kind: "reduce", name, axes }, x);

function make(name, ...given) {
  const { shape, type } = given.find((operand) => typeof operand !== "number");
  const number = (re) => node({ kind: "number", re, im: 0, type: type === "integer" ? type : "real" });
  const ranked = (operand) =>
    typeof operand === "number" ? permute(number(operand), ...shape.map(() => null)) : operand;
  return node({ kind: "pointwise", name }, ...given.map(ranked));
}

const tabulated = (y: ArrayNode, into = new GraphBuilder()) =>
  tabulate({ outputs: { y }, nextState: {} }, into).outputs.y;
const tablesIn = (y: ArrayNode) => nodesOf([y]).filter(({ operation }) => operation.kind === "table");
const namesIn = (y: ArrayNode) =>
  nodesOf([y]).map(({ operation }) => ("name" in operation ? operation.name : operation.kind));
const valuesOf = ({ operation }) => [...evaluateTable([JSON.parse(JSON.stringify(operation.formula))], FEATURES)];

describe.runIf(hasScipy())("a table holds what NumPy computes", () => {
  const [k, j] = [make("subtract", positions(5), 1.5), make("add", positions(3), 0.25)];
  const grid = make("multiply", column(k), row(j));
  const z = make("complex", column(k), row(j));
  const PRELUDE = "k = np.arange(5) - 1.5; j = np.arange(3) + 0.25; grid = k[:, None] * j; z = k[:, None] + 1j * j";
  const edges = ["wrap", "reflect", "symmetric", "edge"];

  test.each<[string, ArrayNode]>([
    ["np.exp(1e9j * grid)", make("cis", make("multiply", grid, 1e9))],
    ["z * z / (grid - z.conj())", make("divide", make("multiply", z, z), make("subtract", grid, make("conj", z)))],
    ["np.where(grid < 0, z, abs(z))", make("where", make("less", grid, 0), z, make("abs", z))],
    ["np.angle(z) + 20 * np.log10(abs(z))", make("add", make("angle", z), make("decibels", z))],
    ["grid // -0.4 + grid % -0.4", make("add", make("floorDivide", grid, -0.4), make("remainder", grid, -0.4))],
    [
      "np.minimum(grid, np.inf) + 1 / np.maximum(-np.inf, grid)",
      make("add", make("minimum", grid, Infinity), make("divide", 1, make("maximum", -Infinity, grid))),
    ],
    ["z.T.ravel()", node({ kind: "merge", axis: 0, count: 2 }, permute(z, 1, 0))],
    ["np.repeat(k, 4)", node({ kind: "merge", axis: 0, count: 2 }, remap(column(k), 1, [[4, 0]]))],
    ["np.pad(z, ((2, 1), (0, 0)))", remap(z, 0, [[8, 1]], -2)],
    ["np.pad(k[:, None] + [0, 0], ((0, 0), (1, 1)))", remap(remap(column(k), 1, [[2, 0]]), 1, [[4, 1]], -1)],
    [
      "np.stack([grid[[4, 3]], grid[[2, 1]]])",
      remap(
        grid,
        0,
        [
          [2, -2],
          [2, -1],
        ],
        4,
      ),
    ],
    ...edges.map((edge): [string, ArrayNode] => [
      `np.pad(grid, ((0, 0), (7, 8)), "${edge}")`,
      remap(grid, 1, [[18, 1]], -7, edge),
    ]),
    ["z.sum(axis=0)", reduce("sum", z, 0)],
    ["grid.max(axis=1) * grid.min()", make("multiply", reduce("max", grid, 1), reduce("min", grid, 0, 1))],
    ["grid.max(axis=1) + 1j * j[grid.argmax(axis=1)]", reduce("peak", make("complex", grid, row(j)), 1)],
  ])("%s", async (source, y) => {
    const [table, ...others] = tablesIn(tabulated(y));
    const { arrays } = await python(`${PRELUDE}; y = (${source}) + 0j`, {}, ["y"]);
    expect(others).toEqual([]);
    expect(table.shape).toEqual(arrays?.y.shape);
    expect(valuesOf(table as never)).toEqual([...(arrays?.y.data ?? [])].map((value) => expect.closeTo(value, 13)));
  });
});

test("equal tables are one node, beneath their new axes and broadcasts", () => {
  const across = remap(make("sin", row(positions(4))), 0, [[4, 0]]);
  const y = tabulated(make("add", make("multiply", input(4, 4), across), column(make("sin", positions(4)))));
  expect(tablesIn(y).map(({ shape }) => shape)).toEqual([[4]]);
  expect(y.shape).toEqual([4, 4]);
});

test("one element becomes a number, with the line that made it", () => {
  builder.line = 7;
  const total = reduce("sum", make("squaredAbs", positions(10)), 0);
  builder.line = undefined;
  const [number] = nodesOf([tabulated(total)]);
  expect(number).toMatchObject({ line: 7, operation: { kind: "number", re: 285 } });
});

test("a lone window and bare positions stay as they are, and a transform gets a table", () => {
  const window = node({
    kind: "table",
    formula: { kind: "window", name: "hann", length: 8 },
    shape: [8],
    type: "real",
  });
  for (const kept of [column(window), row(positions(8))]) expect(tabulated(kept, builder)).toBe(kept);
  const transform = { kind: "transform", family: "real", inverse: false, axes: [0], lengths: [8], scale: 1 };
  expect(namesIn(tabulated(node(transform, make("sqrt", window))))).toEqual(["table", "transform"]);
});

test("what has an unknown size stays in the graph", () => {
  const y = make("sin", positions("length"));
  expect(tabulated(y, builder)).toBe(y);
});

test("the index of a peak is read from no table", () => {
  const index = make("add", make("multiply", column(positions(4)), 6), row(positions(6)));
  const y = reduce("peak", make("complex", input(4, 6), index), 0, 1);
  expect(tabulated(y, builder)).toBe(y);
});

test("integers stay integers, and exact in tables of f32", () => {
  const y = tabulated(make("subtract", make("multiply", positions(3, "integer"), 2 ** 29 + 1), 2 ** 25 + 1));
  const [high, low] = tablesIn(y).map((table) => new Float32Array(valuesOf(table as never)));
  expect(y.type).toBe("integer");
  expect([0, 2, 4].map((at) => high[at] * 2 ** 16 + low[at])).toEqual(
    [0, 1, 2].map((j) => j * (2 ** 29 + 1) - 2 ** 25 - 1),
  );
});

describe("a large constant", () => {
  const k = make("multiply", make("subtract", positions(1200), 600), 0.1);
  const squares = make("multiply", k, k);
  const radius = make("add", column(squares), row(squares));
  const whole = make("add", column(positions(1200)), row(positions(1200)));

  test.each([
    ["a quotient of sums of like sign", make("divide", column(k), make("maximum", radius, 1))],
    ["a product of masks", make("multiply", make("less", column(k), 3), make("less", row(k), 3))],
    ["a comparison of whole numbers", make("less", whole, 900)],
    ["a phase that is a sum", make("cis", make("multiply", make("subtract", column(k), row(squares)), 1e6))],
    ["a Gaussian", make("exp", make("negative", radius))],
  ])("comes from vectors if it is %s", (_, y) => {
    const result = tabulated(y);
    expect(result).toMatchObject({ shape: y.shape, type: y.type });
    expect(Math.max(...tablesIn(result).map(({ shape }) => shape.length), 1)).toBe(1);
  });

  test.each([
    ["a difference", make("subtract", column(squares), row(squares))],
    ["a comparison of rounded numbers", make("less", radius, 9)],
    ["a phase that is a product", make("cis", make("multiply", column(k), row(k)))],
    [
      "a product of factors beyond f32",
      make("exp", make("add", make("add", column(k), 200), row(make("subtract", k, 200)))),
    ],
  ])("is one table if it is %s", (_, y) => {
    expect(tabulated(y)).toMatchObject({ shape: y.shape, operation: { kind: "table" } });
  });

  test("is refused past the limit", () => {
    const long = positions(2 ** 14);
    expect(() => tabulated(make("sin", make("multiply", column(long), row(long))))).toThrow(LimitError);
  });
});

test("a long chain gives short formulas", () => {
  let [constant, y] = [positions(4), input(4)];
  for (let step = 0; step < 20_000; step++) {
    constant = make("add", constant, 1);
    if (step % 10 === 0) y = make("multiply", y, constant);
  }
  const tables = tablesIn(tabulated(y));
  expect(Math.max(...tables.map(({ operation }) => JSON.stringify(operation).length))).toBeLessThan(5000);
  expect(valuesOf(tables.at(-1) as never)).toEqual([19_991, 0, 19_992, 0, 19_993, 0, 19_994, 0]);
});

test("literals are values at rest, end to end", () => {
  const formulas = [
    { kind: "values", values: [0.1, 2] },
    { kind: "values", values: [3] },
  ];
  const data = (complex, pack?) => tableData({ kind: "literals", complex, formulas } as never, FEATURES, pack);
  expect(data(false)).toEqual(Float32Array.of(0.1, 2, 3));
  expect(data(true, (values) => new Float32Array(values))).toEqual(Float64Array.of(0.1, 0, 2, 0, 3, 0));
});
