/** A butterfly with its twiddles. Leg j is multiplied by the j-th power of a root, which depends on the bin so far. */
import type { Formula } from "../../../runtime/program.ts";
import type { Complex } from "../../ir/complex.ts";
import { type Index, isConstant, quotient, sum } from "../../ir/integer.ts";
import type { Butterfly } from "../../recipe/steps.ts";
import { canFuse, loadedPowers, twiddleStep } from "../../recipe/twiddles.ts";
import type { KernelBuilder, Position } from "../builder.ts";
import { tableEntry } from "../tables.ts";
import { complexProduct, fusedDft, isFull, smallDft } from "./arithmetic.ts";

interface RootPowers {
  /** Whether each power is a constant or a table's entry, and none a product. */
  all: boolean;
  of: (exponent: number) => Complex;
}

/** The bin has one digit from each earlier pass and one from this. The root is a product from a small table for each. */
function rootPowers(builder: KernelBuilder, operation: Butterfly, bin: Index, at: Position): RootPowers {
  const { radix, coprime, earlier, earlierBins } = operation;
  const span = operation.span / coprime;
  const order = earlierBins * span * radix;
  const digits = [
    { value: quotient(bin, coprime), count: span, step: earlierBins },
    ...earlier.map(({ name, size, weight }) => ({ value: at[name], count: size, step: weight })),
  ];
  const { double, device } = builder.settings;
  const loadsAreCheaper = (double || device.processor !== undefined) && earlier.length === 0;
  const all = loadsAreCheaper || digits.every(({ value }) => isConstant(value));
  const multipliers = loadedPowers(radix, all);
  const tables = digits.map(
    ({ count, step }): Formula => ({ kind: "roots", order, multipliers, count, start: 0, step }),
  );
  const times = (a: Complex, b: Complex): Complex =>
    builder.settings.fullAccuracy?.rootProduct(builder.graph, a, b) ?? complexProduct(builder, a, b);
  const loaded = multipliers.map((_, row) =>
    digits
      .map(({ value, count }, place) => builder.prefetch(tableEntry(builder, tables[place], sum(value, row * count))))
      .reduce(times),
  );
  const of = (exponent: number): Complex => {
    const row = multipliers.findLastIndex((multiplier) => multiplier <= exponent);
    const rest = exponent - multipliers[row];
    return rest === 0 ? loaded[row] : times(loaded[row], of(rest));
  };
  return { all, of };
}

export function twiddledDft(
  builder: KernelBuilder,
  operation: Butterfly,
  bin: Index,
  at: Position,
  legs: Complex[],
): Complex[] {
  const { radix, inverse, transposed } = operation;
  const powers = rootPowers(builder, operation, bin, at);
  const { double, device, fullAccuracy } = builder.settings;
  if (fullAccuracy) return fullAccuracy.twiddledDft(builder.graph, operation, powers.of, legs);
  // WebAssembly has no fused multiply-add.
  if (!powers.all && !device.processor && canFuse(operation, double) && legs.every(isFull))
    return fusedDft(builder, legs, powers.of, inverse);
  const step = twiddleStep(radix, powers.all);
  const twiddle = (values: Complex[]): Complex[] =>
    values.map((value, leg) =>
      [leg % step, leg - (leg % step)]
        .filter((exponent) => exponent > 0)
        .reduce((turned, exponent) => complexProduct(builder, turned, powers.of(exponent), inverse), value),
    );
  return transposed ? twiddle(smallDft(builder, legs, inverse)) : smallDft(builder, twiddle(legs), inverse);
}
