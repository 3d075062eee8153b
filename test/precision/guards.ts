import type { DoubleSupport } from "../../runtime/program.ts";
import { FMA, floatArithmetic, SPLIT, type Style } from "../../templates/f64/arithmetic-float.ts";
import { limbArithmetic } from "../../templates/f64/full/limbs.ts";

/** Replaces the guards of the named arithmetics. */
export function withGuards(support: DoubleSupport, guards: Partial<Style>, ...names: string[]): DoubleSupport {
  const preludes = {
    fma: floatArithmetic({ ...FMA, ...guards }),
    split: floatArithmetic({ ...SPLIT, ...guards }),
    limbs: limbArithmetic({ ...FMA, ...guards }),
  };
  const arithmetics = support.arithmetics.map(({ name, prelude }) => ({
    name,
    prelude: names.includes(name) ? preludes[name] : prelude,
  }));
  return { ...support, arithmetics };
}

export const NO_GUARDS: Partial<Style> = {
  plus: (a, b) => `(${a} + (${b}))`,
  minus: (a, b) => `(${a} - ${b})`,
  fused: (value) => value,
};

/** One run-time factor for all sites, which a compiler may factor out. */
export const WEAK_GUARDS: Partial<Style> = {
  plus: (a, b) => `((${a} + (${b})) * fft_one.x)`,
  minus: (a, b) => `((${a} - ${b}) * fft_one.x)`,
};
