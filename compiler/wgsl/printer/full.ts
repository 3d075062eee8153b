/**
 * Expressions in f64 at full accuracy: see `templates/f64/full`. A `Real` may be wider than a double, so memory has
 * types of its own. A linear function computes on one grid, where its sums need no error terms.
 */
import { rootConstant } from "../../../templates/f64/full/constants.ts";
import type { ArrayDeclaration, Expression, FunctionDefinition } from "../../ir/kernel.ts";
import { hasKernelPrecision } from "../../ir/types.ts";
import { DoublePrinter } from "./double.ts";
import { planGrid } from "./grid.ts";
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

  override elementType(array: ArrayDeclaration): string {
    return storageOf(array)?.type ?? super.elementType(array);
  }

  override stored(array: ArrayDeclaration, value: Expression): string {
    const storage = storageOf(array);
    return storage ? this.call(storage.store, this.text(value)) : this.text(value);
  }

  override prologue(definition: FunctionDefinition): string[] {
    if (!definition.linear) return [];
    const { bits, twiddled } = planGrid(definition);
    const { name } = definition.parameters[0];
    this.#legs = name;
    const extents = twiddled.map((_, leg) => this.call("fft_extent", `${name}[${leg}]`));
    const moved = twiddled.map((isTwiddled, leg) =>
      this.apply(isTwiddled ? "near_grid" : "on_grid", "complex", `${name}[${leg}]`, GRID),
    );
    return [
      `let ${GRID} = ${this.call("fft_grid", extents.join(" + "), `${bits}u`)};`,
      ...moved.map((value, leg) => `let ${name}${leg} = ${value};`),
    ];
  }

  #onGrid({ op, type, operands }: Expression): string | undefined {
    if (op.kind === "part") return `${this.#legs}${op.place}`;
    if (op.kind === "add" || op.kind === "sub") return this.apply(`grid_${op.kind}`, type, this.list(operands));
    if (op.kind === "library" && op.name === "fft_cmul") return this.call("fft_grid_cmul", this.list(operands), GRID);
    if (op.kind !== "scale" || op.factor === -1) return undefined;
    return Number.isInteger(Math.log2(Math.abs(op.factor)))
      ? this.apply("grid_mul_exact", type, this.list(operands), f32Literal(op.factor), GRID)
      : this.apply("grid_mul", type, this.list(operands), rootConstant(op.factor), GRID);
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
