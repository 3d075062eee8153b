/** The exact array types of a plan whose descriptor is written out in the call. Any other gets the loose ones. */
import type { CpuConvolutionPlan, CpuPipelinePlan, CpuPlan, CpuStreamPlan } from "../../runtime/cpu/plan.ts";
import type { PipelinePlan, Shaped } from "../../runtime/pipeline-plan.ts";
import type {
  ByteArray,
  ConvolutionPlan,
  FreeSizes,
  HalfArray,
  HookResources,
  Plan,
  Planar,
  StreamPlan,
  Texture,
} from "../../runtime/plan.ts";
import type { AnyDescriptor, PipelineDescriptor } from "../descriptor/pipeline-schema.ts";
import type { Tuning } from "../program/tuning/tuning.ts";

/** The `null` sizes are those of the job to time, and `resources` what its hooks need. */
export interface TuneBudget extends FreeSizes {
  /** From the call of `plan` to its result. */
  seconds: number;
  resources?: HookResources;
}

export interface WithTuning {
  /** JSON to store, and to pass as `tuning` the next time. It also has the other entries of the one that was passed. */
  readonly tuning: Tuning;
}

type Field<Given, Name extends string> = Given extends unknown
  ? Name extends keyof Given
    ? Given[Name]
    : undefined
  : never;

type ArrayOf<Precision> = Precision extends "f64" ? Float64Array : Precision extends "f16" ? HalfArray : Float32Array;

interface IntegerArrays {
  u8: ByteArray;
  i8: Int8Array;
  u16: Uint16Array;
  i16: Int16Array;
  i32: Int32Array;
}

type SamplesOf<Type, Floats> = Type extends keyof IntegerArrays ? IntegerArrays[Type] : Floats;

/** A flag of type `boolean` gives the union of both branches. */
type If<Flag, Then, Else> = Flag extends undefined | false ? Else : Then;

type Planes<Layout, Values> = If<Field<Layout, "planar">, Planar<Values>, Values>;

type DataOf<Given, Layout> = If<
  Field<Layout, "generated">,
  undefined,
  If<
    Field<Layout, "texture">,
    Texture,
    Planes<
      Layout,
      SamplesOf<Field<Layout, "type">, If<Field<Layout, "pairs">, Float32Array, ArrayOf<Field<Given, "precision">>>>
    >
  >
>;

type Input<Given> = DataOf<Given, Field<Given, "input">>;
type Output<Given> = DataOf<Given, Field<Given, "output">>;

type PlainPlanFor<Given extends AnyDescriptor> = Given["op"] extends "convolve" | "correlate"
  ? ConvolutionPlan<Input<Given>, Output<Given>, HookResources, Plan["outputShape"], ArrayOf<Field<Given, "precision">>>
  : If<Field<Given, "stream">, StreamPlan<Input<Given>, Output<Given>>, Plan<Input<Given>, Output<Given>>>;

/** A flag whose type has widened to `boolean` was most likely written as `true`. */
type RoleOf<Layout> =
  true extends Field<Layout, "state"> ? "state" : true extends Field<Layout, "constant"> ? "constant" : "input";

/** An input of shape [] may be given as a number. */
type NumberFor<Layout> = readonly [] extends Readonly<Field<Layout, "shape">> ? number : never;

type Named<Given extends PipelineDescriptor, Role, Inputs = Given["inputs"]> = {
  -readonly [Name in keyof Inputs as RoleOf<Inputs[Name]> extends Role ? Name : never]:
    | DataOf<Given, Inputs[Name]>
    | NumberFor<Inputs[Name]>;
};

/** Without a `type`, only the source says whether an output holds integers. Those are never planar, pairs or a texture. */
type IntegersFor<Layout> = If<
  Field<Layout, "planar">,
  never,
  If<Field<Layout, "pairs">, never, If<Field<Layout, "texture">, never, SamplesOf<Field<Layout, "type">, Int32Array>>>
>;

type Results<Given extends PipelineDescriptor, Outputs = Given["outputs"]> = {
  -readonly [Name in keyof Outputs]: Shaped<DataOf<Given, Outputs[Name]> | IntegersFor<Outputs[Name]>>;
};

type PipelinePlanFor<Given extends PipelineDescriptor> = string extends keyof Given["inputs"]
  ? PipelinePlan
  : PipelinePlan<Named<Given, "input">, Results<Given>, Named<Given, "constant">>;

export type PlanFor<Given extends AnyDescriptor> = Given extends PipelineDescriptor
  ? PipelinePlanFor<Given>
  : PlainPlanFor<Given>;

/** The CPU has no textures, and no hook to make up an input. */
type OnHost<Data> = Exclude<Data, Texture | undefined>;

type PlainCpuPlanFor<
  Given extends AnyDescriptor,
  In = OnHost<Input<Given>>,
  Out = OnHost<Output<Given>>,
> = Given["op"] extends "convolve" | "correlate"
  ? CpuConvolutionPlan<In, Out, Plan["outputShape"], ArrayOf<Field<Given, "precision">>>
  : If<Field<Given, "stream">, CpuStreamPlan<In, Out>, CpuPlan<In, Out>>;

type CpuPipelinePlanFor<Given extends PipelineDescriptor> = string extends keyof Given["inputs"]
  ? CpuPipelinePlan
  : CpuPipelinePlan<Named<Given, "input">, Results<Given>, Named<Given, "constant">>;

export type CpuPlanFor<Given extends AnyDescriptor> = Given extends PipelineDescriptor
  ? CpuPipelinePlanFor<Given>
  : PlainCpuPlanFor<Given>;
