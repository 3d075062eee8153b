import { describe, expect, test } from "vitest";
import { nodesOf, rootsOf } from "../../../compiler/pipeline/graph/nodes.ts";
import { lowerSource } from "../../../compiler/pipeline/python/lower.ts";
import { frontEnd, preparePipelines } from "../../../compiler/pipeline/python/prepare.ts";
import { lowerCase } from "../../support/random-pipeline/case.ts";
import { caseOf, refusalOf } from "./harness.ts";

const vector = { shape: [8], complex: false, state: false };
const nodesIn = (text: string) => nodesOf(rootsOf(lowerCase(caseOf(text)).graph));

/** The operations that cost something, in order. */
const workIn = (text: string) =>
  nodesIn(text)
    .map(({ operation }) =>
      operation.kind === "pointwise" || operation.kind === "reduce" ? operation.name : operation.kind,
    )
    .filter((name) => !["input", "number", "positions", "permute"].includes(name))
    .join(" ");

test("is loaded on request", async () => {
  expect(frontEnd).toThrow("await preparePipelines()");
  await preparePipelines();
  expect(frontEnd().lowerSource).toBe(lowerSource);
});

test("takes any line ends, common indentation and tabs", () => {
  const plain = "y = v\nfor i in range(2):\n    y = sin(y)\n";
  const variants = [
    `\uFEFF${plain}`,
    plain.replaceAll("\n", "\r\n"),
    plain.replaceAll("\n", "\r"),
    plain.replace("    ", "\t"),
  ];
  for (const text of [...variants, `# note\n${plain.replace(/^/gm, "\t  ")}`]) expect(workIn(text)).toBe("sin sin");
});

test("marks each node with its line, and a template's with the line of the call", () => {
  const nodes = nodesIn("def f(a):\n    return sin(a)\na = f(v)\ny = hilbert(a)");
  const linesOf = (kind: string) => nodes.filter(({ operation }) => operation.kind === kind).map(({ line }) => line);
  expect(linesOf("pointwise")[0]).toBe(2);
  expect(new Set(linesOf("transform"))).toEqual(new Set([4]));
});

test("gives the last expression, or each item of a last tuple", () => {
  const shapesOf = (source: string) =>
    Object.entries(lowerSource(source, { x: vector }, "last expression").graph.outputs).map(([name, { shape }]) => [
      name,
      shape,
    ]);
  expect(shapesOf("a = rfft(x)\nabs(a)")).toEqual([["result", [5]]]);
  expect(shapesOf("x, sum(x)")).toEqual([
    ["result0", [8]],
    ["result1", []],
  ]);
});

test("names the number inputs that must be known, and takes them as known", () => {
  expect(refusalOf("y = fft(v, 2 * g)").lateInputs).toEqual(["g"]);
  expect(refusalOf("y = fft(v, argmax(v))").lateInputs).toEqual([]);
  expect(lowerSource("y = fft(x, 2 * n)", { x: vector }, ["y"], { n: 8 }).graph.outputs.y.shape).toEqual([16]);
});

test("keeps an input and an output named like a property of objects", () => {
  const { outputs } = lowerSource("__proto__ = constructor", { constructor: vector }, ["__proto__"]).graph;
  expect(Object.keys(outputs)).toEqual(["__proto__"]);
});

test("gives a state what the source leaves in its name, which must fit its declaration", () => {
  const inputs = { x: vector, s: { ...vector, complex: true, state: true } };
  const { outputs, nextState } = lowerSource("y = s\ns = x", inputs, ["y"]).graph;
  expect(outputs.y.operation).toMatchObject({ kind: "input", name: "s" });
  expect(nextState.s).toMatchObject({ type: "complex", operation: { name: "complex" } });
  expect(() => lowerSource("y = s = x[1:]", inputs, ["y"])).toThrow("declared as complex with shape (8,)");
});

test.each([
  ["stft(t, frame=16)", { batch: 1, length: 9 }],
  ["sliding_window_view(t[:, 3:], 10, axis=1)", { batch: 1, length: 13 }],
  ["pad(t, (2, 5), 'reflect')", { batch: 1, length: 6 }],
  ["b[-4]", { batch: 4, length: 1 }],
])("gives the least null sizes that %s takes", (text, least) => {
  expect(lowerCase(caseOf(text)).least).toEqual({ height: 1, width: 1, ...least });
});

test("gives the most null size for which the integers fit 32 bits", () => {
  expect(lowerCase(caseOf("arange(len(b)) ** 2")).most).toBe(46341);
  expect(lowerCase(caseOf("argmax(t, axis=1)")).most).toBe(2 ** 31 - 1);
});

test("finds a peak among over 2 ** 24 positions in two levels", () => {
  const { graph } = lowerSource("y = argmax(x)", { x: { ...vector, shape: [8192, 8192] } }, ["y"]);
  const peaks = nodesOf(rootsOf(graph)).flatMap(({ operation: op }) =>
    op.kind === "reduce" && op.name === "peak" ? [op.axes] : [],
  );
  expect(peaks).toEqual([[1], [0]]);
});

test("unrolls a thousand time steps, and long chains of views", { timeout: 30_000 }, () => {
  const step = "y = z\nfor i in range(1000):\n    y = ifft2(fft2(y * exp(-0.01j * abs(y) ** 2)) * exp(1j * m))";
  expect(nodesIn(step).filter(({ operation }) => operation.kind === "transform")).toHaveLength(2000);
  expect(nodesIn("for i in range(9000): v = pad(v, 1, 'reflect')\ny = v[9000:9002]").at(-1)?.shape).toEqual([2]);
});

describe("spares work", () => {
  test.each([
    ["(v * 1 + 0) / 1 - zeros(12)", ""],
    ["v * (2 * pi / sqrt(4))", "multiply"],
    ["v / 4", "multiply"],
    ["v / 3", "divide"],
    ["w / 3", "multiply"],
    ["exp(1j * v)", "cis"],
    ["exp(-2j * v / 3)", "multiply divide cis"],
    ["abs(w) ** 2", "squaredAbs"],
    ["(w * conj(w)).real", "squaredAbs"],
    ["v ** 4", "multiply multiply"],
    ["v ** 0.5", "sqrt"],
    ["conj(conj(w))", ""],
    ["(v + 1j * sin(v)).imag", "sin"],
    ["m.T.T[:, :][::-1][::-1]", ""],
    ["roll(roll(v, 5), 7)", ""],
    ["sliding_window_view(m, 3, axis=0)[::2]", "remap"],
    ["sliding_window_view(m, (2, 3))[::2, ::3]", "remap remap"],
    ["v.reshape(3, 4).reshape(12)", ""],
    ["b.reshape(-1, 24)", "merge"],
    ["b.reshape(-1, 4, 2, 3)", "remap"],
    ["sum(b.reshape(-1, 24), axis=1)", "sum"],
    ["exp(meshgrid(u, k)[0])", "exp remap"],
    ["concatenate([v, zeros(4)])", "remap"],
  ])("%s is: %s", (text, work) => {
    expect(workIn(text)).toBe(work);
  });

  test("einsum keeps the order of the larger operand's axes", () => {
    for (const { operation } of nodesIn("einsum('bij,ji->bi', b, m[:, :4])").filter(({ shape }) =>
      shape.includes("batch"),
    )) {
      if (operation.kind === "permute") expect(operation.order).toEqual([0, 1]);
    }
  });
});
