/**
 * Plays a planned pass between two arrays of the caller's. Of a transform's flat elements, the invocation `lane` of
 * `threadsPerLine` holds lane, lane + threadsPerLine, and so on: as after a stage that only redistributes.
 */
import { type Complex, fromReal, join, split } from "../../ir/complex.ts";
import { countKernel, type KernelCounts } from "../../ir/counts.ts";
import { real } from "../../ir/graph.ts";
import { product, sample, sum } from "../../ir/integer.ts";
import { type Kernel, THREAD } from "../../ir/kernel.ts";
import { arrayOf, type Type } from "../../ir/types.ts";
import { KernelBuilder, type Position } from "../../kernel/builder.ts";
import { FULL_ACCURACY } from "../../kernel/full-accuracy.ts";
import { clearExponents } from "../../kernel/steps/clear-exponents.ts";
import { Scaling } from "../../kernel/steps/scaling.ts";
import { Tile } from "../../kernel/tile.ts";
import { productOf } from "../../math/number-theory.ts";
import { exchangeCapacity, type Machine } from "../../plan/machine.ts";
import type { Pass } from "../../recipe/pass.ts";
import { type Dim, ENTRY, LINE, type Memory, type Stage } from "../../recipe/steps.ts";
import { FunctionTables } from "./tables.ts";

export type Level = "invocation" | "workgroup";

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
  kernel: Kernel;
  counts: KernelCounts;
}

const dimsOf = ({ dims }: Memory, lines: Dim[]): Dim[] =>
  dims.filter(({ name }) => name !== ENTRY && !lines.some((line) => line.name === name));

const typeOf = ({ complex, values }: Share): Type => arrayOf(complex ? "complex" : "real", values);

export function writeBody(
  planned: Pass,
  level: Level,
  { device, limits, double, realWords }: Pick<Machine, "device" | "limits" | "double" | "realWords">,
): FunctionBody {
  const {
    chains: [chain],
    lineDims,
    linesPerTile,
    threadsPerLine,
  } = planned;
  const [source, sink] = [chain.source, chain.sink] as Memory[];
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

  const steps = [redistribute(source), ...chain.steps, redistribute(sink)];
  const pass = { ...planned, chains: [{ source, steps, sink }] };
  const builder = new KernelBuilder(pass, {
    double,
    fullAccuracy: realWords === 3 ? FULL_ACCURACY : undefined,
    device,
    exchangeCapacity: exchangeCapacity(limits, double, linesPerTile),
    entryAxes: [],
    partsOf: () => 1,
    partBytes: 0,
    inPlace: false,
    tables: new FunctionTables(double),
  });
  const { graph, code } = builder;
  const [input, output] = [shareOf(source), shareOf(sink)];
  const values = graph.variable("values", typeOf(input));
  const result = graph.variable("result", typeOf(output));
  code.declare(result);
  // An earlier call may have filled the exchange array, and may still be reading it.
  builder.exchangeVersion++;
  const given = (at: Position): Complex => {
    const value = graph.part(values, slotOf(source, at));
    return source.complex ? split(graph, value) : fromReal(real(value));
  };
  const tile = new Tile(builder, source.dims, given, undefined, double ? { Scaling } : {});
  tile.play(steps);
  tile.finish((results) => {
    for (const { at, value } of results)
      code.assign(graph.part(result, slotOf(sink, at)), sink.complex ? join(graph, value) : graph.node(value.re));
  });
  code.return(result);

  const kernel = builder.finish({
    name: "fft_function",
    parameters: [
      ...(level === "workgroup" ? [{ name: THREAD, type: "u32" as const }] : []),
      { name: values.op.name, type: values.type },
    ],
    result: result.type,
    body: [...clearExponents(builder), ...code.statements],
  });
  return { pass, input, output, kernel, counts: countKernel(kernel) };
}
