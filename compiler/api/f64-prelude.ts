import { checkDevice } from "../../runtime/checks.ts";
import { chooseArithmetic } from "../../runtime/extensions/arithmetic.ts";
import type { ArithmeticName } from "../../runtime/program.ts";
import { namesOnly, parseOptions } from "../descriptor/options.ts";
import { doubleSupport } from "../wgsl/doubles.ts";
import { standalonePrelude } from "../wgsl/standalone.ts";

/**
 * WGSL to put in front of your own shader: `Real`, `Complex` and the functions that hooks use, in the f64 arithmetic
 * that passed the self-test on this device. An `array<Real>` or `array<Complex>` is a buffer of IEEE doubles.
 */
export async function f64Prelude(device: GPUDevice, options: { arithmetic?: ArithmeticName } = {}): Promise<string> {
  checkDevice(device);
  parseOptions("f64Prelude", namesOnly(["arithmetic"]), options);
  const { prelude } = await chooseArithmetic(device, doubleSupport(), options.arithmetic);
  return standalonePrelude(prelude);
}
