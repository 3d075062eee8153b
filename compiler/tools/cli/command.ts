import type { Flags, ValuesOf } from "./flags/flag.ts";

export const EXIT = {
  success: 0,
  /** A check found a difference, or the device failed. */
  failure: 1,
  /** A flag, a descriptor or a file is at fault. */
  badInput: 2,
  bug: 70,
} as const;

export interface Syntax {
  /** In their order on the command line. */
  positionals?: Flags;
  flags: Flags;
  /** Each is what follows the command's name. */
  examples: string[];
  epilogue?: string;
}

/** The checked values of a command's positionals and flags. */
export type Arguments<Given extends Omit<Syntax, "examples">> = ValuesOf<Given["flags"]> &
  (Given extends { positionals: infer Positionals extends Flags } ? ValuesOf<Positionals> : unknown);

/**
 * What each file in `commands/` exports. A command imports heavy modules only when it executes, to keep `--help` quick.
 * That `import()` must not stand in a function with `using`: tsc would not rewrite its `.ts` to `.js` there.
 */
export interface Command {
  syntax: Syntax;
  /** Resolves to the exit code. */
  execute(args: Record<string, unknown>): Promise<number>;
}

export class UsageError extends Error {}
