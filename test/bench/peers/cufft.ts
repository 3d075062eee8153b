/** Runs cufft.py. It starts early, so that its libraries load while fftgen compiles, and idles until it is asked. */
import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { TimingOptions } from "../../../compiler/api/timing.ts";
import type { Case } from "../cases.ts";

export interface CufftTime {
  us?: number;
  via?: string;
  error?: string;
}

/** One answer for each case, in order; none, with a note, where there is no CUDA. Call it once. */
export type Cufft = (cases: Case[], timing: TimingOptions) => Promise<CufftTime[]>;

export function startCufft(): { time: Cufft; stop(): void } {
  const python = spawn(process.env.PYTHON ?? "python3", [fileURLToPath(new URL("cufft.py", import.meta.url))]);
  let failure = "";
  for (const source of [python, python.stdin]) source.on("error", (error) => (failure ||= error.message));
  const streams = Promise.all([text(python.stdout), text(python.stderr)]);
  const time: Cufft = async (cases, { warmupMs = 250, rounds = 5 }) => {
    python.stdin.end(JSON.stringify({ cases, warmupMs, rounds }));
    const [output, complaints] = await streams;
    const times = output.match(/^\{.*\}$/gm)?.map((line) => JSON.parse(line)) ?? [];
    if (times.length < cases.length) {
      const cause = complaints.trim().split("\n").at(-1) || failure;
      console.log(`cuFFT timed ${times.length} of ${cases.length} cases. It needs CUDA, PyTorch and CuPy: ${cause}`);
    }
    return times;
  };
  return { time, stop: () => python.kill() };
}
