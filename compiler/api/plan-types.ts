/** The exact array types of a plan whose descriptor is written out in the call. Any other gets the loose ones. */
import type { ConvolutionPlan, HalfArray, HookResources, Plan, Planar, Texture } from "../../runtime/plan.ts";
import type { Descriptor } from "../descriptor/schema.ts";

type Field<Given, Name extends string> = Given extends unknown
  ? Name extends keyof Given
    ? Given[Name]
    : undefined
  : never;

type ArrayOf<Precision> = Precision extends "f64" ? Float64Array : Precision extends "f16" ? HalfArray : Float32Array;

/** A flag of type `boolean` gives the union of both branches. */
type If<Flag, Then, Else> = Flag extends undefined | false ? Else : Then;

type Planes<Layout, Values> = If<Field<Layout, "planar">, Planar<Values>, Values>;

type DataOf<Given, Layout> = If<
  Field<Layout, "generated">,
  undefined,
  If<
    Field<Layout, "texture">,
    Texture,
    Planes<Layout, If<Field<Layout, "pairs">, Float32Array, ArrayOf<Field<Given, "precision">>>>
  >
>;

type Input<Given> = DataOf<Given, Field<Given, "input">>;
type Output<Given> = DataOf<Given, Field<Given, "output">>;

export type PlanFor<Given extends Descriptor> = Given["op"] extends "convolve" | "correlate"
  ? ConvolutionPlan<Input<Given>, Output<Given>, HookResources, Plan["outputShape"], ArrayOf<Field<Given, "precision">>>
  : Plan<Input<Given>, Output<Given>>;
