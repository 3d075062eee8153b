/**
 * Runs the manual's code. Each `ts` or `js` block is a module of its own, unless its fence says `fragment`. A block
 * whose fence says `file=NAME` is written to that file. Of the shell blocks, the lines that need no input file are run.
 */
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { compile, preparePipelines } from "../../compiler/index.ts";
import { nodeOutput, outputOf } from "../support/program.ts";
import { linkPackage, MAIN, ROOT, workIn } from "../tools/harness.ts";

const markdownIn = (folder: string) =>
  readdirSync(join(ROOT, folder)).flatMap((name) => (name.endsWith(".md") ? join(folder, name) : []));
const PAGES = [".", "docs", "examples"].flatMap(markdownIn).map((path) => {
  const text = readFileSync(join(ROOT, path), "utf8");
  const blocks = [...text.matchAll(/^```(\w*)(.*)\n([\s\S]*?)^```/gm)];
  return { path, text, blocks: blocks.map(([, language, notes, code]) => ({ language, notes, code })) };
});

async function runModule(code: string): Promise<void> {
  const checked = (_, values, comment) => `shows(${JSON.stringify(comment)}, ${values});`;
  writeFileSync("sample.ts", code.replace(/console\.log\((.*)\); \/\/ (.*)/g, checked));
  await nodeOutput([`--import=${new URL("shows.js", import.meta.url)}`, "sample.ts"]);
}

async function runCommands(script: string): Promise<void> {
  for (const [, words] of script.matchAll(
    /^(?:npx )?fftgen ((?:generate|explain) --(?:op|source) (?!.*--tuning).*)$/gm,
  ))
    await outputOf("sh", ["-c", `"$0" "$@" ${words}`, process.execPath, ...MAIN]);
}

test.for(PAGES.filter(({ blocks }) => blocks.length > 0))("the samples of $path run", async ({ blocks }) => {
  workIn({ "package.json": '{ "type": "module" }' });
  linkPackage();
  await preparePipelines();
  for (const { language, notes, code } of blocks) {
    const file = notes.match(/file=([\w.]+)/)?.[1];
    if (file) writeFileSync(file, code);
    if (notes.includes("fragment")) continue;
    if (language === "ts" || language === "js") await runModule(code);
    if (language === "sh") await runCommands(code);
    if (language === "json" && /^\{\s*"op"/.test(code)) expect(compile(JSON.parse(code)).variants).not.toEqual([]);
  }
});

test("a sample that says something untrue fails", async () => {
  workIn();
  await expect(runModule("console.log([1, 2]); // 1, 3")).rejects.toThrow("says 1, 3, but shows 1,2");
});

test("every link to a file leads to one", () => {
  const broken = PAGES.flatMap(({ path, text }) =>
    [...text.matchAll(/\]\((?!\w+:)([\w./-]+)(?:#[\w-]+)?\)/g)]
      .filter(([, target]) => !existsSync(join(ROOT, dirname(path), target)))
      .map(([, target]) => `${path}: ${target}`),
  );
  expect(broken).toEqual([]);
});
