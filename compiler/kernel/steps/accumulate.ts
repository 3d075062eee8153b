/** Running totals over the lines that a workgroup takes in turn. Each invocation carries one for each value that it holds. */
import { add, COMPLEX_ZERO, type Complex, fromReal, select } from "../../ir/complex.ts";
import { all, type Condition, equal, within } from "../../ir/condition.ts";
import { type Real, real, ZERO } from "../../ir/graph.ts";
import { difference, type Index, index, least, product, sum } from "../../ir/integer.ts";
import { range } from "../../math/number-theory.ts";
import { overlappingFrames } from "../../pipeline/graph/nodes.ts";
import type { Accumulation } from "../../recipe/steps.ts";
import { coordinate, type Held, type KernelBuilder, type Position, type View } from "../builder.ts";
import { combine } from "../expressions/functions.ts";
import { PlainArithmetic } from "../expressions/plain.ts";
import { tableEntry } from "../tables.ts";

/** A value from the turn before, zero in the first, and the way to set it for the next. */
function carry(builder: KernelBuilder, isComplex: boolean): { before: Complex; keep: (next: Complex) => void } {
  const { graph, code } = builder;
  const variables = range(isComplex ? 2 : 1).map(() => graph.variable(code.freshName("total"), "real"));
  const [re, im = ZERO] = variables.map(real);
  const keep = (next: Complex): void => {
    for (const [part, variable] of variables.entries())
      builder.carried.push({ variable, initial: graph.node(ZERO), next: graph.node(part === 0 ? next.re : next.im) });
  };
  return { before: { re, im }, keep };
}

/** The number of a turn's line among all, where a block's own lines begin after `before` others. */
const lineAt = ({ blocks, turns }: Accumulation, at: Position, before: number): Index =>
  sum(product(coordinate(at, blocks), turns.size - before), at[turns.name], -before);

/** Whether the line `back` turns before this one exists. */
const lineExists = (builder: KernelBuilder, step: Accumulation, at: Position, before: number, back = 0): Condition =>
  within(sum(lineAt(step, at, before), -back), builder.size(step.count));

const validWhere = (held: Held, when: Condition, change: () => Partial<Held>): Held[] => {
  const valid = all(held.valid, when);
  return valid ? [{ ...held, ...change(), valid }] : [];
};

function reduceTurns(builder: KernelBuilder, step: Accumulation, held: Held[]): Held[] {
  const { graph } = builder;
  const { name, type, turns } = step;
  const plain = new PlainArithmetic(graph, false);
  const turn = builder.turn[turns.name];
  return held.flatMap((each) => {
    const { before, keep } = carry(builder, type !== "real");
    // A line that does not exist repeats the last that does, which only a sum would notice.
    const term =
      name === "sum" ? select(graph, lineExists(builder, step, each.at, 0), each.value, COMPLEX_ZERO) : each.value;
    const combined = combine(plain, name, type, before, term);
    const value = name === "sum" ? combined : select(graph, equal(turn, 0), term, combined);
    keep(value);
    return validWhere(each, equal(turn, turns.size - 1), () => ({ at: { ...each.at, [turns.name]: index(0) }, value }));
  });
}

/** Each turn moves the totals on by a hop, and adds a frame. The first hop is then complete. */
function addFrames(builder: KernelBuilder, step: Accumulation, held: Held[], viewOf: (held: Held[]) => View): Held[] {
  const { graph } = builder;
  const { turns } = step;
  const { hop, window, samples } = step.overlap as NonNullable<Accumulation["overlap"]>;
  const before = overlappingFrames(samples.size, hop);
  const ownTurn = difference(builder.turn[turns.name], before);
  const inFrame = (sample: Index): Index => least(sample, samples.size - 1);

  const carries = held.map(({ at }) => (at[samples.name].max >= hop ? carry(builder, false) : undefined));
  const soFar = viewOf(held.flatMap((each, slot) => (carries[slot] ? [{ ...each, value: carries[slot].before }] : [])));

  /** Over the sum of the squared windows, or zero where no frame reaches. */
  function normalized(total: Real, at: Position): Complex {
    const squares = range(before + 1).map((back) => {
      const sample = sum(at[samples.name], back * hop);
      const reaches = all(within(sample, samples.size), lineExists(builder, step, at, before, back));
      const weight = reaches ? tableEntry(builder, window, inFrame(sample)).re : ZERO;
      return graph.select(reaches, graph.mul(weight, weight), ZERO);
    });
    const envelope = squares.reduce((a, b) => graph.add(a, b));
    const time = sum(product(lineAt(step, at, before), hop), at[samples.name]);
    const covered = within(time, sum(product(builder.size(step.count), hop), samples.size - hop));
    return fromReal(graph.select(covered, real(graph.call("real_div", graph.node(total), graph.node(envelope))), ZERO));
  }

  return held.flatMap((each, slot) => {
    const { at } = each;
    const sample = at[samples.name];
    const earlier = sum(sample, hop);
    const overlaps = within(earlier, samples.size);
    const moved = overlaps
      ? select(graph, overlaps, soFar({ ...at, [samples.name]: inFrame(earlier) }), COMPLEX_ZERO)
      : COMPLEX_ZERO;
    const total = add(graph, moved, select(graph, lineExists(builder, step, at, before), each.value, COMPLEX_ZERO));
    carries[slot]?.keep(total);
    const own = turns.size - before;
    return validWhere(each, all(within(ownTurn, own), within(sample, hop)), () => ({
      at: { ...at, [turns.name]: least(ownTurn, own - 1), [samples.name]: least(sample, hop - 1) },
      value: normalized(total.re, at),
    }));
  });
}

/** `viewOf` lets an invocation read what others hold. */
export const accumulate = (
  builder: KernelBuilder,
  step: Accumulation,
  held: Held[],
  viewOf: (held: Held[]) => View,
): Held[] => (step.overlap ? addFrames(builder, step, held, viewOf) : reduceTurns(builder, step, held));
