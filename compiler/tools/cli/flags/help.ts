/** Lays out a command's `--help`. */
import yargs from "yargs";
import type { Syntax } from "../command.ts";

const USUAL_COLUMNS = 100;
const MOST_COLUMNS = 120;

export function helpOf(usage: string, summary: string, syntax: Syntax): Promise<string> {
  const { positionals = {}, flags, examples, epilogue = "" } = syntax;
  const name = `fftgen ${usage.split(" ")[0]}`;
  const described = Object.entries(positionals).map(([word, { describe }]) => `\n${word}: ${describe}`);
  const options = Object.entries(flags).map(([flag, { describe, group, kind }]) => [
    flag,
    { describe, group, boolean: kind === "switch" },
  ]);
  return yargs([])
    .locale("en")
    .usage(`fftgen ${usage}\n\n${summary}${described.join("")}`)
    .version(false)
    .alias("help", "h")
    .options(Object.fromEntries(options))
    .example(examples.map((example): [string] => [`${name} ${example}`]))
    .epilogue(epilogue)
    .wrap(Math.min(process.stdout.columns ?? USUAL_COLUMNS, MOST_COLUMNS))
    .getHelp();
}
