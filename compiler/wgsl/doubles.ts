import type { DoubleSupport } from "../../runtime/program.ts";
import { FMA, floatArithmetic, SPLIT } from "../../templates/f64/arithmetic-float.ts";
import { INTEGER_ARITHMETIC } from "../../templates/f64/arithmetic-integer.ts";
import { NATIVE_ARITHMETIC } from "../../templates/f64/arithmetic-native.ts";
import { selfTestKernel } from "../../templates/f64/self-test.ts";
import { DOUBLE_LIBRARY } from "../../templates/index.ts";
import { linkFor } from "./link.ts";

let linkedSelfTest: string | undefined;

function linkSelfTest(): string {
  const kernel = selfTestKernel();
  return linkFor(kernel, DOUBLE_LIBRARY) + kernel;
}

/**
 * What an f64 program carries so that the runtime can choose its arithmetic. One with a `pairs` layout cannot use the
 * native one: read as an f64, a pair such as (1, 0) is a subnormal, which a driver may flush.
 */
export function doubleSupport(pairs = false): DoubleSupport {
  linkedSelfTest ??= linkSelfTest();
  return {
    arithmetics: [
      ...(pairs ? [] : [{ name: "native" as const, prelude: NATIVE_ARITHMETIC }]),
      { name: "fma", prelude: floatArithmetic(FMA) },
      { name: "split", prelude: floatArithmetic(SPLIT) },
      { name: "integer", prelude: INTEGER_ARITHMETIC },
    ],
    selfTest: linkedSelfTest,
  };
}
