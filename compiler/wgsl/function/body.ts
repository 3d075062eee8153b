/**
 * Plays a planned pass between two arrays of the caller's. Of a transform's flat elements, the invocation `lane` of
 * `threadsPerLine` holds lane, lane + threadsPerLine, and so on: the order in which a stage with no butterflies deals.
 */
import type { Limits } from "../../../runtime/program.ts";
import { type Complex, fromReal } from "../../ir/complex.ts";
import { real } from "../../ir/graph.ts";
import { product, sample, sum } from "../../ir/integer.ts";
import { Kernel, type Position } from "../../kernel/context.ts";
import { declareWorkgroupMemory } from "../../kernel/shader.ts";
import { Tile } from "../../kernel/tile.ts";
import { productOf } from "../../math/number-theory.ts";
import { DEFAULT_DEVICE } from "../../plan/devices/index.ts";
import { exchangeCapacity } from "../../plan/machine.ts";
import { type Dim, ENTRY, LINE, type Memory, type Pass, type Stage } from "../../recipe/steps.ts";
import { FunctionTables } from "./tables.ts";

/** What one invocation hands over, or gets back. */
export interface Share {
  complex: boolean;
  /** The elements of one transform, and the values in one invocation's array. */
  length: number;
  values: number;
}

export interface FunctionBody {
  pass: Pass;
  input: Share;
  output: Share;
  declarations: string[];
  /** Statements that read `thread` and `values`, and fill `result`. */
  statements: string;
  workgroupBytes: number;
}

const dimsOf = ({ dims }: Memory, lines: Dim[]): Dim[] =>
  dims.filter(({ name }) => name !== ENTRY && !lines.some((line) => line.name === name));

/** A second call finds the exponents of the first. */
function clearExponents(variables: string[], lines: number): string {
  const names = variables.flatMap((declaration) => declaration.match(/fft_exponents\d+/) ?? []);
  if (names.length === 0) return "";
  const stores = names.map((name) => `atomicStore(&${name}[thread], 0u);`).join(" ");
  return `  workgroupBarrier();\n  if thread < ${lines}u { ${stores} }\n  workgroupBarrier();\n`;
}

export function writeBody(planned: Pass, limits: Limits, double: boolean): FunctionBody {
  const { source, sink, lineDims, linesPerTile, threadsPerLine } = planned;
  const redistribute = (memory: Memory): Stage => {
    const names = dimsOf(memory, lineDims).map(({ name }) => name);
    return { kind: "stage", operations: [], lanes: [...names.reverse(), LINE], crossesLines: false };
  };
  const slotOf = (memory: Memory, at: Position): number => {
    const dims = dimsOf(memory, lineDims);
    const flat = dims.reduce((above, { name, size }) => sum(product(above, size as number), at[name]), sum());
    return sample(flat, 0) / threadsPerLine;
  };
  const shareOf = (memory: Memory): Share => {
    const length = productOf(dimsOf(memory, lineDims).map(({ size }) => size as number));
    return { complex: memory.complex, length, values: Math.ceil(length / threadsPerLine) };
  };

  const pass = { ...planned, steps: [redistribute(source), ...planned.steps, redistribute(sink)] };
  const tables = new FunctionTables();
  const kernel = new Kernel(pass, {
    double,
    device: DEFAULT_DEVICE,
    exchangeCapacity: exchangeCapacity(limits, double, linesPerTile),
    entryAxes: [],
    partsOf: () => 1,
    partBytes: 0,
    inPlace: false,
    tables,
  });
  const { graph, printer, resources } = kernel;
  // An earlier call may still be reading.
  kernel.exchangeInUse = true;
  const tile = new Tile(kernel, (at): Complex => {
    const value = graph.inline`values[${`${slotOf(source, at)}`}]`;
    return source.complex ? kernel.split(value) : fromReal(real(value));
  });
  for (const step of pass.steps) tile.apply(step);
  tile.finish((at, value) => {
    const stored = sink.complex ? kernel.join(value) : graph.node(value.re);
    printer.line(`result[${slotOf(sink, at)}] = ${printer.text(stored)};`);
  });
  const workgroupBytes = declareWorkgroupMemory(kernel);
  return {
    pass,
    input: shareOf(source),
    output: shareOf(sink),
    declarations: [...tables.declarations, ...resources.workgroupVariables, ...resources.functions],
    statements: clearExponents(resources.workgroupVariables, linesPerTile) + printer.code,
    workgroupBytes,
  };
}
