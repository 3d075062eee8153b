/**
 * The file of timed passes. A pass is stored by its structure alone, so its timing outlives changes to the planner's
 * names, to its search and to the cost model.
 */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import type { Descriptor } from "../../../compiler/descriptor/schema.ts";
import { stepsOf } from "../../../compiler/plan/passes/untiled-pass.ts";
import type { CandidatePlan, Planner } from "../../../compiler/plan/planner.ts";
import type { Tiling } from "../../../compiler/plan/tiles/tiling.ts";
import { turnsIn } from "../../../compiler/recipe/shape.ts";
import type { Limits } from "../../../runtime/program.ts";

export const NVIDIA_TIMINGS = new URL("nvidia.json.br", import.meta.url);

/** For each pass of a plan: the lengths that it transforms, in order, and whether it writes the buffer that it reads. */
export type PlanStructure = { lengths: number[]; inPlace: boolean; loops?: boolean }[];

export interface Timing {
  job: { name: string; descriptor: Descriptor; limits: Limits };
  plan: PlanStructure;
  /** Of the pass in the plan. */
  place: number;
  tiling: Tiling;
  microseconds: number;
  /** Counts the runs of `npm run calibrate`. */
  run: number;
}

export const structureOf = (planner: Planner, candidate: CandidatePlan): PlanStructure =>
  planner.untiled(candidate).passes.map(({ chains }) => ({
    lengths: chains.flatMap(({ body }) => body).flatMap((step) => (step.kind === "dft" ? [step.size] : [])),
    inPlace: chains[0].source.buffer === chains[0].sink.buffer,
    ...(turnsIn(chains.flatMap(stepsOf)) && { loops: true }),
  }));

export const keyOf = ({ job, plan, place, tiling }: Omit<Timing, "microseconds" | "run">): string =>
  JSON.stringify([job, plan, place, tiling]);

export const readTimings = (path: string | URL): Timing[] =>
  existsSync(path) ? JSON.parse(brotliDecompressSync(readFileSync(path)).toString()) : [];

export const writeTimings = (path: string | URL, timings: Timing[]): void =>
  writeFileSync(path, brotliCompressSync(JSON.stringify(timings), { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }));
