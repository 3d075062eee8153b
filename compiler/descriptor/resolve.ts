/** From what the user wrote to what the planner solves: every default filled in, every rule checked. */
import { refuseForeignFields } from "./applicability.ts";
import { checkGeneratedInput, checkSharedBuffer, layOutSide } from "./layout/arrays.ts";
import { entriesInPlace, mergeableRank } from "./layout/entries.ts";
import { type CheckedArray, parameterRanges } from "./layout/parameters.ts";
import { resolveConvolution } from "./ops/convolution.ts";
import { filterbankOf } from "./ops/filterbank.ts";
import type { ResolvedOp } from "./ops/resolved-op.ts";
import { resolveShortTime } from "./ops/short-time.ts";
import { resolveTransform } from "./ops/transform.ts";
import { parse } from "./parse.ts";
import type { Problem } from "./problem.ts";
import type { ValidDescriptor } from "./schema.ts";

function resolveOp(descriptor: ValidDescriptor): ResolvedOp {
  const { op } = descriptor;
  if (op === "convolve" || op === "correlate") return resolveConvolution(descriptor);
  return op === "stft" || op === "istft" ? resolveShortTime(descriptor) : resolveTransform(descriptor);
}

/** Throws a `DescriptorError` or a `LimitError` that names the field and the fix. */
export function resolve(given: unknown): Problem {
  const descriptor = parse(given);
  refuseForeignFields(descriptor);
  const { precision = "f32", inPlace = false, load, product, store } = descriptor;
  const resolved = resolveOp(descriptor);
  const value = descriptor.output?.value ?? "complex";
  const filterbank = filterbankOf(descriptor, resolved);

  const stored = { ...resolved.output, complex: resolved.output.complex && value === "complex" };
  const banded = filterbank && { shape: stored.shape.with(filterbank.axis, filterbank.rows.length), complex: false };
  const input = layOutSide(descriptor, "input", resolved.input);
  const output = layOutSide(descriptor, "output", banded ?? stored);
  if (filterbank) output.shift = false;
  const readsInput = !descriptor.input?.generated;
  if (!readsInput) checkGeneratedInput(descriptor);
  if (inPlace) checkSharedBuffer(input, output);
  const arrays = { task: resolved.task, input, output };
  const entryRank = mergeableRank(arrays);
  const checked: CheckedArray[] = [
    { ...input, entryRank, field: "shape", title: "an input" },
    { ...output, entryRank, field: "shape", title: "an output", stridesField: "output.strides" },
  ];
  const entries = {
    entryRank,
    parameters: parameterRanges(checked, { length: resolved.leastLength, ...resolved.leastSizes }),
  };

  return {
    descriptor,
    task: resolved.task,
    precision,
    inPlace,
    input,
    output,
    readsInput,
    scale: resolved.scale,
    value,
    ...(filterbank && { filterbank }),
    hooks: { ...(load && { load }), ...(product && { product }), ...(store && { store }) },
    ...(inPlace ? entriesInPlace(arrays, entries) : entries),
  };
}
