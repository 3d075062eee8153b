import { expect, test } from "vitest";
import type { Descriptor } from "../../compiler/descriptor/schema.ts";
import { compile } from "../../compiler/index.ts";
import { expectRight } from "../support/check.ts";
import { REAL_KINDS, rowsOf } from "../support/lengths.ts";

/** Checks the last job that takes one pass on default limits, and the first that takes more. */
async function expectRightAtTheStep(jobs: Descriptor[]) {
  const step = jobs.findIndex((job) => compile(job, { target: "portable" }).variants[0].dispatches.length > 1);
  expect(step).toBeGreaterThan(0);
  for (const job of jobs.slice(step - 1, step + 1)) await expectRight(job, { target: "portable" });
}

const POWERS = [512, 1024, 2048, 4096, 8192, 16384, 32768, 65536];

test.each([{ op: "fft" } as const, ...REAL_KINDS.filter(({ op }) => op !== "idct" && op !== "idst")])(
  "both sides of the step to several passes, for %j",
  (kind) => expectRightAtTheStep(POWERS.map((length) => rowsOf(kind, length))),
);

test("both sides of the step, for primes", () =>
  expectRightAtTheStep([509, 1019, 2039, 4093, 8179, 16381].map((length) => rowsOf({ op: "fft" }, length))));

test("both sides of the step, for a convolution in f64", () =>
  expectRightAtTheStep(
    POWERS.map((length) => ({
      op: "convolve",
      shape: [length],
      kernelShape: [length],
      mode: "circular",
      precision: "f64",
    })),
  ));
