/** Where a pipeline's values lie, and how many arrays one pass binds. */
import { expect, test } from "vitest";
import { programOf } from "../support/random-pipeline/on-device.ts";

test("a constant matrix is stored as the run reads it, however it was given", () => {
  const shadersFor = (shape, source) => {
    const inputs = { x: { shape: [64, 512] }, m: { shape, constant: true } };
    return programOf({ source, inputs, outputs: ["y"], sizes: {} }).variants[0].dispatches.map(({ code }) => code);
  };
  expect(shadersFor([40, 257], "y = abs(rfft(x)) @ m.T")).toEqual(shadersFor([257, 40], "y = abs(rfft(x)) @ m"));
});
