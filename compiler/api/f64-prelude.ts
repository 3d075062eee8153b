import * as v from "valibot";
import { checkDevice } from "../../runtime/checks.ts";
import { chooseArithmetic } from "../../runtime/device/arithmetic.ts";
import type { ArithmeticName } from "../../runtime/program.ts";
import { parseOptions } from "../descriptor/options.ts";
import { type Accuracy, descriptorSchema } from "../descriptor/schema.ts";
import { doubleSupport, LOWERINGS } from "../wgsl/doubles.ts";
import { standalonePrelude } from "../wgsl/standalone.ts";

/** `chooseArithmetic` checks the arithmetic. */
const optionsSchema = v.strictObject({ arithmetic: v.optional(v.any()), accuracy: descriptorSchema.entries.accuracy });

/**
 * WGSL to put in front of your own shader: `Real`, `Complex` and the functions that hooks use, in the f64 arithmetic
 * that passed the self-test on this device. An `array<Real>` or `array<Complex>` is a buffer of IEEE doubles.
 */
export async function f64Prelude(
  device: GPUDevice,
  options: { arithmetic?: ArithmeticName; accuracy?: Accuracy } = {},
): Promise<string> {
  checkDevice(device);
  const { arithmetic, accuracy = "fast" } = parseOptions("f64Prelude", optionsSchema, options);
  const { prelude } = await chooseArithmetic(device, doubleSupport(accuracy), arithmetic);
  return standalonePrelude(prelude, LOWERINGS[accuracy].library);
}
