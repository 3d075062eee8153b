import { announceGpu } from "../shared/device.ts";
import { clearProblem, create, element, start, whileBusy } from "../shared/page.ts";
import { draw, summaryOf } from "./chart.ts";
import type { Report } from "./measure.ts";
import { suiteFor } from "./suite.ts";
import type { News, Order } from "./worker.ts";

/** The time that each case spends on other plans than the default. */
const RIVAL_SECONDS = 6;

const [size, rivals] = [element<HTMLSelectElement>("size"), element("rivals")];
const [runButton, saveButton] = ["run", "save"].map(element<HTMLButtonElement>);
const status = element<HTMLElement>("status");

let report: Report | undefined;
/** Set while the suite runs. */
let stop: (() => void) | undefined;

const chosenCases = () => suiteFor(Number(size.value) * 2 ** 20);

function show(): void {
  const results = report?.results ?? [];
  const cases = chosenCases();
  const isRunning = stop !== undefined;
  draw(cases, results, isRunning);
  runButton.textContent = isRunning ? "Stop" : "Run";
  size.disabled = rivals.disabled = isRunning;
  saveButton.disabled = results.length === 0;
  const isCutShort = report !== undefined && !isRunning && results.length < cases.length;
  const progress = isRunning ? "Running. Keep this tab in front." : isCutShort ? "Stopped." : "";
  status.textContent = `${results.length > 0 ? summaryOf(results) : ""} ${progress}`.trim();
}

async function run(): Promise<void> {
  clearProblem();
  report = undefined;
  const worker = new Worker(new URL("worker.ts", import.meta.url), { type: "module" });
  try {
    await new Promise<void>((resolve, reject) => {
      stop = resolve;
      worker.onerror = ({ message }) => reject(new Error(`The benchmark's worker failed. ${message ?? ""}`));
      worker.onmessage = ({ data: news }: MessageEvent<News>) => {
        if ("end" in news) return news.problem ? reject(new Error(news.problem)) : resolve();
        if ("host" in news) {
          const { userAgent } = navigator;
          report = { format: 1, date: new Date().toISOString(), userAgent, ...news.host, results: [], timings: [] };
        } else {
          report?.results.push(news.result);
          report?.timings.push(...news.timings);
        }
        show();
      };
      worker.postMessage({ cases: chosenCases(), rivalSeconds: rivals.checked ? RIVAL_SECONDS : 0 } satisfies Order);
      show();
    });
  } finally {
    worker.terminate();
    stop = undefined;
    show();
  }
}

function save(): void {
  const href = URL.createObjectURL(new Blob([JSON.stringify(report)], { type: "application/json" }));
  create("a", { href, download: `fftgen-${report?.gpu}-${report?.date.slice(0, 10)}.json` }).click();
  // The download reads it later.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

start(async () => {
  show();
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    element<HTMLElement>("no-gpu").hidden = false;
    element<HTMLElement>("bench").hidden = true;
    return;
  }
  announceGpu(adapter, false);
  if (adapter.info.isFallbackAdapter) size.selectedIndex = 0;
  else if (matchMedia("(pointer: coarse)").matches) size.value = "16";
  show();

  runButton.onclick = () => (stop ? stop() : whileBusy(run));
  saveButton.onclick = save;
  size.onchange = () => {
    report = undefined;
    show();
  };
});
