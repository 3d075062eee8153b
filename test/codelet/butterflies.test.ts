import { expect, test } from "vitest";
import { countOperations } from "../../compiler/codelet/butterfly.ts";
import { type Algebra, dft } from "../../compiler/codelet/dft.ts";
import { pairAlgebra } from "../../compiler/ir/complex.ts";
import { Graph, type Node, real } from "../../compiler/ir/graph.ts";
import { seededRandom } from "../../compiler/reference/random.ts";

const RADICES = Array.from({ length: 31 }, (_, place) => place + 2);

/** Real additions and multiplications in FFTW's codelets. */
const FFTW = {
  3: [12, 4],
  4: [16, 0],
  5: [32, 12],
  7: [60, 36],
  8: [52, 4],
  9: [80, 40],
  10: [84, 24],
  12: [96, 16],
  15: [156, 56],
  16: [144, 24],
  20: [208, 48],
  25: [352, 184],
  32: [372, 84],
  64: [912, 248],
};

function evaluate(node: Node, inputs: Map<Node, number>): number {
  const { op } = node;
  if (op.kind === "constant") return op.value;
  if (op.kind === "variable") return inputs.get(node);
  const [left, right] = node.operands.map((operand) => evaluate(operand as Node, inputs));
  return op.kind === "scale" ? op.factor * left : { add: left + right, sub: left - right, mul: left * right }[op.kind];
}

const directSums = (x: number[][]) =>
  x.flatMap((_, k) =>
    x.reduce(
      ([re, im], [a, b], j) => {
        const angle = (-2 * Math.PI * ((j * k) % x.length)) / x.length;
        return [re + a * Math.cos(angle) - b * Math.sin(angle), im + a * Math.sin(angle) + b * Math.cos(angle)];
      },
      [0, 0],
    ),
  );

const PLAIN: Algebra<number[]> = {
  add: ([a, b], [c, d]) => [a + c, b + d],
  times: ([a, b], factor) => [a * factor, b * factor],
  timesI: ([a, b]) => [-b, a],
};

test.each(RADICES)("radix %i gives the direct sums, before and after it is simplified", (radix) => {
  const random = seededRandom(radix);
  const x = Array.from({ length: radix }, () => [2 * random() - 1, 2 * random() - 1]);
  const graph = new Graph();
  const inputs = new Map<Node, number>();
  const symbols = x.map((value) => {
    const [re, im] = value.map((part) => {
      const node = graph.variable(`x${inputs.size}`, "real");
      inputs.set(node, part);
      return real(node);
    });
    return { re, im };
  });
  const simplified = dft(pairAlgebra(graph), symbols).flatMap(({ re, im }) =>
    [re, im].map((part) => evaluate(graph.node(part), inputs)),
  );
  const expected = directSums(x).map((value) => expect.closeTo(value, 13));
  expect(dft(PLAIN, x).flat()).toEqual(expected);
  expect(simplified).toEqual(expected);
});

test.each(Object.entries(FFTW))("radix %s is within 10% of FFTW's counts", (radix, [adds, multiplies]) => {
  const count = countOperations(Number(radix));
  expect(count.adds).toBeLessThanOrEqual(1.1 * adds);
  expect(count.multiplies).toBeLessThanOrEqual(1.1 * multiplies);
  expect(count.adds).toBeGreaterThanOrEqual(0.9 * adds);
});
