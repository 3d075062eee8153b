/** A plan before its buffers, radices and tile sizes are chosen. */

import type { DraftStep, Memory } from "../../recipe/steps.ts";
import type { Work } from "../algorithms/axis-algorithm.ts";

export interface Draft extends Work {
  /** On plain values, before and after the rest: hooks, reductions and `value`. */
  prologue?: DraftStep[];
  epilogue?: DraftStep[];
  /** Left out, the pass reads what the one before it wrote, wherever that suits. */
  source?: Memory;
  sink?: Memory;
}

export interface Outline {
  /** The algorithm for each axis. */
  algorithms: string[];
  /** The rough cost by which outlines are short-listed. */
  estimate: number;
  drafts: Draft[];
  /** Passes that compute the kernel's spectrum. */
  setup: Draft[];
  /** Whether every pass writes another buffer than it reads. */
  apart?: boolean;
}

export const emptyDraft = (): Draft => ({ load: [], body: [], store: [] });

/** A draft's steps before its body, and after it. */
export function endsOf(draft: Draft): { before: DraftStep[]; after: DraftStep[] } {
  const { prologue = [], load, body, store, epilogue = [] } = draft;
  const computes = [...load, ...body, ...store].length > 0;
  return {
    before: [...prologue, ...(computes ? [{ kind: "enter" } as const] : []), ...load],
    after: [...store, ...(computes ? [{ kind: "leave" } as const] : []), ...epilogue],
  };
}

export function stepsOf(draft: Draft): DraftStep[] {
  const { before, after } = endsOf(draft);
  return [...before, ...draft.body, ...after];
}
