import type { Argv } from "yargs";
import type { Arguments } from "./flags/schema-flags.ts";

export const EXIT = {
  success: 0,
  /** A check found a difference, or the device failed. */
  failure: 1,
  /** A flag, a descriptor or a file is at fault. */
  badInput: 2,
  bug: 70,
} as const;

/**
 * What each file in `commands/` exports. It imports heavy modules only when it executes, to keep `--help` quick; and
 * never in a function with `using`, where tsc leaves the `.ts` of an `import()` as it is.
 */
export interface Command {
  define(yargs: Argv): Argv;
  /** Resolves to the exit code. */
  execute(args: Arguments): Promise<number>;
}

export class UsageError extends Error {}
