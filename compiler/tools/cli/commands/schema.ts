import { join } from "node:path";
import type { Argv } from "yargs";
import { writeAtomically } from "../../files/atomic.ts";
import { jsonSchemas } from "../../module/json-schemas.ts";
import { EXIT } from "../command.ts";
import type { Arguments } from "../flags/schema-flags.ts";

export const define = (yargs: Argv): Argv =>
  yargs.option("out", { type: "string", nargs: 1, demandOption: true, describe: "The folder to write them to." });

export async function execute(args: Arguments): Promise<number> {
  await writeAtomically((create) => {
    for (const [name, schema] of Object.entries(jsonSchemas())) {
      create(join(String(args.out), name))(`${JSON.stringify(schema, undefined, 2)}\n`);
    }
  });
  return EXIT.success;
}
