import type { Argv } from "yargs";
import type { Arguments } from "./flags.ts";

export const EXIT = {
  success: 0,
  /** A check found a difference, or the device failed. */
  failure: 1,
  /** A flag, a descriptor or a file is at fault. */
  badInput: 2,
  bug: 70,
} as const;

/** What each file in `commands/` exports. It imports heavy modules only inside `execute`, to keep `--help` quick. */
export interface Command {
  define(yargs: Argv): Argv;
  /** Resolves to the exit code. */
  execute(args: Arguments): Promise<number>;
}

export class UsageError extends Error {}
