/** The tables of f64 at full accuracy. */
import type { Extension } from "../context.ts";
import type { Formula } from "../program.ts";
import { evaluateTable } from "../tables/evaluate.ts";
import { extendedRoot } from "../tables/extended-roots.ts";

/** Of a formula whose values are roots of unity. */
const orderOf = (formula: Formula): number | undefined =>
  formula.kind === "roots" ? formula.order : formula.kind === "chirp" ? 2 * formula.n : undefined;

export const limbs: Extension = {
  limbs({ of }, features) {
    const doubles = evaluateTable([of], features);
    const order = orderOf(of);
    const values = new Float64Array(2 * doubles.length);
    const store = (at: number, [head, rest]: number[]): void => {
      values[at] = head;
      values[at + doubles.length] = rest;
    };
    const cut = (value: number): number[] => [Math.fround(value), value - Math.fround(value)];
    for (let at = 0; at < doubles.length; at += 2) {
      const [re, im] = [doubles[at], doubles[at + 1]];
      // A double is enough to tell which root it stands for.
      const parts = order
        ? extendedRoot(order, Math.round((Math.atan2(-im, re) * order) / (2 * Math.PI)))
        : [cut(re), cut(im)];
      store(at, parts[0]);
      store(at + 1, parts[1]);
    }
    return values;
  },
};
