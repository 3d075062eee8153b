/** The rules that every plain op shares: its layouts, its output's value and its entries. */
import { refuseForeignFields } from "../applicability.ts";
import { checkGeneratedInput, checkSharedBuffer, layOutSide } from "../layout/arrays.ts";
import { entriesInPlace, mergeableRank } from "../layout/entries.ts";
import { type CheckedArray, parameterRanges } from "../layout/parameters.ts";
import type { Problem } from "../problem.ts";
import type { ValidDescriptor } from "../schema.ts";
import { filterbankOf } from "./filterbank.ts";
import type { ResolvedOp } from "./resolved-op.ts";

/** `resolveOp` has the rules of the descriptor's own op. */
export function resolveWith(
  resolveOp: (descriptor: ValidDescriptor) => ResolvedOp,
  descriptor: ValidDescriptor,
): Problem {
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
    parameters: parameterRanges(checked, resolved.leastSizes),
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
