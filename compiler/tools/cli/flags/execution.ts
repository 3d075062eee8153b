/** The flags that `verify`, `bench` and `tune` share. */

import type { Argv } from "yargs";
import type { FreeSizes } from "../../../../runtime/plan.ts";
import { ARITHMETIC_NAMES } from "../../module/settings.ts";
import { HOOKS_OPTION } from "../hook-script.ts";
import { JSON_OPTION, positive, TARGET_OPTION, TUNING_OPTION } from "./common.ts";
import { withDescriptor } from "./descriptor-flags.ts";
import type { Arguments } from "./schema-flags.ts";

export const withTrial = (yargs: Argv): Argv =>
  withDescriptor(
    yargs.options({
      target: TARGET_OPTION,
      batch: { type: "number", nargs: 1, describe: "The size of a null batch." },
      length: { type: "number", nargs: 1, describe: "The size of a null time axis." },
      arithmetic: {
        type: "string",
        choices: ARITHMETIC_NAMES,
        describe: "Insist on this f64 arithmetic.",
      },
      hooks: HOOKS_OPTION,
      json: JSON_OPTION,
    }),
  );

/** For a command that also takes a generated module or a tuned plan. */
export const withSubject = (yargs: Argv): Argv =>
  withTrial(
    yargs
      .positional("module", { type: "string", describe: "A generated .ts or .js file, in place of a descriptor." })
      .option("tuning", TUNING_OPTION)
      .conflicts("module", "tuning"),
  );

export function freeSizesFrom(args: Arguments): FreeSizes {
  const given = ["batch", "length"].filter((name) => args[name] !== undefined);
  return Object.fromEntries(given.map((name) => [name, positive(args, name)]));
}
