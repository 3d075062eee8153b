import { expect, test } from "vitest";
import { nodesOf, rootsOf } from "../../../compiler/pipeline/graph/nodes.ts";
import { sizeOf } from "../../../compiler/reference/index.ts";
import { DescriptorError, LimitError } from "../../../runtime/errors.ts";
import { evaluate } from "../../../runtime/size.ts";
import { Draws } from "../../support/draws.ts";
import { hasScipy } from "../../support/python/python.ts";
import { byReference, lowerCase } from "../../support/random-pipeline/case.ts";
import { caseOf, expectNumpy } from "./harness.ts";
import { PROGRAMS } from "./programs.ts";

const MUTANTS = 3000;
const MOST_ELEMENTS = 20_000;

const tokensOf = (text: string) => text.match(/\d*\.\d+|\w+|\*\*|\/\/|[<>=!:+*/-]=|'\w*'|\s+|./gs) as string[];
const GROUPS = Object.values(PROGRAMS);
const TOKENS = [...new Set(GROUPS.flat().flatMap(tokensOf))];
const CHARACTERS = [..."()[]{},.:;=+-*/%@&|^~<>!'\"\\#_ \t\n\r\f\x019ejxé\u00a0"];
const OPERANDS =
  "v w m z c g b t 0 1 2 -1 3 0.5 2j True None () (1,) [2] 'a' v[:0] (v>0) len(b) arange(4) argmax(v)".split(" ");

function mutant(draws: Draws) {
  const { source } = caseOf(draws.pick(draws.pick(GROUPS)));
  const byCharacter = draws.oneIn(5);
  const pieces = byCharacter ? [...source] : tokensOf(source);
  for (let count = draws.integer(1, 2); count > 0; count--) {
    const at = draws.integer(1, pieces.length - 1);
    const operands = [...pieces.keys()].filter((index) => index > 0 && /^([\d.]*\d|[a-z])$/.test(pieces[index]));
    if (!byCharacter && operands.length > 0 && draws.oneIn(2)) pieces[draws.pick(operands)] = draws.pick(OPERANDS);
    else pieces.splice(at, draws.integer(0, 1), draws.oneIn(4) ? "" : draws.pick(byCharacter ? CHARACTERS : TOKENS));
  }
  return caseOf(`${pieces.join("")}\n`);
}

/** Which bins of such a transform are NaN, and which infinite, depends on its algorithm. */
function transformsNonFinite(pipeline) {
  let found = false;
  byReference(pipeline, ({ operation }, { re, im }) => {
    found ||= ["transform", "convolve"].includes(operation.kind) && ![...re, ...im].every(Number.isFinite);
  });
  return found;
}

test.runIf(hasScipy())("a mutated source gives NumPy's answer, or an error with its place", async () => {
  const draws = Draws.seeded(1);
  let compared = 0;
  for (let count = 0; count < MUTANTS; count++) {
    const pipeline = mutant(draws);
    let lowered: ReturnType<typeof lowerCase>;
    try {
      lowered = lowerCase(pipeline);
    } catch (error) {
      if (!(error instanceof DescriptorError || error instanceof LimitError))
        throw new Error(pipeline.source, { cause: error });
      expect(error.message).toMatch(/^`source` line [1-9]\d*, column [1-9]/);
      continue;
    }
    const volumes = nodesOf(rootsOf(lowered.graph)).map(({ shape }) =>
      sizeOf(shape.map((size) => evaluate(size, pipeline.sizes))),
    );
    const canBind = Object.entries(pipeline.sizes).every(
      ([name, size]) => size >= lowered.least[name] && size <= lowered.most,
    );
    if (!canBind || volumes.some((volume) => volume > MOST_ELEMENTS)) continue;
    expect(volumes, pipeline.source).not.toContain(0);
    if (transformsNonFinite(pipeline)) continue;
    // Type annotations and unused imports are not looked up, as Python would.
    await expectNumpy(pipeline).catch((error) => expect(error.message).toMatch(/^(Name|Import|ModuleNotFound)Error/));
    compared++;
  }
  expect(compared).toBeGreaterThan(MUTANTS / 20);
});
