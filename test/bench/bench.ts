import type { TimingOptions } from "../../compiler/api/timing.ts";
import type { GpuName } from "../../compiler/descriptor/gpu.ts";
import type { Case, Selection } from "./cases.ts";
import type { Cufft } from "./peers/cufft.ts";
import type { Section } from "./report.ts";

/** What every mode of the benchmark is given. */
export interface Bench {
  device: GPUDevice;
  /** The family to plan for, if not the adapter's own. */
  gpu?: GpuName;
  timing: TimingOptions;
  selection: Selection;
  /** The listed cases that were selected, shrunk to `mostBytes`. */
  cases(): Case[];
  mostBytes: number;
  seed: number;
  count: number;
  /** The tuner's budget for each shape. */
  seconds: number;
  verify: boolean;
  /** The peers to time. */
  luma: boolean;
  cufft?: Cufft;
}

export type Mode = (bench: Bench) => Promise<Section>;

/** What the modes that need no GPU are given. */
export interface CpuBench extends Pick<Bench, "selection" | "seed" | "count" | "verify"> {
  /** For all the contenders of one case. */
  budgetMs: number;
  /** The command line's script, after Node's own arguments. */
  commandLine: string[];
  /** One of the package's entries, such as "./sync". */
  entry(name: string): Promise<Record<string, CallableFunction>>;
}

export type CpuMode = (bench: CpuBench) => Promise<Section>;
