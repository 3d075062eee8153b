/** A plan before its buffers, radices and tile sizes are chosen. */

import type { Memory, UntiledStep } from "../../recipe/steps.ts";
import type { Work } from "../algorithms/axis-algorithm.ts";

export interface UntiledPass extends Work {
  /** On plain values, before and after the rest: hooks, reductions and `value`. */
  prologue?: UntiledStep[];
  epilogue?: UntiledStep[];
  /** Left out, the pass reads what the one before it wrote, wherever that suits. */
  source?: Memory;
  sink?: Memory;
}

export interface CandidatePlan {
  /** The algorithm for each axis. */
  algorithms: string[];
  /** The rough cost by which candidatePlans are short-listed. */
  estimate: number;
  drafts: UntiledPass[];
  /** Passes that compute the kernel's spectrum. */
  setup: UntiledPass[];
  /** Whether every pass writes another buffer than it reads. */
  apart?: boolean;
}

export const emptyPass = (): UntiledPass => ({ load: [], body: [], store: [] });

/** A draft's steps before its body, and after it. */
export function endsOf(draft: UntiledPass): { before: UntiledStep[]; after: UntiledStep[] } {
  const { prologue = [], load, body, store, epilogue = [] } = draft;
  const computes = [...load, ...body, ...store].length > 0;
  return {
    before: [...prologue, ...(computes ? [{ kind: "normalizeExponent" } as const] : []), ...load],
    after: [...store, ...(computes ? [{ kind: "restoreExponent" } as const] : []), ...epilogue],
  };
}

export function stepsOf(draft: UntiledPass): UntiledStep[] {
  const { before, after } = endsOf(draft);
  return [...before, ...draft.body, ...after];
}
