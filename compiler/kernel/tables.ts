/** Reads from the tables that the runtime fills. */
import type { Formula, IndexFormula } from "../../runtime/program.ts";
import { type Complex, fromReal, split } from "../ir/complex.ts";
import { constant, type Real, real } from "../ir/graph.ts";
import { type Index, isConstant, sum } from "../ir/integer.ts";
import { exactRoot } from "../math/roots.ts";
import { isRealFormula } from "../recipe/shape.ts";
import type { KernelBuilder } from "./builder.ts";

export function tableEntry(builder: KernelBuilder, formula: Formula, entry: Index): Complex {
  if (formula.kind === "roots" && isConstant(entry)) {
    const { order, multipliers, count, start, step } = formula;
    const multiplier = multipliers[Math.floor(entry.constant / count)];
    const [re, im] = exactRoot(order, multiplier * (start + step * (entry.constant % count))).map(constant);
    return { re, im };
  }
  const { resources, graph, settings } = builder;
  if (settings.tables) return settings.tables.entry(graph, formula, entry);
  const table = resources.buffer("table", { space: "table", element: "complex", writable: false });
  const read = (stored: Formula, at: Index): Complex =>
    split(graph, table.read(graph, sum(at, resources.table.startOf(stored), builder.tableOffset)));
  const working = (part: Real): Real => (settings.double ? real(graph.call("fft_from_table", graph.node(part))) : part);
  if (settings.fullAccuracy) return settings.fullAccuracy.tableEntry(graph, formula, entry, read);
  const { re, im } = read(formula, entry);
  return isRealFormula(formula) ? fromReal(working(re)) : { re: working(re), im: working(im) };
}

export function indexEntry(
  { resources, settings }: KernelBuilder,
  formula: IndexFormula,
  entry: Index,
  max: number,
): Index {
  if (settings.tables) return settings.tables.index(formula, entry, max);
  const indices = resources.buffer("indices", { space: "table", element: "u32", writable: false });
  return indices.readIndex(sum(entry, resources.indices.startOf(formula)), max);
}
