import { isPipeline } from "../descriptor/pipeline-schema.ts";
import { resolve } from "../descriptor/resolve.ts";
import type { Computation } from "./computation.ts";
import { computationOfOp } from "./ops/index.ts";
import { resolvePipeline } from "./resolve.ts";

/** Checks any descriptor, and gives what the planner solves for it. */
export const computationOf = (descriptor: unknown): Computation =>
  isPipeline(descriptor) ? resolvePipeline(descriptor) : computationOfOp(resolve(descriptor));
