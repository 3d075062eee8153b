/** Shows an explanation: a card for each pass, and the pass's badge beside each line of source that went into it. */
import type { Explanation } from "fftgen/compiler";
import { highlight } from "../shared/code.ts";
import { create, element } from "../shared/page.ts";
import type { Editor } from "./editor.ts";

type Pass = Explanation["passes"][number];

/** Keeps the colours of neighbouring passes far apart. */
const GOLDEN_ANGLE = 137.5;

function badge(place: number): HTMLElement {
  const created = create("b", { className: "badge" }, String(place + 1));
  created.style.background = `oklch(0.8 0.13 ${70 + GOLDEN_ANGLE * place})`;
  return created;
}

const onceBadge = (): HTMLElement => create("b", { className: "badge" }, "once");
const count = (number: number, one: string, many: string): string => `${number} ${number === 1 ? one : many}`;
const listLines = (lines: number[]): string => `${lines.length === 1 ? "Line" : "Lines"} ${lines.join(", ")}`;

function card(editor: Editor, lines: number[], heading: (Node | string)[], ...body: Node[]): HTMLElement {
  const created = create("article", { className: "pass" }, create("h3", {}, ...heading), ...body);
  created.onpointerenter = () => editor.light(lines);
  created.onpointerleave = () => editor.light([]);
  return created;
}

function passCard(editor: Editor, pass: Pass, place: number, runs: number): HTMLElement {
  const { lines = [], stores = [], reads, writes, steps } = pass;
  const title = [lines.length > 0 ? listLines(lines) : `Pass ${place + 1}`, ...(runs > 1 ? [`run ${runs} times`] : [])];
  const reasons = new Set(
    stores.map(({ line, reason }) => `Stores a value${line ? ` of line ${line}` : ""}, as ${reason}.`),
  );
  return card(
    editor,
    lines,
    [badge(place), title.join(", "), create("span", {}, `${reads} → ${writes}`)],
    ...[...reasons].map((reason) => create("p", {}, reason)),
    create(
      "details",
      {},
      create("summary", {}, count(steps.length, "step", "steps")),
      create("ol", {}, ...steps.map((step) => create("li", {}, step))),
    ),
  );
}

export function showPasses({ passes, sequence, setupLines = [], algorithms }: Explanation, editor: Editor): void {
  const order = sequence ?? [...passes.keys()];
  const summary = `${count(order.length, "pass", "passes")} in each run${algorithms.length > 0 ? `. Algorithms: ${algorithms.join("; ")}` : ""}`;
  const setUp = create("p", {}, "Computed by setConstants, as it depends on no other input.");
  element("passes").replaceChildren(
    create("h2", { className: "label" }, summary),
    ...(setupLines.length > 0 ? [card(editor, setupLines, [onceBadge(), listLines(setupLines)], setUp)] : []),
    ...passes.map((pass, place) => passCard(editor, pass, place, order.filter((each) => each === place).length)),
  );
  for (const line of setupLines) editor.mark(line, onceBadge());
  for (const [place, { lines = [] }] of passes.entries()) for (const line of lines) editor.mark(line, badge(place));
}

/** A shader may have thousands of lines, so it is coloured only when it is opened. */
export function showShaders(shaders: string[]): void {
  const steps = element("passes").querySelectorAll("details");
  for (const [place, shader] of shaders.entries()) {
    const listing = create("pre");
    const details = create("details", { className: "shader" }, create("summary", {}, "WGSL"), listing);
    details.ontoggle = () => {
      listing.innerHTML = details.open ? highlight(shader, "wgsl") : "";
    };
    steps[place].after(details);
  }
}
