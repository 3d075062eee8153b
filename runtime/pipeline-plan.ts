/** The public types of a pipeline's plan. A generated module gives each name its exact type. */
import type { Allocated, Data, FreeSizes, OnDevice, PlanBase, Recording, RunOptions } from "./plan.ts";

/** An array with its shape, as `run` gives it. */
export interface Shaped<Values = Data, Shape extends readonly number[] = number[]> {
  data: Values;
  shape: Shape;
  complex: boolean;
}

/** An array, alone or with what to check it against, such as another run's result. A number is an array of shape []. */
export type GivenArray<Values> = Values extends number
  ? number
  : Values | { data: Values; shape?: readonly number[]; complex?: boolean };

/** The types of a pipeline's arrays by name, as `run` takes them. Where the shape is [], they include `number`. */
export type NamedData = Record<string, Data | number>;

export type NamedResults = Record<string, Shaped>;

type Offsets<Named> = { [Name in keyof Named]?: number };

type DataOf<Result> = Result extends { data: infer Values } ? Values : never;

export type AllocatedResults<Outputs> = {
  [Name in keyof Outputs]: Outputs[Name] extends Shaped<infer Values, infer Shape>
    ? Shaped<Allocated<Values>, Shape>
    : never;
};

type Buffers<Named> = { [Name in keyof Named]: OnDevice<Named[Name]> };

export interface PipelineRunOptions<Outputs = NamedResults> extends FreeSizes, Pick<RunOptions, "onProgress"> {
  /** These receive the results. Required for each output that is a texture. */
  out?: { [Name in keyof Outputs]?: GivenArray<DataOf<Outputs[Name]>> };
}

export interface PipelineBindOptions<Inputs = NamedData, Outputs = NamedResults> extends FreeSizes {
  inputs: Buffers<Inputs>;
  /** One that has an input's name may be that input's buffer. */
  outputs: { [Name in keyof Outputs]: OnDevice<DataOf<Outputs[Name]>> };
  /** In elements, added to each layout's own offset. */
  inputOffsets?: Offsets<Inputs>;
  outputOffsets?: Offsets<Outputs>;
}

export interface BoundPipeline<Inputs = NamedData> extends Recording {
  readonly plan: PipelinePlan;
  /** What `bind` was given, with the numbers as they were last set. */
  readonly options: PipelineBindOptions;
  /** Changes inputs that were bound as plain numbers, for all commands that are submitted from now on. */
  set(numbers: { [Name in keyof Inputs as number extends Inputs[Name] ? Name : never]?: number }): void;
}

export interface PortSize {
  /** The least size of its buffer, or of each if planar; 0 for a texture. */
  readonly bytes: number;
  readonly shape: number[];
}

export interface PipelineSizes<Inputs = NamedData, Outputs = NamedResults, Constants = NamedData> {
  readonly inputs: Record<keyof Inputs & string, PortSize>;
  readonly outputs: Record<keyof Outputs & string, PortSize>;
  readonly constants: Record<keyof Constants & string, PortSize>;
  /** The GPU memory that holds data between dispatches. */
  readonly scratchBytes: number;
}

/** A compiled pipeline on one device. */
export interface PipelinePlan<Inputs = NamedData, Outputs = NamedResults, Constants = NamedData> extends PlanBase {
  /** The current constants: copies of the host arrays that were set, or the GPU objects and their offsets in elements. */
  readonly constants: Record<string, { data: Data | OnDevice<Data>; offset: number }> | undefined;
  sizes(free?: FreeSizes): PipelineSizes<Inputs, Outputs, Constants>;
  /** Takes every constant, and computes all that depends only on them. It applies to later calls, which fail if it does. */
  setConstants(
    constants: { [Name in keyof Constants]: GivenArray<Constants[Name]> | OnDevice<Constants[Name]> },
  ): Promise<void>;
  /** The same as a command to record in each frame. */
  bindConstants(options: { constants: Buffers<Constants>; constantOffsets?: Offsets<Constants> }): Recording;
  /** Uploads, computes and reads back. It uses its inputs as they are at the call, so they may be changed at once. */
  run(
    inputs: { [Name in keyof Inputs]: GivenArray<Inputs[Name]> },
    options?: PipelineRunOptions<Outputs>,
  ): Promise<AllocatedResults<Outputs>>;
  /** Ties the pipeline to GPU buffers, textures and numbers, and throws what can be seen to be wrong at once. */
  bind(options: PipelineBindOptions<Inputs, Outputs>): BoundPipeline<Inputs>;
  /** Zeroes the state, after the runs that were already asked for. */
  reset(): Promise<void>;
}
