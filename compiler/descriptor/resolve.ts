/** From a plain op's descriptor to a `Problem`: every default filled in, every rule checked. */
import { resolveConvolution } from "./ops/convolution.ts";
import { resolveWith } from "./ops/resolve-with.ts";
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
export const resolve = (given: unknown): Problem => resolveWith(resolveOp, parse(given));
