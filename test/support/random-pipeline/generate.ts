/** Seeded random pipelines over the whole language, with small shapes and up to four transforms. */
import { seededRandom } from "../../../compiler/reference/random.ts";
import { Draws } from "../draws.ts";
import { relativeError } from "../numbers.ts";
import { byReference, type CaseInput, lowerCase, type PipelineCase } from "./case.ts";
import { along, constantVector, fixedAxes, type Setting, STEPS, TRANSFORMS, untied, type Variable } from "./steps.ts";

const MOST_TRANSFORMS = 4;
const MOST_ELEMENTS = 3000;
const MOST_AXES = 5;

function firstInput(draws: Draws): { input: CaseInput; statement: string } {
  if (draws.oneIn(12)) {
    const framing = `frame=${draws.pick([6, 8, 15, 16])}, hop=${draws.integer(2, 4)}`;
    return { input: { shape: [draws.size(3), "length"] }, statement: `v0 = stft(x, ${framing})` };
  }
  const rank = draws.integer(1, 3);
  const shape = Array.from({ length: rank }, () => 1 + draws.size([300, 24, 8][rank - 1]));
  return {
    input: { shape: draws.oneIn(3) ? ["batch", ...shape] : shape, complex: draws.oneIn(3) },
    statement: "v0 = x",
  };
}

function draft(draws: Draws): PipelineCase {
  const { input: first, statement } = firstInput(draws);
  const inputs: Record<string, CaseInput> = { x: first };
  const lines = [statement];
  const variableOf = (name: string, more: string[] = []): Variable => {
    const { shape, type } = lowerCase({ source: [...lines, ...more].join("\n"), inputs, outputs: [name] }).graph
      .outputs[name];
    return { name, shape, complex: type === "complex" };
  };
  const variables = [variableOf("v0")];

  function input(shape: CaseInput["shape"]) {
    const name = `in${Object.keys(inputs).length}`;
    const constant = shape.length > 0 && !shape.includes("batch") && draws.oneIn(2);
    inputs[name] = { shape, complex: draws.oneIn(4), ...(constant && { constant }) };
    return name;
  }

  function settingFor(x: Variable): Setting {
    const axis = draws.pick(fixedAxes(x));
    const n = x.shape[axis] as number;
    const alike = variables.filter(({ shape }) => String(shape) === String(x.shape));
    const declarable = x.shape.map((size, at) =>
      typeof size === "number" || (size === "batch" && at === 0) ? size : 1,
    );
    const partner = () =>
      draws.pick([
        () => draws.pick(alike).name,
        () => input(declarable.slice(draws.integer(0, x.shape.length)) as CaseInput["shape"]),
        () => along(constantVector(draws, n), x, axis),
      ])();
    return { draws, x, axis, n, y: `v${variables.length}`, partner, input };
  }

  let transforms = first.shape.includes("length") ? 1 : 0;
  for (let steps = draws.integer(2, 9); steps > 0; steps--) {
    const setting = settingFor(draws.oneIn(8) ? draws.pick(variables) : variables[variables.length - 1]);
    const [count, step] = draws.integer(1, 5) <= 2 ? draws.pick(TRANSFORMS) : [0, draws.pick(STEPS)];
    const text = transforms + count <= MOST_TRANSFORMS ? step(setting) : undefined;
    if (text === undefined) continue;
    const more = typeof text === "string" ? [`${setting.y} = ${text}`] : text;
    const variable = variableOf(setting.y, more);
    const elements = fixedAxes(variable).reduce((product, axis) => product * (variable.shape[axis] as number), 1);
    if (elements > MOST_ELEMENTS || variable.shape.length > MOST_AXES || fixedAxes(variable).length === 0) continue;
    lines.push(...more);
    variables.push(variable);
    transforms += count;
  }

  const last = variables[variables.length - 1];
  const results: Record<string, string> = { y: last.name };
  if (draws.oneIn(4)) results.earlier = draws.pick(variables).name;
  if (draws.oneIn(8)) results.energy = `sum(abs(${last.name}) ** 2)`;
  if (draws.oneIn(8)) {
    const setting = settingFor(last);
    results.peak = `argmax(${untied(setting)}, axis=${setting.axis})`;
  }
  const source = [...lines, ...Object.entries(results).map(([name, value]) => `${name} = ${value}`)].join("\n");
  const used = Object.entries(inputs).filter(([name]) => new RegExp(`\\b${name}\\b`).test(source));
  const sizes = { batch: draws.integer(1, 5), length: draws.integer(16, 60) };
  return {
    source,
    inputs: Object.fromEntries(used),
    outputs: Object.keys(results),
    sizes: Object.fromEntries(Object.entries(sizes).filter(([name]) => first.shape.includes(name as "batch"))),
  };
}

/** About the rounding of an f32. */
const ROUNDING = 2 ** -24;
const MOST_AMPLIFICATION = 8;
const LARGEST_VALUE = 1e12;

/** Whether a rounding error in each operation changes no output by more than a few such errors. */
function isWellConditioned(pipeline: PipelineCase): boolean {
  const random = seededRandom(1);
  let isInRange = true;
  const rounded = byReference(pipeline, ({ operation, type }, { re, im }) => {
    const typical = Math.sqrt(re.reduce((sum, value, at) => sum + value ** 2 + im[at] ** 2, 0) / re.length);
    isInRange &&= typical < LARGEST_VALUE;
    // The error of a transform is spread over all its elements. Whole numbers from anything else are taken as exact.
    const spreads = operation.kind === "transform" || operation.kind === "convolve";
    if (!spreads && operation.kind !== "pointwise" && operation.kind !== "reduce") return;
    for (const part of type === "complex" ? [re, im] : [re]) {
      part.forEach((value, at) => {
        part[at] += ROUNDING * (2 * random() - 1) * (spreads ? 2 * typical : Number.isInteger(value) ? 0 : value);
      });
    }
  });
  const isStable = ({ data, type }, index: number) =>
    type === "integer"
      ? String(data) === String(rounded[index].data)
      : relativeError(rounded[index].data, data) <= MOST_AMPLIFICATION * ROUNDING;
  return isInRange && byReference(pipeline).every(isStable);
}

export function randomPipeline(seed: number): PipelineCase {
  const draws = Draws.seeded(seed);
  for (;;) {
    const pipeline = draft(draws);
    if (isWellConditioned(pipeline)) return pipeline;
  }
}
