import type { Job, Operand, ProgramOnDevice } from "./binding/job.ts";
import type { Allocator } from "./device/allocator.ts";
import type { CompiledPipeline } from "./device/pipelines.ts";
import type { Features, HookValues } from "./extension.ts";
import type { SplitJob } from "./host/pieces.ts";
import type { Task, TransferQueue } from "./host/queue.ts";
import type { Plan, PlanBase } from "./plan.ts";
import type { Dispatch } from "./program.ts";

/** The private state of a plan. */
export interface Context extends ProgramOnDevice {
  features: Extension;
  pipelines: Map<Dispatch, CompiledPipeline>;
  /** The variant's buffers by index. Scratch is missing here: `scratchOf` grows it on demand. */
  buffers: (GPUBuffer | undefined)[];
  allocator: Allocator;
  queue: TransferQueue;
  /** The jobs of the last few input sizes that `run` was given. */
  splitJobs: Map<string, SplitJob>;
  /** Which of a pipeline's operands may lie in one buffer. None of a plain op's may. */
  sharing?: { mayShare(earlier: Operand, later: Operand): boolean; advice: string };
  /** Throws once the plan is destroyed or its device lost. */
  assertAlive(): void;
}

/** The user's own buffers, textures and hook resources in a `run`. */
export interface UserResources {
  /** By resource. */
  ports: Record<string, GPUBuffer | GPUTextureView>;
  hookEntries: GPUBindGroupEntry[];
  /** Starts a transfer that reads them. */
  start(queue: TransferQueue, task: Task): Promise<void>;
}

/** An optional part of the runtime, to pass to `load`. Beside the `Features`, it may have these, which work on a plan's context. */
export interface Extension extends Partial<Features> {
  /** Checks the ports' textures and GPU buffers and the hooks' resources, and does work with them. */
  withUserResources?(
    context: Context,
    job: Job,
    given: [Operand, unknown][],
    hookValues: HookValues,
    work: (resources?: UserResources) => Promise<void>,
  ): Promise<void>;
  /** The plan's scratch buffer of this number, with at least so many bytes. */
  scratchOf?(context: Context, index: number, bytes: number): GPUBuffer;
  /** Plays the set-up of a new plan, unless that needs constants from the user. */
  setUp?(context: Context): Promise<void>;
  /** Turns a plain plan into a `ConvolutionPlan`. */
  convolution?(plan: Plan, context: Context): void;
  /** Turns a plain plan into a `StreamPlan`. */
  stream?(plan: Plan, context: Context): void;
  /** Turns what every plan has into a `PipelinePlan`. */
  pipeline?(plan: PlanBase, context: Context): void;
}
