/** Arithmetic on values as buffers hold them. In f32 the graph simplifies it. In f64 each operation is a call. */
import { type Complex, fromReal, join, split } from "../../ir/complex.ts";
import { constant, type Graph, isZero, type Node, negate, type Real, real, ZERO } from "../../ir/graph.ts";
import { index } from "../../ir/integer.ts";
import type { LibraryName } from "../../ir/library.ts";

/** The graph folds constant factors into each other. Two within this range cannot leave f32's. */
const LARGEST_FACTOR = 1e15;

const isModerate = (factor: number): boolean =>
  Math.abs(factor) <= LARGEST_FACTOR && Math.abs(factor) >= 1 / LARGEST_FACTOR;

export class PlainArithmetic {
  readonly graph: Graph;
  readonly #double: boolean;
  /** The bool behind each real that is 1 or 0. */
  readonly #truths = new Map<Node | undefined, Node>();
  /** The complex value behind each magnitude. */
  readonly #magnitudes = new Map<Node | undefined, Node>();

  constructor(graph: Graph, double: boolean) {
    this.graph = graph;
    this.#double = double;
  }

  call(name: LibraryName, ...operands: Real[]): Node {
    return this.graph.call(name, ...operands.map((operand) => this.graph.node(operand)));
  }

  /** A literal may be no NaN or infinity, and in f64 has only f32's exponents. So other numbers are given as their bits. */
  number(value: number): Real {
    if (value === 0) return ZERO;
    if (!this.#double && isModerate(value)) return constant(value);
    const bits = new DataView(new ArrayBuffer(8));
    if (this.#double) bits.setFloat64(0, value);
    else bits.setFloat32(0, value);
    return real(this.graph.call("fft_of_words", index(bits.getUint32(0)), index(bits.getUint32(4))));
  }

  /** 0, or NaN where `a` is not finite. It tests bits, as a driver would fold `a * 0.0` and `a - a` to 0. */
  #timesZero(a: Real): Real {
    if (!a.node) return ZERO;
    const finite = this.call("fft_less", real(this.call("fft_abs", a)), this.number(Infinity));
    return this.graph.select(finite, ZERO, this.number(Number.NaN));
  }

  add(a: Real, b: Real): Real {
    if (isZero(a) || isZero(b)) return isZero(a) ? b : a;
    if (this.#double) return real(this.call("fft_sum", a, b));
    const sum = this.graph.add(a, b);
    // The graph gathers multiples of one value, which would hide that x - x is NaN unless x is finite.
    const cancels = a.node === b.node && a.factor * b.factor < 0;
    return cancels ? this.graph.add(sum, this.#timesZero(a)) : sum;
  }

  negate(a: Real): Real {
    return this.#double && !isZero(a) ? real(this.call("real_neg", a)) : negate(a);
  }

  /** A known zero gives zero, whatever the other factor. So a real meets a complex value part by part. */
  multiply(a: Real, b: Real): Real {
    if (isZero(a) || isZero(b)) return ZERO;
    if (this.#double) return real(this.call("fft_product", a, b));
    const product = this.graph.mul(a, b);
    return isModerate(product.factor) ? product : real(this.graph.node(product));
  }

  magnitude(z: Complex): Real {
    const whole = join(this.graph, z);
    const result = this.graph.call("fft_magnitude", whole);
    this.#magnitudes.set(result, whole);
    return real(result);
  }

  /** In f32, as with sums and products, infinities and NaNs are left to the GPU. */
  divide(a: Real, b: Real): Real {
    if (this.#double) return real(this.call("fft_quotient", a, b));
    const z = b.factor === 1 ? this.#magnitudes.get(b.node) : undefined;
    return real(z ? this.graph.call("fft_over_magnitude", this.graph.node(a), z) : this.call("real_div", a, b));
  }

  complexAdd(a: Complex, b: Complex): Complex {
    return { re: this.add(a.re, b.re), im: this.add(a.im, b.im) };
  }

  complexMultiply(a: Complex, b: Complex): Complex {
    const { graph } = this;
    const isWhollyZero = ({ re, im }: Complex): boolean => isZero(re) && isZero(im);
    if (isWhollyZero(a) || isWhollyZero(b)) {
      const { re, im } = isWhollyZero(a) ? b : a;
      const part = this.add(this.#timesZero(re), this.#timesZero(im));
      return { re: part, im: part };
    }
    if ([a.re, a.im, b.re, b.im].every(({ node }) => node))
      return split(graph, graph.call("complex_mul", join(graph, a), join(graph, b)));
    return {
      re: this.add(this.multiply(a.re, b.re), this.negate(this.multiply(a.im, b.im))),
      im: this.add(this.multiply(a.re, b.im), this.multiply(a.im, b.re)),
    };
  }

  /** 1 or 0. */
  fromBool(bool: Node): Complex {
    const value = this.graph.select(bool, this.number(1), ZERO);
    this.#truths.set(value.node, bool);
    return fromReal(value);
  }

  toBool(value: Real): Node {
    return this.#truths.get(value.node) ?? this.graph.unary("not", this.call("fft_equal", value, ZERO));
  }
}
