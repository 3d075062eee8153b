/** Reads from the tables that the runtime fills. */
import type { Formula, IndexFormula } from "../../runtime/program.ts";
import { type Complex, fromReal } from "../ir/complex.ts";
import { constant, type Real, real } from "../ir/graph.ts";
import { type Index, isConstant, opaque, sum } from "../ir/integer.ts";
import { exactRoot } from "../math/roots.ts";
import { isRealFormula } from "../recipe/shape.ts";
import type { Kernel } from "./context.ts";

/** Stands in for the runtime's tables, in code that has no buffers. */
export interface Tables {
  entry(kernel: Kernel, formula: Formula, entry: Index): Complex;
  index(formula: IndexFormula, entry: Index, max: number): Index;
}

export function tableEntry(kernel: Kernel, formula: Formula, entry: Index): Complex {
  if (formula.kind === "roots" && isConstant(entry)) {
    const { order, multipliers, count, start, step } = formula;
    const multiplier = multipliers[Math.floor(entry.constant / count)];
    const [re, im] = exactRoot(order, multiplier * (start + step * (entry.constant % count))).map(constant);
    return { re, im };
  }
  const { resources, graph, settings } = kernel;
  if (settings.tables) return settings.tables.entry(kernel, formula, entry);
  const table = resources.declare("table", { writable: false, type: "Complex", bytes: settings.double ? 16 : 8 });
  const { re, im } = kernel.split(kernel.read(table, sum(entry, resources.table.startOf(formula), kernel.tableOffset)));
  const working = (part: Real): Real => (settings.double ? real(graph.wgsl`fft_from_table(${part})`) : part);
  return isRealFormula(formula) ? fromReal(working(re)) : { re: working(re), im: working(im) };
}

export function indexEntry({ resources, settings }: Kernel, formula: IndexFormula, entry: Index, max: number): Index {
  if (settings.tables) return settings.tables.index(formula, entry, max);
  const indices = resources.declare("indices", { writable: false, type: "u32", bytes: 4 });
  const [[before, after], address] = indices.read(sum(entry, resources.indices.startOf(formula)));
  return opaque(before, address, after, max);
}
