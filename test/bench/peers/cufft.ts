/** Runs a peer script. It starts early, so that its libraries load while fftgen compiles, and idles until it is asked. */
import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { TimingOptions } from "../../../compiler/api/timing.ts";

export interface CufftTime {
  us?: number;
  via?: string;
  /** Of a pipeline: the whole job. Then `us` is for its transforms alone. */
  pytorchUs?: number;
  error?: string;
}

/** One answer for each case, in order; none, with a note, where there is no CUDA. Call it once. */
export type Cufft = (cases: object[], timing: TimingOptions) => Promise<CufftTime[]>;

export function startCufft(script: string): { time: Cufft; stop(): void } {
  const python = spawn(process.env.PYTHON ?? "python3", ["-B", fileURLToPath(new URL(script, import.meta.url))]);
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
