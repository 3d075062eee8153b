/**
 * Gives emulated doubles their whole range. A pair of f32 has only f32's exponents, so between `normalizeExponent` and
 * `restoreExponent` each line is divided by the power of two of its largest value. Other precisions skip all of it.
 */
import type { Complex } from "../../ir/complex.ts";
import { isZero, type Node, type Real, real } from "../../ir/graph.ts";
import { type Index, index } from "../../ir/integer.ts";
import type { ArrayDeclaration } from "../../ir/kernel.ts";
import { LINE } from "../../recipe/steps.ts";
import type { KernelBuilder, Position } from "../builder.ts";

/** The exponent of each line, from one normalization. */
interface Exponents {
  name: string;
  /** A lone invocation has one line, and keeps its exponent in a variable instead. */
  array?: ArrayDeclaration;
}

/** The numbers of each line that this invocation holds, by the key of the line's index. */
type Lines = Map<string, { line: Index; parts: Real[] }>;

type Change = (at: Position, value: Complex) => Complex;

/** The bits that `fft_exponent` gives for 1. */
const EXPONENT_OF_ONE = 0x3ff00000;

/** From the working form, for a value that was never divided by a power of two. */
export function plainForm({ graph, settings }: KernelBuilder, value: Real): Node {
  const node = graph.node(value);
  return settings.double ? graph.call("fft_restore_exponent", node, index(EXPONENT_OF_ONE)) : node;
}

export class Scaling {
  readonly #builder: KernelBuilder;
  #latest?: Exponents;
  /** The values whose exponents are still to be found. With no stage between two normalizations, both wait here. */
  readonly #waiting = new Map<Exponents, Lines>();

  constructor(builder: KernelBuilder) {
    this.#builder = builder;
  }

  #convert(direction: "normalize" | "restore", { name, array }: Exponents, at: Position, value: Complex): Complex {
    const { graph } = this.#builder;
    const exponent = array ? graph.load(array, at[LINE]) : graph.variable(name, "u32");
    const convert = (part: Real): Real =>
      isZero(part) ? part : real(graph.call(`fft_${direction}_exponent`, graph.node(part), exponent));
    return { re: convert(value.re), im: convert(value.im) };
  }

  /** The values that the result gives may be computed only after the search that `takeSearch` gives. */
  normalizeExponent(): Change {
    const { code, resources, pass, threads } = this.#builder;
    const name = code.freshName("fft_exponents");
    const exponents: Exponents = { name };
    if (threads > 1)
      exponents.array = resources.workgroupArray({ name, element: "u32", atomic: true, length: pass.linesPerTile });
    this.#latest = exponents;
    return (at, value) => {
      const lines: Lines = this.#waiting.get(exponents) ?? new Map();
      const entry = lines.get(at[LINE].key) ?? { line: at[LINE], parts: [] };
      entry.parts.push(...[value.re, value.im].filter((part) => !isZero(part)));
      lines.set(at[LINE].key, entry);
      this.#waiting.set(exponents, lines);
      return this.#convert("normalize", exponents, at, value);
    };
  }

  restoreExponent(): Change {
    const exponents = this.#latest;
    if (!exponents) throw new Error("fftgen has a bug: an exponent is restored before it is normalized");
    return (at, value) => this.#convert("restore", exponents, at, value);
  }

  /** Gives a function that writes the search for each line's exponent, among the values normalized up to now. */
  takeSearch(): () => void {
    const waiting = [...this.#waiting];
    this.#waiting.clear();
    return () => {
      for (const [exponents, lines] of waiting) this.#findExponents(exponents, lines);
    };
  }

  #findExponents({ name, array }: Exponents, lines: Lines): void {
    const { graph, code } = this.#builder;
    code.comment("Find the largest exponent in each line.");
    for (const { line, parts } of lines.values()) {
      if (parts.length === 0) continue;
      const largest = parts
        .map((part) => graph.call("fft_exponent", graph.node(part)))
        .reduce((a, b) => graph.binary("max", a, b));
      if (array) code.atomic("max", array, line, largest);
      else code.define(name, largest);
    }
    if (array) this.#builder.barrier();
  }
}
