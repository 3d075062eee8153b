/** The cookbook's pages are the only copy of its code: each block whose fence says `file=NAME` becomes that file. */
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll } from "vitest";
import { python } from "../support/python/python.ts";
import { ROOT } from "../tools/harness.ts";

const PAGES = join(ROOT, "docs/cookbook");
const DEFINITIONS = readFileSync(new URL("definitions.py", import.meta.url), "utf8");

/** Gives their folder, which lies in the package so that their imports resolve. */
export function extractRecipes(): string {
  const folder = mkdtempSync(join(ROOT, "test/cookbook/extracted-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  for (const page of readdirSync(PAGES)) {
    const blocks = readFileSync(join(PAGES, page), "utf8").matchAll(/^```\w+ file=(\S+)\n([\s\S]*?)^```/gm);
    for (const [, name, code] of blocks) writeFileSync(join(folder, name), code);
  }
  return folder;
}

/** Calls a function of definitions.py, and gives the arrays of these names from the dictionary that it returns. */
export async function definition<Name extends string>(call: string, names: Name[], inputs = {}) {
  const source = `${DEFINITIONS}\nglobals().update(${call})`;
  const { arrays, error } = await python(source, inputs, names);
  if (!arrays) throw new Error(error);
  return arrays;
}
