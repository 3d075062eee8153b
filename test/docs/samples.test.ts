/**
 * Runs the manual's code. Each `ts` or `js` block is a module of its own, unless its fence says `fragment`. A block
 * whose fence says `file=NAME` is written to that file. Of the shell blocks, the lines that need no input file are run.
 */
import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { compile, preparePipelines } from "../../compiler/index.ts";
import { nodeOutput, outputOf } from "../support/program.ts";
import { linkPackage, MAIN, ROOT, workIn } from "../tools/harness.ts";
import { PAGES } from "./pages.ts";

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

// The cookbook has tests of its own.
const WITH_SAMPLES = PAGES.filter(({ path, blocks }) => blocks.length > 0 && !path.includes("cookbook"));

test.for(WITH_SAMPLES)("the samples of $path run", async ({ blocks }) => {
  workIn({ "package.json": '{ "type": "module" }' });
  linkPackage();
  await preparePipelines();
  for (const { language, code, file, isFragment } of blocks) {
    if (file) writeFileSync(file, code);
    if (isFragment) continue;
    if (language === "ts" || language === "js") await runModule(code);
    if (language === "sh") await runCommands(code);
    if (language === "json" && /^\{\s*"op"/.test(code)) expect(compile(JSON.parse(code)).variants).not.toEqual([]);
  }
});

test("a sample that says something untrue fails", async () => {
  workIn();
  await expect(runModule("console.log([1, 2]); // 1, 3")).rejects.toThrow("says 1, 3, but shows 1,2");
});

/** As GitHub derives them. */
const anchorsOf = (text: string) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link leads to a file, and to a heading in it", () => {
  const broken = PAGES.flatMap(({ path, text }) =>
    [...text.matchAll(/\]\((?!\w+:)([\w./-]*)(?:#([\w-]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(path), file) : path;
      const page = PAGES.find((each) => each.path === target);
      const leadsThere = existsSync(join(ROOT, target)) && (!anchor || !page || anchorsOf(page.text).includes(anchor));
      return leadsThere ? [] : `${path}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
