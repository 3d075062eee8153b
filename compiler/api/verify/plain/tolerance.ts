/** How an error is measured for a problem, and how large it may be. */
import type { ArithmeticName } from "../../../../runtime/program.ts";
import { LARGEST_SMOOTH_PRIME, largestPrimeOf, type Problem } from "../../../descriptor/problem.ts";
import { hasFullAccuracy } from "../../../descriptor/schema.ts";
import type { Measure } from "../measure.ts";

type Bounds = Record<"smooth" | "any" | "fused" | "db" | "phase", number>;

export const BOUNDS: Record<"f16" | "halfTexture" | "f32" | "emulated" | "native", Bounds> = {
  f16: { smooth: 5e-4, any: 5e-4, fused: 5e-4, db: 2e-2, phase: 1e-3 },
  // A texture's store may round toward zero.
  halfTexture: { smooth: 1e-3, any: 1e-3, fused: 1e-3, db: 4e-2, phase: 2e-3 },
  f32: { smooth: 3e-7, any: 5e-7, fused: 1e-6, db: 2e-5, phase: 2e-6 },
  emulated: { smooth: 2e-14, any: 4e-14, fused: 1e-13, db: 2e-12, phase: 2e-13 },
  // Also for full accuracy. These allow for the error of the reference, which computes in doubles.
  native: { smooth: 1e-15, any: 2e-15, fused: 1e-14, db: 2e-12, phase: 2e-13 },
};

/** Levels and angles that a hook changes afterwards cannot be weighed by their bins' power. */
const UNWEIGHED_ALLOWANCE = 100;

/** Half a step of an `rgba8unorm` texture. */
export const UNORM_TOLERANCE = 0.5 / 255;

function classOf({ task, value, hooks }: Problem): keyof Bounds {
  if (task.kind === "convolution" || task.kind === "shortTime") return "fused";
  if (value !== "complex" || hooks.load || hooks.store || task.axes.some(({ window }) => window)) return "fused";
  return largestPrimeOf(task) <= LARGEST_SMOOTH_PRIME ? "smooth" : "any";
}

export function toleranceOf(problem: Problem, arithmetic?: ArithmeticName): { measure: Measure; tolerance: number } {
  const { precision, value, input, output, hooks } = problem;
  const format = output.texture?.format;
  if (format === "rgba8unorm") return { measure: "absolute", tolerance: UNORM_TOLERANCE };
  const isFull = arithmetic === "native" || hasFullAccuracy(problem);
  const doubles = isFull && !input.pairs && !output.pairs ? "native" : "emulated";
  // Integers are rounded from the f32 that an f16 plan computes in.
  const floats = precision === "f64" ? doubles : output.type ? "f32" : precision;
  const bounds = BOUNDS[format === "rgba16float" ? "halfTexture" : floats];
  if (value !== "db" && value !== "phase") return { measure: "relative", tolerance: bounds[classOf(problem)] };
  if (hooks.store) return { measure: "relative", tolerance: UNWEIGHED_ALLOWANCE * bounds.fused };
  return { measure: value, tolerance: bounds[value] };
}
