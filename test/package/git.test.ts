/** A git URL sees only what is committed, and npm builds that itself. `tarball.test.ts` tests the result in depth. */
import { pathToFileURL } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";
import { ROOT } from "../tools/harness.ts";
import { freshProject } from "./project.ts";
import { typeChecker } from "./type-check.ts";

const { folder, run } = freshProject(async () => [`git+${pathToFileURL(ROOT)}`]);

test("a generated module runs in Node", async () => {
  expect(await run("node node.js")).toBe("10,32\n");
});

test("the types hold", () => {
  expect(typeChecker(ts, folder)(["types.ts"], { skipLibCheck: true })).toBe("");
});
