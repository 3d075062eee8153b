/** A table with a row and a bar for each case. */
import { duration, threeDigits } from "../shared/format.ts";
import { create, element } from "../shared/page.ts";
import type { Result } from "./measure.ts";
import type { Case } from "./suite.ts";

/** The bars' scale reaches at least this far, so that a quick GPU's bars look short. */
const LEAST_SCALE = 4;

function cellsOf({ failure, copies = 0, microseconds = 0, gigabytesPerSecond = 0, error = 0 }: Result): HTMLElement[] {
  if (failure) return [create("td", { className: "failure", colSpan: 4 }, failure)];
  const bar = create("span", { className: "bar" });
  bar.style.setProperty("--copies", String(copies));
  return [
    create("td", {}, create("div", { className: "track" }, bar, threeDigits(copies))),
    create("td", { className: "number" }, duration(microseconds)),
    create("td", { className: "number wide" }, threeDigits(gigabytesPerSecond)),
    create("td", { className: "number wide" }, error.toExponential(1)),
  ];
}

/** `results` has one for each case that was measured so far, in their order. */
export function draw(cases: Case[], results: Result[], isRunning: boolean): void {
  const rows = cases.map(({ name }, place) => {
    const result = results[place];
    const waiting = create("td", { colSpan: 4 }, isRunning && place === results.length ? "Measuring…" : "");
    const cells = result ? cellsOf(result) : [waiting];
    return create("tr", { className: result ? "measured" : "" }, create("th", { scope: "row" }, name), ...cells);
  });
  const body = element<HTMLElement>("rows");
  body.style.setProperty("--scale", String(Math.max(LEAST_SCALE, ...results.map(({ copies = 0 }) => copies))));
  body.replaceChildren(...rows);
}

export function summaryOf(results: Result[]): string {
  const copies = results.flatMap((result) => result.copies ?? []);
  const mean = Math.exp(copies.reduce((sum, each) => sum + Math.log(each), 0) / copies.length);
  const right = `${copies.length} of ${results.length} right`;
  return copies.length > 0 ? `${right}, in ${threeDigits(mean)} copies as a geometric mean.` : `${right}.`;
}
