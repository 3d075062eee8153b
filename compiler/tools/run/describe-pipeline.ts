/** Completes a pipeline's descriptor from the files that it is to run on, and finds whether it can go a block at a time. */
import { scalarBytes } from "../../../runtime/binding/job.ts";
import { DescriptorError, LimitError } from "../../../runtime/errors.ts";
import { evaluate } from "../../../runtime/size.ts";
import { checkName, parsePipeline } from "../../descriptor/parse-pipeline.ts";
import type { ValidPipeline } from "../../descriptor/pipeline-schema.ts";
import { refuse, showList } from "../../descriptor/refuse.ts";
import { productOf } from "../../math/number-theory.ts";
import { describeCall } from "../../pipeline/call.ts";
import { entryGraphOf, hasIndependentEntries } from "../../pipeline/entry-graph.ts";
import { type ResolvedPipeline, resolvePipeline } from "../../pipeline/resolve.ts";
import type { StoredArray } from "../files/arrays/stored-array.ts";
import { checkShape, isSingle, refuseLayout } from "./describe.ts";

type Inputs = ValidPipeline["inputs"];

/** A descriptor that declares its inputs holds the command line to them. Its state starts at zero. */
function checkDeclared(declared: Inputs, files: Record<string, StoredArray>, numbers: Record<string, number>): void {
  const given = [...Object.keys(files), ...Object.keys(numbers)];
  const wanted = Object.keys(declared).filter((name) => !declared[name].state);
  const [missing, extra] = [wanted.find((name) => !given.includes(name)), given.find((name) => !wanted.includes(name))];
  if (extra) refuse("inputs", `has no ${extra} to give. Give ${wanted.join(", ") || "no inputs"}.`);
  if (missing) refuse(`inputs.${missing}`, `is not given. Add ${missing}=FILE or ${missing}=NUMBER.`);
  for (const name of wanted) {
    const { shape, complex } = declared[name];
    refuseLayout(`inputs.${name}`, declared[name]);
    if (Object.hasOwn(numbers, name)) {
      if (shape.length > 0)
        refuse(`inputs.${name}.shape`, `is ${showList(shape)}, but ${name} is a number. Give a file.`);
      continue;
    }
    checkShape(`inputs.${name}.shape`, shape, files[name]);
    if (files[name].complex && !complex) throw files[name].file.error(`is complex, but \`inputs.${name}\` is real.`);
  }
}

/** `outputs` default to the descriptor's own, or else to the last expression. Needs `await preparePipelines()`. */
export function describePipeline(
  fields: Record<string, unknown>,
  files: Record<string, StoredArray>,
  numbers: Record<string, number>,
  outputs?: string[],
): ValidPipeline {
  const given = parsePipeline({ inputs: {}, outputs: { result: {} }, ...fields });
  for (const name of [...Object.keys(files), ...Object.keys(numbers)]) checkName("inputs", name);
  if (fields.inputs !== undefined) checkDeclared(given.inputs, files, numbers);
  for (const [name, layout] of Object.entries(given.outputs)) refuseLayout(`outputs.${name}`, layout);
  const arrays = Object.entries(files).map(([name, { shape, complex, file }]): [string, Inputs[string]] => {
    if (shape.includes(0)) throw file.error("has no elements, but a pipeline takes no empty array.");
    return [name, { shape, complex: complex || (fields.inputs !== undefined && given.inputs[name].complex) }];
  });
  const states = Object.entries(given.inputs).filter(([, { state }]) => state);
  const areSingle = arrays.length > 0 && Object.values(files).every(isSingle);
  const call = {
    source: given.source,
    arrays: Object.fromEntries([...arrays, ...states]),
    numbers,
    precision: given.precision ?? (areSingle ? "f32" : "f64"),
    accuracy: given.accuracy,
    outputs: outputs ?? (fields.outputs === undefined ? undefined : Object.keys(given.outputs)),
  } as const;
  // There is only one run, so each number may as well be computed with in doubles.
  return describeCall(call, Object.keys(numbers)).descriptor;
}

export interface BatchSplit {
  /** With a null batch in the inputs that are cut. The others are constants. */
  descriptor: ValidPipeline;
  rows: number;
  rowsPerBlock: number;
}

/** Undefined where the job is small, or its result depends on more than one index of the first axis at a time. */
export function splitBatch(whole: ResolvedPipeline, blockBytes: number): BatchSplit | undefined {
  const { arrays, graphAsWritten, precision } = whole;
  const scalars = Object.values(arrays).map(({ shape, complex }) => productOf(shape as number[]) * (complex ? 2 : 1));
  const blockCount = (Math.max(...scalars) * scalarBytes(precision)) / blockBytes;
  const outputs = Object.values(arrays).filter(({ role }) => role === "output");
  const [rows = 1] = outputs[0].shape as number[];
  if (blockCount <= 1 || rows === 1 || outputs.some(({ shape }) => shape[0] !== rows)) return undefined;
  const { inputAxes } = entryGraphOf(graphAsWritten, 0);
  const fixed = whole.descriptor as ValidPipeline;
  const inputs = Object.entries(fixed.inputs).map(([name, input]) => [
    name,
    inputAxes.get(name) === 0 ? { ...input, shape: input.shape.with(0, null) } : { ...input, constant: !input.state },
  ]);
  const descriptor = { ...fixed, inputs: Object.fromEntries(inputs) };
  let batched: ResolvedPipeline;
  try {
    batched = resolvePipeline(descriptor);
  } catch (error) {
    // The source needs the size of that axis.
    if (error instanceof DescriptorError || error instanceof LimitError) return undefined;
    throw error;
  }
  const isAlike = outputs.every(
    ({ name, shape }) =>
      `${batched.graphAsWritten.outputs[name].shape.map((size) => evaluate(size, { batch: rows }))}` === `${shape}`,
  );
  const takesAnyBatch = batched.parameters.batch?.[0] === 1;
  if (!isAlike || !takesAnyBatch || !hasIndependentEntries(batched.graphAsWritten)) return undefined;
  return { descriptor, rows, rowsPerBlock: rows / blockCount };
}
