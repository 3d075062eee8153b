import type { Memory } from "./device/memory.ts";
import type { Stage } from "./device/pipelines.ts";
import type { Extension } from "./extension.ts";
import type { Pool } from "./host/pool.ts";
import type { Schedule } from "./host/schedule.ts";
import type { Dispatch, Program, Variant } from "./program.ts";

/** A program on a device: enough to work out sizes. */
export interface Setting {
  device: GPUDevice;
  program: Program;
  variant: Variant;
}

/** The insides of a plan. */
export interface Context extends Setting {
  features: Extension;
  stages: Map<Dispatch, Stage>;
  /** The variant's buffers, but for scratch, which grows with the bindings. */
  buffers: (GPUBuffer | undefined)[];
  memory: Memory;
  pool: Pool;
  /** How `run` dealt with the last few sizes of input. */
  schedules: Map<string, Schedule>;
  /** Throws once the plan is destroyed or its device lost. */
  assertAlive(): void;
  /** Throws while a convolution has no kernel. */
  assertKernel?(): void;
}
