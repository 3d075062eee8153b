/** A pipeline's arrays that depend on no input, computed in doubles. */
import type { Extension } from "../context.ts";
import type { Features } from "../extension.ts";
import type { Expression, ExpressionStep, RealFunction } from "../program.ts";
import { evaluateTable } from "../tables/evaluate.ts";
import { REAL_FUNCTIONS, remainder } from "../tables/real-functions.ts";

type Step<Kind> = Extract<ExpressionStep, { kind: Kind }>;

/** Masks an index into the list, so that a list of one number repeats it. */
const indexMask = ({ length }: Float64Array): number => (length > 1 ? -1 : 0);

function pointwise(name: RealFunction, [a, b = a, c = a]: Float64Array[]): Float64Array {
  const values = new Float64Array(Math.max(a.length, b.length, c.length));
  const [maskA, maskB, maskC] = [a, b, c].map(indexMask);
  const compute = REAL_FUNCTIONS[name];
  // A call costs several times as much as the commonest operations, so they have loops of their own.
  if (name === "add") for (let j = 0; j < values.length; j++) values[j] = a[j & maskA] + b[j & maskB];
  else if (name === "subtract") for (let j = 0; j < values.length; j++) values[j] = a[j & maskA] - b[j & maskB];
  else if (name === "multiply") for (let j = 0; j < values.length; j++) values[j] = a[j & maskA] * b[j & maskB];
  else if (name === "divide") for (let j = 0; j < values.length; j++) values[j] = a[j & maskA] / b[j & maskB];
  else for (let j = 0; j < values.length; j++) values[j] = compute(a[j & maskA], b[j & maskB], c[j & maskC]);
  return values;
}

/** The position whose value lies at `position` beyond the ends, or -1 for a zero. */
function beyondEnds({ size, edge }: Step<"remap">, position: number): number {
  if (edge === "zero") return -1;
  if (edge === "wrap") return remainder(position, size);
  if (edge === "edge" || size === 1) return position < 0 ? 0 : size - 1;
  const repeatsEnds = +(edge === "symmetric");
  const period = 2 * (size - 1 + repeatsEnds);
  const phase = remainder(position, period);
  return phase < size ? phase : period - repeatsEnds - phase;
}

function remap(step: Step<"remap">, source: Float64Array): Float64Array {
  const { size, inner, digits } = step;
  const values = new Float64Array(digits.reduce((length, [count]) => length * count, source.length / size));
  let at = 0;
  const copy = (start: number, digit: number, offset: number): void => {
    const [count, weight] = digits[digit] ?? [1, 0];
    for (let j = 0, position = offset; j < count; j++, position += weight) {
      if (digit + 1 < digits.length) copy(start, digit + 1, position);
      else {
        const read = position >= 0 && position < size ? position : beyondEnds(step, position);
        for (let k = 0; k < inner; k++) values[at++] = read < 0 ? 0 : source[start + read * inner + k];
      }
    }
  };
  for (let start = 0; start < source.length; start += size * inner) copy(start, 0, step.offset);
  return values;
}

/** In pairs, so that the error of a sum grows only with the logarithm of its length. */
function reduce({ name, size, inner }: Step<"reduce">, source: Float64Array): Float64Array {
  const combine = REAL_FUNCTIONS[name];
  const fold = (start: number, count: number): number => {
    const half = count >> 1;
    return half ? combine(fold(start, half), fold(start + half * inner, count - half), 0) : source[start];
  };
  return new Float64Array(source.length / size).map((_, j) => fold((j - (j % inner)) * size + (j % inner), size));
}

function compute(step: ExpressionStep, operands: Float64Array[], features: Partial<Features>): Float64Array {
  switch (step.kind) {
    case "numbers":
      return Float64Array.from(step.values, Number);
    case "positions":
      return new Float64Array(step.size).map((_, j) => j);
    case "part": {
      const pairs = evaluateTable([step.of], features);
      return new Float64Array(pairs.length / 2).map((_, j) => pairs[2 * j + step.part]);
    }
    case "pointwise":
      return pointwise(step.name, operands);
    case "remap":
      return remap(step, operands[0]);
    case "reduce":
      return reduce(step, operands[0]);
  }
}

const operandsOf = (step: ExpressionStep): number[] => ("from" in step ? step.from : []);

function expression({ length, steps, re, im }: Expression, features: Partial<Features>): Float64Array {
  const outputs = im === undefined ? [re] : [re, im];
  const lastUse = steps.map(() => 0);
  for (const [index, operands] of [...steps.map(operandsOf), outputs].entries())
    for (const operand of operands) lastUse[operand] = index;
  const results = new Map<number, Float64Array>();
  const resultOf = (index: number): Float64Array => results.get(index) as Float64Array;
  for (const [index, step] of steps.entries()) {
    results.set(index, compute(step, operandsOf(step).map(resultOf), features));
    for (const operand of operandsOf(step)) if (lastUse[operand] === index) results.delete(operand);
  }
  const values = new Float64Array(2 * length);
  for (const [part, result] of outputs.map(resultOf).entries()) {
    const mask = indexMask(result);
    for (let j = 0; j < length; j++) values[2 * j + part] = result[j & mask];
  }
  return values;
}

export const expressions: Extension = { expression };
