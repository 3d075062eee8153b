/** The steps that add up values. A lone transform has none, so the generator is handed them rather than importing them. */
import { accumulate } from "./steps/accumulate.ts";
import { foldLine } from "./steps/line-fold.ts";
import { isUnrolled, reduce } from "./steps/reductions.ts";

export const REDUCTIONS = { accumulate, foldLine, isUnrolled, reduce };

export type Reductions = typeof REDUCTIONS;
