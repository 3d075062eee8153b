/** `fftgen`: plans made at run time, the one-line functions, and helpers for their results. */

export type * from "../../runtime/cpu/plan.ts";
export { readBuffer } from "../../runtime/device/read.ts";
export type * from "../../runtime/pipeline-plan.ts";
export type * from "../../runtime/plan.ts";
export type { ArithmeticName, Precision, Program } from "../../runtime/program.ts";
export type { GpuName } from "../descriptor/gpu.ts";
export type { PipelineDescriptor } from "../descriptor/pipeline-schema.ts";
export type { Descriptor } from "../descriptor/schema.ts";
export type { Target } from "../descriptor/target.ts";
export type { Tuning } from "../program/tuning/tuning.ts";
export { f64Prelude } from "./f64-prelude.ts";
export * from "./one-line/common.ts";
export * from "./one-line/functions.ts";
export { defaultDevice } from "./one-line/on-gpu.ts";
export { type PlanOptions, plan } from "./plan.ts";
export { planSync } from "./plan-sync.ts";
export type { CpuPlanFor, PlanFor, TuneBudget } from "./plan-types.ts";
export { type Timing, timePlan } from "./time-plan.ts";
export { type Verdict, type VerifyOptions, verify } from "./verify/index.ts";
