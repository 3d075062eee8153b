/** What the page and its worker tell each other. */
import type { Timing, Verdict } from "fftgen";
import type { AnyDescriptor, Explanation } from "fftgen/compiler";

export interface Request {
  descriptor: AnyDescriptor;
  onGpu: boolean;
}

/** In this order, until `done` or `failed`. */
export type Report =
  | { kind: "explained"; explanation: Explanation }
  | { kind: "compiled"; milliseconds: number; shaders: string[] }
  | { kind: "timed"; timing: Timing }
  /** There is no verdict on a plan with hooks. */
  | { kind: "done"; verdict?: Verdict }
  | { kind: "failed"; message: string; line?: number };

/** Runs one trial at a time in a worker. Compiling and checking never yield, so to cancel is to end the worker. */
export class Trials {
  #worker: Worker | undefined;
  #isRunning = false;

  start(request: Request, onReport: (report: Report) => void): void {
    this.cancel();
    this.#worker ??= new Worker(new URL("worker.ts", import.meta.url), { type: "module" });
    this.#isRunning = true;
    this.#worker.onmessage = ({ data }: MessageEvent<Report>) => {
      this.#isRunning = data.kind !== "done" && data.kind !== "failed";
      onReport(data);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.cancel();
      onReport({ kind: "failed", message: event.message ?? "The compiler could not be loaded." });
    };
    this.#worker.postMessage(request);
  }

  cancel(): void {
    if (!this.#isRunning) return;
    // This also discards the reports that are on their way.
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#isRunning = false;
  }
}
