import type { DoubleSupport } from "../../runtime/program.ts";

/** Replaces what the guard returns in the named arithmetics. */
export function withGuard(support: DoubleSupport, expression: string, names: string[]): DoubleSupport {
  const arithmetics = support.arithmetics.map(({ name, prelude }) => ({
    name,
    prelude: names.includes(name) ? prelude.replace(/(fn fft_guard.*?return ).*;/, `$1${expression};`) : prelude,
  }));
  return { ...support, arithmetics };
}
