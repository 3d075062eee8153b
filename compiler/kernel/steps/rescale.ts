/** Multiplication of f32 by a power of two. */
import { type Complex, times } from "../../ir/complex.ts";
import { type Real, real, scale } from "../../ir/graph.ts";
import type { Pointwise } from "../../recipe/steps.ts";
import type { KernelBuilder } from "../builder.ts";

export function rescale(
  { graph }: KernelBuilder,
  { exponent, subnormals }: Extract<Pointwise, { kind: "rescale" }>,
  value: Complex,
): Complex {
  if (exponent < 0) return times(value, 2 ** exponent);
  // The simplifier defers a constant factor past sums and products, but a lift must come before them.
  const lift = (part: Real): Real => {
    if (!part.node) return scale(part, 2 ** exponent);
    if (subnormals) return scale(real(graph.call("fft_lift", part.node, graph.constant("i32", exponent))), part.factor);
    return real(graph.node(scale(part, 2 ** exponent)));
  };
  return { re: lift(value.re), im: lift(value.im) };
}
