import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../tools/harness.ts";

const markdownIn = (folder: string) =>
  readdirSync(join(ROOT, folder)).flatMap((name) => (name.endsWith(".md") ? join(folder, name) : []));

/** The pages of the manual, with their blocks of code. `file` is the name that a block's fence gives it. */
export const PAGES = [".", "docs", "docs/cookbook", "examples"].flatMap(markdownIn).map((path) => {
  const text = readFileSync(join(ROOT, path), "utf8");
  const blocks = [...text.matchAll(/^```(\w*)(.*)\n([\s\S]*?)^```/gm)].map(([, language, notes, code]) => ({
    language,
    code,
    file: notes.match(/file=([\w.]+)/)?.[1],
    isFragment: notes.includes("fragment"),
  }));
  return { path, text, blocks };
});
