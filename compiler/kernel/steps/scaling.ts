/**
 * Gives emulated doubles their whole range. A pair of f32 has only f32's exponents, so between `normalizeExponent` and `restoreExponent`
 * each line is divided by the power of two of its largest value. Other precisions skip all of it.
 */
import type { Complex } from "../../ir/complex.ts";
import { isZero, type Node, type Real, real } from "../../ir/graph.ts";
import type { Index } from "../../ir/integer.ts";
import { LINE } from "../../recipe/steps.ts";
import type { Kernel, Position } from "../context.ts";

type Lines = Map<string, { line: Index; parts: Real[] }>;

export class Scaling {
  readonly #kernel: Kernel;
  /** The workgroup array that holds each line's exponent. A lone invocation keeps its one in a register. */
  #exponents = "";
  /** The values that await each array of exponents. With no butterfly between two normalizations, there are several. */
  readonly #entered = new Map<string, Lines>();

  constructor(kernel: Kernel) {
    this.#kernel = kernel;
  }

  #convert(direction: "normalize" | "restore", exponents: string, at: Position, { re, im }: Complex): Complex {
    const { graph, threads } = this.#kernel;
    const exponent = threads === 1 ? graph.inline`${exponents}` : graph.wgsl`atomicLoad(&${exponents}[${at[LINE]}])`;
    const convert = (part: Real): Real =>
      isZero(part) ? part : real(graph.wgsl`fft_${direction}_exponent(${part}, ${exponent})`);
    return { re: convert(re), im: convert(im) };
  }

  /** Values that pass through the result may be used only after `settle`. */
  normalizeExponent(): (at: Position, value: Complex) => Complex {
    const { printer, resources, pass, threads } = this.#kernel;
    const exponents = printer.freshName("fft_exponents");
    if (threads > 1)
      resources.workgroupVariables.push(`var<workgroup> ${exponents}: array<atomic<u32>, ${pass.linesPerTile}>;`);
    this.#exponents = exponents;
    return (at, value) => {
      const lines: Lines = this.#entered.get(exponents) ?? new Map();
      const entry = lines.get(at[LINE].key) ?? { line: at[LINE], parts: [] };
      entry.parts.push(...[value.re, value.im].filter((part) => !isZero(part)));
      this.#entered.set(exponents, lines.set(at[LINE].key, entry));
      return this.#convert("normalize", exponents, at, value);
    };
  }

  restoreExponent(): (at: Position, value: Complex) => Complex {
    const exponents = this.#exponents;
    return (at, value) => this.#convert("restore", exponents, at, value);
  }

  /** Finds the exponent of each line, from the values that have entered. */
  settle(): void {
    for (const [exponents, lines] of this.#entered) this.#findExponents(exponents, lines);
    this.#entered.clear();
  }

  #findExponents(exponents: string, lines: Lines): void {
    const { graph, printer, threads } = this.#kernel;
    this.#kernel.comment("Find the largest exponent in each line.");
    for (const { line, parts } of lines.values()) {
      if (parts.length === 0) continue;
      const largest = parts
        .map((part): Node => graph.wgsl`fft_exponent(${part})`)
        .reduce((a, b) => graph.wgsl`max(${a}, ${b})`);
      if (threads === 1) printer.line(`let ${exponents} = ${printer.text(largest)};`);
      else printer.line(`atomicMax(&${exponents}[${printer.text(line)}], ${printer.text(largest)});`);
    }
    if (threads > 1) this.#kernel.barrier();
  }
}
