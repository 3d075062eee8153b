import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { writeAtomically } from "../../../compiler/tools/files/atomic.ts";
import { NODE_FLAGS } from "../../support/program.ts";
import { workIn } from "../harness.ts";

test("a failed write leaves earlier output whole, and nothing else behind", async () => {
  workIn({ "out.npy": "before" });
  const failing = writeAtomically((create) => {
    create("out.npy")("half of it");
    create("other.npy")("all of it");
    throw new Error("the device was lost");
  });
  await expect(failing).rejects.toThrow("lost");
  expect(readdirSync(".")).toEqual(["out.npy"]);
  expect(readFileSync("out.npy", "utf8")).toBe("before");
  await expect(writeAtomically((create) => create("out.npy/below"))).rejects.toThrow(/Cannot write out.npy\/below/);
  expect(existsSync("out.npy")).toBe(true);
});

test.each([0o600, 0o664])("a replaced file keeps its mode, and is private until it is whole: %#", async (mode) => {
  workIn({ "out.npy": "before" });
  chmodSync("out.npy", mode);
  await writeAtomically((create) => {
    create("out.npy")("after");
    expect(statSync(readdirSync(".")[0]).mode & 0o777).toBe(0o600);
  });
  expect([readFileSync("out.npy", "utf8"), statSync("out.npy").mode & 0o777]).toEqual(["after", mode]);
});

test("links are written through, and two names of one new file are refused", async () => {
  workIn();
  mkdirSync("real");
  symlinkSync("real", "folder");
  symlinkSync("folder/new", "link");
  symlinkSync("circle", "circle");
  await expect(writeAtomically((create) => ["real/new", "link"].map(create))).rejects.toThrow(/also writes it as real/);
  await expect(writeAtomically((create) => create("circle"))).rejects.toThrow(/Cannot write circle/);
  await writeAtomically((create) => create("link")("through"));
  expect([lstatSync("link").isSymbolicLink(), readFileSync("real/new", "utf8")]).toEqual([true, "through"]);
});

test.each(["SIGHUP", "SIGINT", "SIGTERM"])("%s during a write leaves no temporary file", async (signal) => {
  workIn({ "out.npy": "before" });
  const script = `
    import { writeAtomically } from "${new URL("../../../compiler/tools/files/atomic.ts", import.meta.url)}";
    await writeAtomically((create) => {
      create("out.npy")("half");
      console.log("writing");
      return new Promise((resolve) => setTimeout(resolve, 100_000));
    });`;
  const child = spawn(process.execPath, [...NODE_FLAGS, "--input-type=module", "--eval", script]);
  await once(child.stdout, "data");
  expect(readdirSync(".")).toHaveLength(2);
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([null, signal]);
  expect(readdirSync(".")).toEqual(["out.npy"]);
  expect(readFileSync("out.npy", "utf8")).toBe("before");
});
