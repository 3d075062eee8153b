/** A generated module imports only the extensions that `extensionsOf` names, so one too few would fail only there. */
import { expect, test } from "vitest";
import { computationOf } from "../../compiler/pipeline/index.ts";
import { assemble } from "../../compiler/program/assemble.ts";
import { extensionsOf } from "../../compiler/program/extensions.ts";
import { jobOf } from "../../runtime/binding/job.ts";
import { leastSizes } from "../../runtime/checks.ts";
import { packedLayoutOf } from "../../runtime/host/arrays.ts";
import { Draws } from "../support/draws.ts";
import { randomCase } from "../support/random-case.ts";

test("a program that does without `strides` has only packed arrays", () => {
  const cases = Array.from({ length: 300 }, (_, seed) => randomCase(Draws.seeded(seed + 1), 300));
  let packedCases = 0;
  for (const { descriptor, ...sizes } of cases) {
    const program = assemble(computationOf(descriptor), [], {});
    if (extensionsOf(program).includes("strides")) continue;
    packedCases++;
    const job = jobOf({ program, variant: { buffers: [] } }, { ...leastSizes(program), ...sizes });
    const unpacked = job.operands.filter((operand) => !packedLayoutOf(program, job, operand));
    expect(unpacked, JSON.stringify(descriptor)).toEqual([]);
  }
  expect(packedCases).toBeGreaterThan(50);
});
