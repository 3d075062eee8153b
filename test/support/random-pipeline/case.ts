/** A pipeline with data for it, and its results by the reference and by NumPy. */
import { fileURLToPath } from "node:url";
import { lowerSource } from "../../../compiler/pipeline/python/lower.ts";
import { evaluateGraph, type GraphOptions } from "../../../compiler/reference/graph/index.ts";
import { sizeOf } from "../../../compiler/reference/index.ts";
import { noise, tensor } from "../numbers.ts";
import { python } from "../python/python.ts";

export interface CaseInput {
  shape: (number | "batch" | "length")[];
  complex?: boolean;
  constant?: boolean;
  state?: boolean;
}

export interface PipelineCase {
  source: string;
  inputs: Record<string, CaseInput>;
  outputs: string[];
  /** The values of the null sizes. */
  sizes: { batch?: number; length?: number };
}

const mapValues = <From, To>(record: Record<string, From>, map: (value: From, index: number) => To) =>
  Object.fromEntries(Object.entries(record).map(([name, value], index) => [name, map(value, index)]));

export const descriptorOf = ({ source, inputs, outputs }: PipelineCase) => ({
  op: "pipeline" as const,
  source,
  inputs: mapValues(inputs, (input) => ({
    ...input,
    shape: input.shape.map((size) => (typeof size === "number" ? size : null)),
  })),
  outputs: Object.fromEntries(outputs.map((name) => [name, {}])),
});

/** Noise between -1 and 1, in doubles that an f32 holds exactly. */
export const dataOf = ({ inputs, sizes }: PipelineCase) =>
  mapValues(inputs, ({ shape: declared, complex = false }, index) => {
    const shape = declared.map((size) => (typeof size === "number" ? size : (sizes[size] as number)));
    return { data: Float64Array.from(noise(sizeOf(shape) * (complex ? 2 : 1), index + 1)), shape, complex };
  });

export const lowerCase = ({ source, inputs, outputs }: Omit<PipelineCase, "sizes">) =>
  lowerSource(
    source,
    mapValues(inputs, ({ shape, complex = false, state = false }) => ({ shape, complex, state })),
    outputs,
  );

/** Each output as flat numbers, with its type in the graph. */
export function byReference(pipeline: PipelineCase, onResult?: GraphOptions["onResult"]) {
  const { graph } = lowerCase(pipeline);
  const inputs = mapValues(dataOf(pipeline), ({ shape, data }) => tensor(shape, data));
  const { outputs } = evaluateGraph(graph, inputs, { sizes: pipeline.sizes, onResult });
  return pipeline.outputs.map((name) => {
    const [{ shape, re, im }, { type }] = [outputs[name], graph.outputs[name]];
    return { shape, type, data: type === "complex" ? [...re].flatMap((value, at) => [value, im[at]]) : [...re] };
  });
}

const FOLDER = fileURLToPath(new URL(".", import.meta.url));

/** As `byReference`, from the same text run by NumPy and SciPy. It throws what they raise. */
export async function byNumpy(pipeline: PipelineCase) {
  const { source, outputs } = pipeline;
  const script = `
import sys
sys.dont_write_bytecode = True
sys.path.append(${JSON.stringify(FOLDER)})
import prelude
sys.path.pop()
prelude.run(${JSON.stringify(source)}, globals(), ${JSON.stringify(outputs)})`;
  const { arrays, error } = await python(script, dataOf(pipeline), [...outputs, "_kinds"]);
  if (error !== undefined) throw new Error(`${error}, from:\n${source}`);
  return outputs.map((name, index) => ({
    shape: arrays[name].shape,
    type: ["integer", "integer", "real", "complex"][arrays._kinds.data[index]],
    data: [...arrays[name].data],
  }));
}
