import { seededRandom } from "../../compiler/reference/random.ts";

/** Random choices, all made from one source of integers. Lower integers give simpler choices, so cases shrink. */
export class Draws {
  integer: (least: number, most: number) => number;

  constructor(integer: (least: number, most: number) => number) {
    this.integer = integer;
  }

  static seeded(seed: number) {
    const random = seededRandom(seed);
    return new Draws((least, most) => least + Math.floor(random() * (most - least + 1)));
  }

  oneIn(odds: number) {
    return this.integer(1, odds) === odds;
  }

  pick<Choice>(choices: readonly Choice[]) {
    return choices[this.integer(0, choices.length - 1)];
  }

  /** Usually nothing. */
  maybe<Value>(odds: number, make: () => Value) {
    return this.oneIn(odds) ? make() : undefined;
  }

  shuffled<Item>(items: Item[]) {
    const left = [...items];
    return items.map(() => left.splice(this.integer(0, left.length - 1), 1)[0]);
  }

  /** From 1 to `most`, each octave as likely as the next, with extra powers of two. */
  size(most: number) {
    const octave = 2 ** this.integer(0, Math.max(0, Math.floor(Math.log2(most))));
    return this.oneIn(4) ? octave : this.integer(octave, Math.max(octave, Math.min(Math.floor(most), 2 * octave)));
  }

  /** From 0.25 to 1.25. */
  weights(count: number) {
    const random = seededRandom(this.integer(0, 999));
    return Array.from({ length: count }, () => Math.round(250 + 1000 * random()) / 1000);
  }
}
