import type { AnyDescriptor } from "fftgen/compiler";
import { chooseAdapter } from "../shared/device.ts";
import { duration, threeDigits } from "../shared/format.ts";
import { clearProblem, create, element, showProblem, start } from "../shared/page.ts";
import { Editor } from "./editor.ts";
import { descriptorOf, jobOf } from "./job.ts";
import { showPasses, showShaders } from "./passes.ts";
import { PRESETS } from "./presets.ts";
import { type Report, Trials } from "./trial.ts";

const TYPING_PAUSE_MS = 400;
const RESULTS = ["compiled", "time", "copies", "error", "remark", "passes"];

const trials = new Trials();
const source = new Editor("source", "python", onEdit);
const fields = new Editor("descriptor", "json", onEdit);
let onGpu = false;
let typing: ReturnType<typeof setTimeout> | undefined;

function show(id: string, text: string): void {
  element(id).textContent = text;
}

function showStage(stage: string, isWorking: boolean): void {
  show("stage", stage);
  element("stage").ariaBusy = String(isWorking);
  element("cancel").disabled = !isWorking;
}

const formatError = (error: number): string => (error === 0 ? "0" : error.toExponential(1));

function showReport(report: Report): void {
  switch (report.kind) {
    case "explained":
      showPasses(report.explanation, source);
      showStage("Compiling", true);
      break;
    case "compiled":
      show("compiled", duration(1000 * report.milliseconds));
      showShaders(report.shaders);
      showStage("Timing", true);
      break;
    case "timed": {
      const { microseconds, copies, batch, length, height, width } = report.timing;
      const sizes = Object.entries({ batch, length, height, width }).filter(([, size]) => size !== undefined);
      show("time", duration(microseconds));
      show("copies", `${threeDigits(copies)}×`);
      if (sizes.length > 0) show("remark", `Timed with ${sizes.map((size) => size.join(" ")).join(", ")}. `);
      showStage("Checking", true);
      break;
    }
    case "done": {
      const { verdict } = report;
      show("error", verdict ? formatError(verdict.error) : "unchecked");
      if (!verdict)
        element("remark").append("The reference cannot run WGSL hooks. Their resources were zeros for the timing.");
      else if (!verdict.passed)
        showProblem(`The result is wrong on this device: the tolerance is ${verdict.tolerance}.`);
      showStage("Done", false);
      break;
    }
    case "failed":
      showProblem(report.message);
      if (report.line) source.line(report.line)?.classList.add("wrong");
      showStage("Failed", false);
      break;
  }
}

function cancel(): void {
  clearTimeout(typing);
  trials.cancel();
  showStage("Cancelled", false);
}

/** Clears the results, which no longer match the text. */
function forget(): void {
  cancel();
  clearProblem();
  for (const id of RESULTS) show(id, "");
  source.clearMarks();
  showStage("Planning", true);
}

function run(): void {
  forget();
  try {
    const descriptor = descriptorOf({ descriptor: fields.text, source: source.text });
    // A descriptor that was pasted whole brings its own source.
    if (
      descriptor?.op === "pipeline" &&
      typeof descriptor.source === "string" &&
      ![source.text, ""].includes(descriptor.source)
    ) {
      choose(descriptor);
      return;
    }
    element("source-pane").hidden = descriptor?.op !== "pipeline";
    history.replaceState(null, "", `#${encodeURIComponent(JSON.stringify(descriptor))}`);
    trials.start({ descriptor, onGpu }, showReport);
  } catch (error) {
    showReport({ kind: "failed", message: (error as Error).message });
  }
}

/** Shows this preset's button as pressed, and no other. */
function press(chosen?: string): void {
  for (const button of element("presets").children) button.ariaPressed = String(button.textContent === chosen);
}

function onEdit(): void {
  forget();
  press();
  typing = setTimeout(run, TYPING_PAUSE_MS);
}

function choose(descriptor: AnyDescriptor, preset?: string): void {
  const job = jobOf(descriptor);
  [fields.text, source.text] = [job.descriptor, job.source];
  press(preset);
  run();
}

/** The address holds the descriptor, so that a job can be shared as a link. */
function followLink(): void {
  try {
    choose(JSON.parse(decodeURIComponent(location.hash.slice(1))));
  } catch {
    const [name, descriptor] = Object.entries(PRESETS)[0];
    const isBroken = location.hash !== "";
    choose(descriptor, name);
    if (isBroken) showProblem("The link holds no descriptor, and may have been cut short. Here is an example instead.");
  }
}

start(async () => {
  onGpu = (await chooseAdapter()) !== undefined;
  for (const [name, descriptor] of Object.entries(PRESETS)) {
    // The CPU runs no WGSL.
    const disabled = !onGpu && "store" in descriptor;
    element("presets").append(
      create("button", { type: "button", disabled, onclick: () => choose(descriptor, name) }, name),
    );
  }
  element("run").onclick = run;
  element("cancel").onclick = cancel;
  addEventListener("hashchange", followLink);
  followLink();
});
