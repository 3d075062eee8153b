import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { FileError } from "../../../../runtime/errors.ts";
import { writeAtomically } from "../../files/atomic.ts";
import { readDestination } from "../../files/text/read-text.ts";
import { jsonSchemas } from "../../module/json-schemas.ts";
import { type Arguments, EXIT } from "../command.ts";
import { requiredFlag } from "../flags/flag.ts";

export const syntax = { flags: { out: requiredFlag("The folder to write them to.") }, examples: ["--out schemas"] };

export async function execute({ out }: Arguments<typeof syntax>): Promise<number> {
  await writeAtomically((create) => {
    for (const [name, schema] of Object.entries(jsonSchemas())) {
      const path = join(out, name);
      // A name such as config.schema.json is common. The title tells ours from a project's own.
      const isForeign = existsSync(path) && parse(readDestination(path))?.title !== schema.title;
      if (isForeign) throw new FileError(`${path} exists, and fftgen did not write it. Choose another folder.`);
      create(path)(`${JSON.stringify(schema, undefined, 2)}\n`);
    }
  });
  return EXIT.success;
}
