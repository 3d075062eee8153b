/** Small kernels that only move numbers, against the same moves in JavaScript. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { ALWAYS, all, equal, not, within } from "../../compiler/ir/condition.ts";
import { constant, Graph, real } from "../../compiler/ir/graph.ts";
import { divide, least, magnitude, product, sum, uniform, variable } from "../../compiler/ir/integer.ts";
import { type ArrayDeclaration, type Kernel, THREAD } from "../../compiler/ir/kernel.ts";
import { Scheduler } from "../../compiler/ir/scheduler.ts";
import { range } from "../../compiler/math/number-theory.ts";
import { printWasm } from "../../compiler/wasm/module.ts";

const LENGTH = 1024;
const MIDDLE = LENGTH / 2;
const [MISSING, UNTOUCHED] = [-1, -2];

const integer = (min: number, max: number) => fc.integer({ min, max });

const moves = fc.record({
  double: fc.boolean(),
  inPlace: fc.boolean(),
  barrier: fc.boolean(),
  span: integer(1, 9),
  groups: integer(1, 6),
  idle: integer(0, 5),
  legs: integer(1, 6),
  read: fc.record({ bin: integer(-5, 5), group: integer(-9, 9), leg: integer(-3, 9), offset: integer(-9, 9) }),
  edge: fc.constantFrom("none", "zero", "clamp", "mirror", "wrap"),
  bound: integer(1, 40),
  isBoundKnown: fc.boolean(),
  legsFirst: fc.boolean(),
  backwards: fc.boolean(),
  skipped: integer(0, 70),
});

/** Each leg of each invocation has a place of its own. */
function writeWeights({ legsFirst, backwards, legs, span, groups }) {
  const sign = backwards ? -1 : 1;
  return legsFirst ? { item: sign * legs, leg: 1 } : { item: sign, leg: span * groups };
}

function kernelOf(move): Kernel {
  const { double, inPlace, span, groups, idle, legs, read, edge, skipped } = move;
  const [graph, code] = [new Graph(), new Scheduler()];
  const output: ArrayDeclaration = { name: "output", space: "buffer", element: "real", writable: true };
  const input = inPlace ? output : { ...output, name: "input", writable: false };
  const count = span * groups;
  const thread = variable(THREAD, count + idle - 1);
  const item = least(thread, count - 1);
  const [group, bin] = divide(item, span);
  const bound = move.isBoundKnown ? sum(move.bound) : uniform("bound", 64);
  const values = range(legs).map((leg) => {
    const at = sum(product(bin, read.bin), product(group, read.group), leg * read.leg + read.offset);
    const place = {
      none: () => at,
      zero: () => least(at, bound),
      clamp: () => least(at, bound),
      mirror: () => magnitude(at),
      wrap: () => divide(sum(at, MIDDLE), bound)[1],
    }[edge]();
    const loaded = real(graph.load(input, sum(place, MIDDLE + (inPlace ? LENGTH : 0))));
    return graph.node(graph.select(edge === "zero" ? within(at, bound) : ALWAYS, loaded, constant(MISSING)));
  });
  for (const value of values) code.compute(value);
  if (move.barrier) code.barrier("buffer");
  const weights = writeWeights(move);
  const valid = all(within(thread, count), not(equal(item, skipped)));
  if (valid)
    code.branch(valid, () => {
      for (const [leg, value] of values.entries())
        code.store(output, sum(product(item, weights.item), MIDDLE + leg * weights.leg), value);
    });
  const main = { name: "main", parameters: [], body: code.statements };
  const [invocations, bindings] = [count + idle, [output, input]];
  return { double, invocations, uniforms: ["bound"], bindings, arrays: [], functions: [], hooks: [], main };
}

/** The input holds each number's own position. */
function expectedOf(move): number[] {
  const { span, groups, legs, read, edge, bound, skipped } = move;
  const output = Array(LENGTH).fill(UNTOUCHED);
  const weights = writeWeights(move);
  for (const item of range(span * groups).filter((each) => each !== skipped))
    for (const leg of range(legs)) {
      const at = (item % span) * read.bin + Math.floor(item / span) * read.group + leg * read.leg + read.offset;
      output[MIDDLE + item * weights.item + leg * weights.leg] = {
        none: MIDDLE + at,
        zero: at >= 0 && at < bound ? MIDDLE + at : MISSING,
        clamp: MIDDLE + Math.min(at >>> 0, bound),
        mirror: MIDDLE + Math.abs(at),
        wrap: MIDDLE + ((at + MIDDLE) % bound),
      }[edge];
    }
  return output;
}

const memory = new WebAssembly.Memory({ initial: 1 });

/** The input follows the output, so that in place they are two halves of one array. */
function play(move): number[] {
  const [outputAddress, workAddress] = [64, 2 ** 15];
  const numbers = new (move.double ? Float64Array : Float32Array)(memory.buffer, outputAddress, 2 * LENGTH);
  numbers.fill(UNTOUCHED).set(range(LENGTH), LENGTH);
  const inputAddress = outputAddress + numbers.byteLength / 2;
  new Uint32Array(memory.buffer).set([workAddress, outputAddress, inputAddress, move.bound]);
  const module = new WebAssembly.Module(printWasm([kernelOf(move)]).bytes);
  new WebAssembly.Instance(module, { env: { memory } }).exports.k0(0, 1);
  return [...numbers.subarray(0, LENGTH)];
}

test("strided, reversed, clamped and masked accesses move the same numbers in vectors as one by one", () => {
  const property = fc.property(moves, (move) => {
    const [result, expected] = [play(move), expectedOf(move)];
    expect(result.findIndex((value, at) => value !== expected[at])).toBe(-1);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});
