import { expect, test } from "vitest";
import { butterflyFunction } from "../../compiler/codelet/butterfly.ts";
import { countStatements } from "../../compiler/ir/counts.ts";
import { Graph, type Node, real } from "../../compiler/ir/graph.ts";
import { index, sum, variable } from "../../compiler/ir/integer.ts";
import type { ArrayDeclaration } from "../../compiler/ir/kernel.ts";
import { pressureOf } from "../../compiler/ir/pressure.ts";
import { Scheduler } from "../../compiler/ir/scheduler.ts";
import { range } from "../support/lengths.ts";

const array: ArrayDeclaration = { name: "data", space: "buffer", element: "real", writable: true };
const thread = variable("thread", 63);
const places = range(0, 9);

function pressureIn(write: (code: Scheduler, graph: Graph) => void, realWords = 1): number {
  const code = new Scheduler();
  write(code, new Graph());
  return pressureOf({ name: "main", parameters: [{ name: "thread", type: "u32" }], body: code.statements }, realWords);
}

const loadsOf = (graph: Graph): Node[] => places.map((place) => graph.load(array, sum(thread, 64 * place)));

test("values that wait for each other count, in the words of their precision", () => {
  const copy = (together: boolean) => (code: Scheduler, graph: Graph) => {
    const loads = loadsOf(graph);
    if (together) for (const load of loads) code.compute(load);
    for (const [place, load] of loads.entries()) code.store(array, sum(thread, 1000 + 64 * place), load);
  };
  // Beside the values there are the invocation's number and one address.
  expect(pressureIn(copy(false))).toBe(1 + 2);
  expect(pressureIn(copy(true))).toBe(10 + 2);
  expect(pressureIn(copy(true), 3)).toBe(30 + 2);
});

test("an address that is used again stays alive, unless it is derived anew", () => {
  const inPlace = (rederives: boolean) => (code: Scheduler, graph: Graph) => {
    const loads = loadsOf(graph);
    for (const load of loads) code.compute(load);
    if (rederives) code.rederive("thread", sum(thread, variable("zero", 1)));
    for (const [place, load] of loads.entries()) code.store(array, sum(thread, 64 * place), load);
  };
  expect(pressureIn(inPlace(false))).toBe(20);
  expect(pressureIn(inPlace(true))).toBe(12);
});

test("what a loop reads from outside stays alive for its next turn", () => {
  const [once, looped] = [false, true].map((loops) =>
    pressureIn((code, graph) => {
      const loads = loadsOf(graph);
      for (const load of loads) code.compute(load);
      const body = () => {
        const doubled = loads.map((load) => graph.node(graph.mul(real(load), real(load))));
        for (const value of doubled) code.compute(value);
        for (const [place, value] of doubled.entries()) code.store(array, sum(thread, 1000 + place), value);
      };
      if (loops) code.loop("turn", index(4), [], body);
      else body();
    }),
  );
  expect([once, looped]).toEqual([12, 23]);
});

test.each(range(2, 32))("a frugal butterfly of radix %i does the same work in at most half as much again", (radix) => {
  const [usual, frugal] = [false, true].map((each) => butterflyFunction(radix, each));
  expect(countStatements(frugal.body)).toEqual(countStatements(usual.body));
  const isPowerOfTwo = Number.isInteger(Math.log2(radix));
  expect(pressureOf(frugal, 1)).toBeLessThanOrEqual(isPowerOfTwo ? 2 * radix + 2 : 3 * radix);
});
