import { expect } from "vitest";
import {
  byNumpy,
  byReference,
  type CaseInput,
  lowerCase,
  type PipelineCase,
} from "../../support/random-pipeline/case.ts";

export const INPUTS: Record<string, CaseInput> = {
  v: { shape: [12] },
  u: { shape: [5] },
  k: { shape: [4] },
  w: { shape: [12], complex: true },
  m: { shape: [6, 7] },
  z: { shape: [6, 7], complex: true },
  c: { shape: [3, 4, 5] },
  g: { shape: [] },
  b: { shape: ["batch", 4, 6] },
  t: { shape: [2, "length"] },
};

/** One line is an expression, and several assign `y`. */
export const caseOf = (text: string): PipelineCase => ({
  source: text.includes("\n") ? text : `y = ${text}`,
  inputs: Object.fromEntries(Object.entries(INPUTS).filter(([name]) => new RegExp(`\\b${name}\\b`).test(text))),
  outputs: ["y"],
  sizes: { batch: 3, length: 290 },
});

const TOLERANCE = 1e-13;

/** The same shapes, kinds of dtype and non-finite values, and the others within a relative L2 error. */
export async function expectNumpy(pipeline: PipelineCase) {
  const [actual, expected] = [byReference(pipeline), await byNumpy(pipeline)];
  const outline = ({ shape, type, data }) => ({
    shape,
    type,
    nonFinite: data.map((x) => (Number.isFinite(x) ? 0 : x)),
  });
  expect(actual.map(outline), pipeline.source).toEqual(expected.map(outline));
  for (const [index, { data, type }] of expected.entries()) {
    const norm = (values: number[]) => Math.sqrt(values.filter(Number.isFinite).reduce((sum, x) => sum + x * x, 0));
    const error = norm(data.map((value, at) => value - actual[index].data[at]));
    expect(error, pipeline.source).toBeLessThanOrEqual(type === "integer" ? 0 : TOLERANCE * norm(data));
  }
}

export function refusalOf(source: string, inputs = INPUTS) {
  try {
    lowerCase({ source, inputs, outputs: ["y"] });
  } catch (error) {
    return error;
  }
  throw new Error(`Not refused: ${source}`);
}
