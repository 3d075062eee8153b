/** The public types of a plan on the CPU. */
import type { AllocatedResults, GivenArray, PipelineRunOptions, PipelineSizes, Shaped } from "../pipeline-plan.ts";
import type { Allocated, FreeSizes, HostArray, Planar, RunOptions, Sizes } from "../plan.ts";
import type { CpuVariant, Program } from "../program.ts";

/** What a plan on the CPU takes and gives. */
export type HostData = HostArray | Planar<HostArray>;

export interface CpuRunOptions<Output = HostData> extends FreeSizes {
  /** Receives the result. With it, a call like an earlier one allocates nothing. */
  out?: Output;
}

/** Arrays in the plan's own memory, which it reads and writes where they lie. They stay valid as long as the plan does. */
export interface Views<Input = HostData, Output = HostData> {
  readonly input: Input;
  /** In place, it has the input's bytes. */
  readonly output: Output;
  /** Transforms what `input` holds now. */
  run(): void;
}

/** What a plain plan and a pipeline's have in common. */
export interface CpuPlanBase extends Disposable {
  readonly device: "cpu";
  readonly program: Program;
  readonly variant: CpuVariant;
  /** `native` in f64, and undefined in other precisions. */
  readonly arithmetic: "native" | undefined;
  /** Gives up the plan's memory. Later calls fail. */
  destroy(): void;
}

/** A compiled transform on the CPU. Its sizes mean what a GPU plan's do. */
export interface CpuPlan<Input = HostData, Output = HostData, Shape = readonly (number | null)[]>
  extends Sizes<Shape>,
    CpuPlanBase {
  sizes(free?: FreeSizes): Sizes;
  runSync(input: Input, options?: CpuRunOptions<Output>): Allocated<Output>;
  /** `runSync` behind a promise, for code that serves either device. It works on the caller's thread. */
  run(input: Input, options?: CpuRunOptions<Output> & Pick<RunOptions, "onProgress">): Promise<Allocated<Output>>;
  views(free?: FreeSizes): Views<Input, Output>;
}

/** The calls of a plan that keeps state from run to run. */
export interface Resettable {
  /** Zeroes the state, or forgets a stream's history. */
  resetSync(): void;
  reset(): Promise<void>;
}

export interface CpuConvolutionPlan<
  Input = HostData,
  Output = HostData,
  Shape = readonly (number | null)[],
  Kernel = HostArray,
> extends CpuPlan<Input, Output, Shape>,
    Resettable {
  /** A copy of the array that was set. */
  readonly kernel: Kernel | undefined;
  /** Transforms the kernel and keeps its spectrum. */
  setKernelSync(kernel: Kernel): void;
  setKernel(kernel: Kernel): Promise<void>;
}

/** An `stft` or `istft` with `stream`. */
export interface CpuStreamPlan<Input = HostData, Output = HostData, Shape = readonly (number | null)[]>
  extends CpuPlan<Input, Output, Shape>,
    Resettable {
  /** By how much the output lags that of the whole signal in one run: frames for `stft`, and samples for `istft`. */
  readonly latency: number;
}

export type NamedHostData = Record<string, HostData | number>;

export type NamedHostResults = Record<string, Shaped<HostData>>;

type Given<Named> = { [Name in keyof Named]: GivenArray<Named[Name]> };

/** Like `Views`. An input of shape [] is an array of one element here. */
export interface PipelineViews<Inputs = NamedHostData, Outputs = NamedHostResults> {
  readonly inputs: { readonly [Name in keyof Inputs]: Exclude<Inputs[Name], number> };
  readonly outputs: Outputs;
  run(): void;
}

/** A compiled pipeline on the CPU. */
export interface CpuPipelinePlan<Inputs = NamedHostData, Outputs = NamedHostResults, Constants = NamedHostData>
  extends CpuPlanBase,
    Resettable {
  /** Copies of the arrays that were set. */
  readonly constants: Record<string, { data: HostData; offset: number }> | undefined;
  sizes(free?: FreeSizes): PipelineSizes<Inputs, Outputs, Constants>;
  /** Takes every constant, and computes all that depends only on them. */
  setConstantsSync(constants: Given<Constants>): void;
  setConstants(constants: Given<Constants>): Promise<void>;
  runSync(inputs: Given<Inputs>, options?: Omit<PipelineRunOptions<Outputs>, "onProgress">): AllocatedResults<Outputs>;
  /** `runSync` behind a promise, for code that serves either device. It works on the caller's thread. */
  run(inputs: Given<Inputs>, options?: PipelineRunOptions<Outputs>): Promise<AllocatedResults<Outputs>>;
  views(free?: FreeSizes): PipelineViews<Inputs, Outputs>;
}
