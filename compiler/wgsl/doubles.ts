/** What lowers f64 to WGSL, at each accuracy. */
import type { DoubleSupport } from "../../runtime/program.ts";
import { FMA, floatArithmetic, SPLIT } from "../../templates/f64/arithmetic-float.ts";
import { integerArithmetic } from "../../templates/f64/arithmetic-integer.ts";
import { NATIVE_ARITHMETIC } from "../../templates/f64/arithmetic-native.ts";
import { NO_GRIDS } from "../../templates/f64/full/grids.ts";
import { limbArithmetic } from "../../templates/f64/full/limbs.ts";
import { fullSelfTestKernel } from "../../templates/f64/full/self-test.ts";
import { selfTestKernel } from "../../templates/f64/self-test.ts";
import { DOUBLE_LIBRARY, FULL_LIBRARY } from "../../templates/index.ts";
import type { Library } from "../../templates/library.ts";
import type { Accuracy } from "../descriptor/schema.ts";
import { linkFor } from "./link.ts";
import { FullPrinter } from "./printer/full.ts";
import type { Printer } from "./printer/module.ts";
import { TwinPrinter } from "./printer/twins.ts";

interface Lowering extends Omit<DoubleSupport, "selfTest"> {
  library: Library;
  Printer: Printer;
  selfTestKernel: () => string;
}

export const LOWERINGS: Record<Accuracy, Lowering> = {
  fast: {
    library: DOUBLE_LIBRARY,
    Printer: TwinPrinter,
    arithmetics: [
      { name: "native", prelude: NATIVE_ARITHMETIC },
      { name: "fma", prelude: floatArithmetic(FMA) },
      { name: "split", prelude: floatArithmetic(SPLIT) },
      { name: "integer", prelude: integerArithmetic(false) },
    ],
    selfTestKernel,
  },
  full: {
    library: FULL_LIBRARY,
    Printer: FullPrinter,
    arithmetics: [
      { name: "native", prelude: NATIVE_ARITHMETIC + NO_GRIDS },
      { name: "limbs", prelude: limbArithmetic(FMA) },
      { name: "integer", prelude: integerArithmetic(true) + NO_GRIDS },
    ],
    selfTestKernel: fullSelfTestKernel,
    // Most of what passes is the error of the direct sums that it is compared with. Pairs of f32 do not pass.
    tolerance: 1e-15,
  },
};

const selfTests: Partial<Record<Accuracy, string>> = {};

function linkSelfTest({ selfTestKernel, library }: Lowering): string {
  const kernel = selfTestKernel();
  return linkFor(kernel, library) + kernel;
}

/**
 * What an f64 program carries so that the runtime can choose its arithmetic. One with a `pairs` layout cannot use the
 * native one: read as an f64, a pair such as (1, 0) is a subnormal, which a driver may flush.
 */
export function doubleSupport(accuracy: Accuracy = "fast", pairs = false): DoubleSupport {
  const { arithmetics, tolerance } = LOWERINGS[accuracy];
  selfTests[accuracy] ??= linkSelfTest(LOWERINGS[accuracy]);
  return {
    arithmetics: arithmetics.filter(({ name }) => !pairs || name !== "native").map((each) => ({ ...each })),
    selfTest: selfTests[accuracy],
    ...(tolerance && { tolerance }),
  };
}
