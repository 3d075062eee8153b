/** f64: the arithmetic that passes on the device, and tables in its form. */

import type { Extension } from "../context.ts";
import { chooseArithmetic } from "../device/arithmetic.ts";
import { pipelineOf } from "../device/pipelines.ts";
import type { Doubles } from "../extension.ts";
import type { ArithmeticName, DoubleSupport } from "../program.ts";

/** Each value as a (high, low) pair of f32. */
export function toPairs(values: Float64Array): Float32Array {
  const pairs = new Float32Array(2 * values.length);
  for (let j = 0; j < values.length; j++) {
    pairs[2 * j] = values[j];
    pairs[2 * j + 1] = values[j] - pairs[2 * j];
  }
  return pairs;
}

export const packerOf = (name: ArithmeticName): Doubles["pack"] => (name === "native" ? (values) => values : toPairs);

export const doubles: Extension = {
  async doubles({ device, program, variant, features }, forced) {
    // The device's cache keeps these pipelines for the plan, which reports their faults.
    const compileAhead = (prelude: string): void =>
      void Promise.allSettled(
        variant.dispatches.map(async (dispatch) => pipelineOf(device, program, dispatch, prelude, features)),
      );
    const { name, prelude } = await chooseArithmetic(device, program.doubles as DoubleSupport, forced, compileAhead);
    return { name, prelude, pack: packerOf(name) };
  },
};
