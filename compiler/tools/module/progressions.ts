/** Finds runs of lines, or of a list's items, that differ only by numbers in arithmetic progression. */

/** A line, or an item of a list, with the newline or comma before it. */
export interface Unit {
  text: string;
  /** The text around the numbers; and all of that as one string, to compare. */
  pieces: string[];
  shape: string;
  numbers: number[];
}

export interface Run {
  /** The units in one repeat. */
  period: number;
  count: number;
}

const LONGEST_PERIOD = 48;
/** A shorter run is smaller, and plainer, spelt out. */
const LEAST_COUNT = 4;
/** Digits that a number prints back as. Those of a decimal fraction stay text. */
const WHOLE_NUMBER = /(?<![\d.])(0|[1-9]\d{0,9})(?!\d|\.\d)/;

function unitOf(text: string): Unit {
  const parts = text.split(WHOLE_NUMBER);
  const pieces = parts.filter((_, place) => place % 2 === 0);
  return { text, pieces, shape: JSON.stringify(pieces), numbers: parts.filter((_, place) => place % 2).map(Number) };
}

export const unitsOf = (text: string): Unit[] => text.split(/(?=\n|, )/).map(unitOf);

const isLine = (unit?: Unit): boolean => !unit?.text.startsWith(",");

/** How many times the `period` units from `start` come in a row, with each number moving in equal steps. */
function repeatsAt(units: Unit[], start: number, period: number): number {
  const continues = (at: number): boolean => {
    const [unit, last, older] = [units[at], units[at - period], at - 2 * period >= start && units[at - 2 * period]];
    if (unit?.shape !== last.shape) return false;
    return !older || unit.numbers.every((number, slot) => number === 2 * last.numbers[slot] - older.numbers[slot]);
  };
  let end = start + period;
  while (continues(end)) end++;
  // A repeat of whole lines must not end inside one.
  if (isLine(units[start]) && !isLine(units[end]) && (end - start) % period === 0) end--;
  return Math.floor((end - start) / period);
}

/** The run from `start` that saves the most units. One that starts inside a line stays within it. */
export function runAt(units: Unit[], start: number): Run | undefined {
  let best: Run | undefined;
  for (let period = 1; period <= LONGEST_PERIOD && start + period < units.length; period++) {
    if (!isLine(units[start]) && isLine(units[start + period])) break;
    const count = repeatsAt(units, start, period);
    if (count >= LEAST_COUNT && (!best || period * (count - 1) > best.period * (best.count - 1)))
      best = { period, count };
  }
  return best;
}
