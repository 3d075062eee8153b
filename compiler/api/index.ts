/** `fftgen`: plans made at run time, the one-line functions, and helpers for their results. */

export { readBuffer } from "../../runtime/device/read.ts";
export * from "../../runtime/errors.ts";
export type * from "../../runtime/pipeline-plan.ts";
export type * from "../../runtime/plan.ts";
export type { ArithmeticName, Precision, Program } from "../../runtime/program.ts";
export type { PipelineDescriptor } from "../descriptor/pipeline-schema.ts";
export type { Descriptor } from "../descriptor/schema.ts";
export type { Target } from "../descriptor/target.ts";
export { nextFastLength, prevFastLength } from "../plan/fast-length.ts";
export type { Tuning } from "../program/tuning/tuning.ts";
export { type MelOptions, melFilterbank } from "./arrays/mel.ts";
export type { NdArray, Signal } from "./arrays/signal.ts";
export { expandSpectrum, fftfreq, fftshift, ifftshift, rfftfreq } from "./arrays/spectrum.ts";
export { type Evaluated, type EvaluateOptions, evaluate } from "./evaluate.ts";
export { f64Prelude } from "./f64-prelude.ts";
export { type PlanOptions, plan } from "./plan.ts";
export type { PlanFor } from "./plan-types.ts";
export * from "./scipy/convolution.ts";
export { defaultDevice } from "./scipy/kept-plans.ts";
export * from "./scipy/short-time.ts";
export * from "./scipy/signal/chirp-z.ts";
export * from "./scipy/signal/samples.ts";
export * from "./scipy/signal/spectra.ts";
export { type GetWindowOptions, get_window, type SpelledWindow } from "./scipy/signal/windows.ts";
export * from "./scipy/transforms.ts";
export { type Timing, timePlan } from "./time-plan.ts";
export { type Verdict, type VerifyOptions, verify } from "./verify/index.ts";
