/** Multiplication of f32 by a power of two. */
import { type Complex, times } from "../../ir/complex.ts";
import { type Real, real, scale } from "../../ir/graph.ts";
import type { Pointwise } from "../../recipe/steps.ts";
import type { Kernel } from "../context.ts";

const LIFT = /* wgsl */ `// x times 2^exponent, in integers where x is subnormal, since a multiplication may read it as zero.
fn fft_lift(x: f32, exponent: i32) -> f32 {
  let bits = bitcast<u32>(x);
  let size = max(bitcast<i32>(f32(bits & 0x7fffffu)) - ((149 - exponent) << 23u), 0);
  return select(ldexp(x, exponent), bitcast<f32>(u32(size) | (bits & 0x80000000u)), (bits & 0x7f800000u) == 0u);
}`;

export function rescale(
  { graph, resources }: Kernel,
  { exponent, subnormals }: Extract<Pointwise, { kind: "rescale" }>,
  value: Complex,
): Complex {
  if (exponent < 0) return times(value, 2 ** exponent);
  if (subnormals) resources.functions.add(LIFT);
  // The simplifier defers a constant factor past sums and products, but a lift must come before them.
  const lift = (part: Real): Real => {
    if (!part.node) return scale(part, 2 ** exponent);
    if (subnormals) return scale(real(graph.wgsl`fft_lift(${part.node}, ${`${exponent}`})`), part.factor);
    return real(graph.node(scale(part, 2 ** exponent)));
  };
  return { re: lift(value.re), im: lift(value.im) };
}
