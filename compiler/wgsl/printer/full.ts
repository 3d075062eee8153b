/**
 * Expressions in f64 at full accuracy: see `templates/f64/full`. A `Real` may be wider than a double, so memory has
 * types of its own. A linear function computes on one grid, where its sums need no error terms.
 */
import { rootConstant } from "../../../templates/f64/full/constants.ts";
import type { ArrayDeclaration, Expression, FunctionDefinition } from "../../ir/kernel.ts";
import { hasKernelPrecision } from "../../ir/types.ts";
import { DoublePrinter } from "./double.ts";
import { planGrid, productSumOf, type Term, type Terms } from "./grid.ts";
import { f32Literal } from "./literals.ts";

const GRID = "grid";

interface Storage {
  type: string;
  load: string;
  store: string;
}

function storageOf({ element, space }: ArrayDeclaration): Storage | undefined {
  if (!hasKernelPrecision(element) || space === "constant") return undefined;
  const type = element === "real" ? "fft_StoredReal" : "fft_StoredComplex";
  return { type, load: `fft_load_${element}`, store: `fft_store_${element}` };
}

export class FullPrinter extends DoublePrinter {
  /** The name of the legs, if this prints a linear function. */
  #legs?: string;
  #carried = new Set<Expression>();

  override elementType(array: ArrayDeclaration): string {
    return storageOf(array)?.type ?? super.elementType(array);
  }

  override stored(array: ArrayDeclaration, value: Expression): string {
    const storage = storageOf(array);
    return storage ? this.call(storage.store, this.text(value)) : this.text(value);
  }

  override prologue(definition: FunctionDefinition): string[] {
    if (!definition.linear) return [];
    const { bits, twiddled, carried } = planGrid(definition);
    const { name } = definition.parameters[0];
    this.#legs = name;
    this.#carried = carried;
    const extents = twiddled.map((_, leg) => this.call("fft_extent", `${name}[${leg}]`));
    const moved = twiddled.map((isTwiddled, leg) =>
      this.apply(isTwiddled ? "near_grid" : "on_grid", "complex", `${name}[${leg}]`, GRID),
    );
    return [
      `let ${GRID} = ${this.call("fft_grid", extents.join(" + "), `${bits}u`)};`,
      ...moved.map((value, leg) => `let ${name}${leg} = ${value};`),
    ];
  }

  #factor(factor: Expression): string {
    return this.#carried.has(factor) ? this.apply("near_grid", "complex", this.text(factor), GRID) : this.text(factor);
  }

  #productSum({ products: [first, ...later], others }: Terms): string {
    const factors = ({ of, factor }: Term): string[] => [this.#factor(of), rootConstant(factor)];
    const open = later.reduce(
      (sum, term) => this.apply("add_product", "complex", sum, ...factors(term)),
      this.apply("open_product", "complex", ...factors(first), GRID),
    );
    return others.reduce(
      (sum, { of, factor }) => this.apply(factor > 0 ? "grid_add" : "grid_sub", "complex", sum, this.text(of)),
      this.apply("close", "complex", open, GRID),
    );
  }

  #onGrid(expression: Expression): string | undefined {
    const { op, type, operands } = expression;
    const terms = productSumOf(expression);
    if (terms) return this.#productSum(terms);
    if (op.kind === "part") return `${this.#legs}${op.place}`;
    if (op.kind === "add" || op.kind === "sub") return this.apply(`grid_${op.kind}`, type, this.list(operands));
    if (op.kind === "library" && op.name === "fft_cmul")
      return this.call("fft_grid_cmul", this.#factor(operands[0]), this.text(operands[1]), GRID);
    if (op.kind !== "scale" || op.factor === -1) return undefined;
    return this.apply("grid_mul_exact", type, this.#factor(operands[0]), f32Literal(op.factor), GRID);
  }

  override text(expression: Expression): string {
    const { op, type, operands } = expression;
    const onGrid = this.#legs && this.#onGrid(expression);
    if (onGrid) return onGrid;
    if (op.kind === "select" && type === "complex") return this.call("fft_select_complex", this.list(operands));
    const storage = op.kind === "load" && storageOf(op.array);
    return storage ? this.call(storage.load, super.text(expression)) : super.text(expression);
  }
}
