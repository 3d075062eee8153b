/** Reads one hook's WGSL, and refuses what could not work inside a kernel. */
import { HookError } from "../../../runtime/errors.ts";
import type { HookResource, Size } from "../../../runtime/program.ts";
import type { HookName, Problem } from "../../descriptor/problem.ts";
import { type Declaration, declarationsOf } from "../reader/declarations.ts";
import { type Reflection, reflect, type Variable } from "../reader/reflection.ts";
import { parseDeclaration } from "../reader/syntax.ts";
import { tokensOf, WgslMistake, withoutComments } from "../reader/tokens.ts";
import { numberTypes } from "../reader/types.ts";
import { isSampler, layoutOf, maySample, scalarOf } from "./bindings.ts";
import { reachOf } from "./reach.ts";

/** A hook takes `values`, all of type `type`, and then their `position`. It returns one more of that type. */
export interface Signature {
  values: string[];
  type: "Real" | "Complex";
  position: string;
}

export interface HookSource {
  name: HookName;
  signature: Signature;
  declarations: Declaration[];
  resources: (HookResource & { line: number })[];
  workgroupVariables: Variable[];
}

export const hookError = (hook: HookName, line: number, message: string): HookError =>
  new HookError(`${hook} hook, line ${line}: ${message}`);

function signatureOf(hook: HookName, problem: Problem): Signature {
  const array = hook === "store" ? problem.output : problem.input;
  return {
    values: hook === "product" ? ["signal", "kernel"] : ["value"],
    type: hook === "product" || array.complex ? "Complex" : "Real",
    position: `array<u32, ${array.shape.length}>`,
  };
}

export const functionHeader = (name: string, { values, type, position }: Signature): string =>
  `fn ${name}(${values.map((value) => `${value}: ${type}`).join(", ")}, at: ${position}) -> ${type}`;

function checkDeclarations(declarations: Declaration[]): void {
  const lines = new Map<string, number>();
  for (const declaration of declarations) {
    const { keyword, name, line } = declaration;
    if (name && lines.has(name))
      throw new WgslMistake(line, `\`${name}\` is already declared on line ${lines.get(name)}. Rename one of them.`);
    lines.set(name, line);
    const { value } = parseDeclaration(declaration);
    if (keyword === "override" && !value)
      throw new WgslMistake(line, `nothing can set the override \`${name}\`. Give it a value, or use a uniform.`);
  }
}

function checkFitsInKernel(declarations: Declaration[], { entryPoints, workgroupVariables }: Reflection): void {
  const entry = declarations.find(({ name }) => entryPoints.includes(name));
  if (entry)
    throw new WgslMistake(entry.line, `\`${entry.name}\` is an entry point, and the kernel has its own. Remove it.`);
  const unsized = workgroupVariables.find(({ type }) => Number.isNaN(type.size));
  if (unsized)
    throw new WgslMistake(
      unsized.line,
      `the size of \`${unsized.name}\` cannot be worked out. Check its type, and write array lengths as numbers.`,
    );
}

function checkSignature(hook: HookName, signature: Signature, problem: Problem, reflection: Reflection): void {
  const wanted = functionHeader(hook, signature);
  const found = reflection.functionNamed(hook);
  if (!found) throw new WgslMistake(1, `there is no function \`${hook}\`. Declare \`${wanted}\`.`);

  const value = numberTypes(problem.precision)[signature.type].spelling;
  const takes = found.parameters.map(({ spelling }) => spelling).join(", ");
  const mustTake = [...signature.values.map(() => value), signature.position].join(", ");
  if (takes !== mustTake || found.result.spelling !== value)
    throw new WgslMistake(
      found.line,
      `\`${hook}\` takes (${takes}) and returns ${found.result.spelling}. For this transform, declare \`${wanted}\`.`,
    );
}

function resourcesOf(
  declarations: Declaration[],
  { resources }: Reflection,
  reach: Map<string, Size>,
): HookSource["resources"] {
  const functions = declarations.flatMap(({ keyword, tokens }) => (keyword === "fn" ? tokens : []));
  const hasSampler = resources.some(({ type }) => isSampler(type));
  return resources.map((variable) => {
    const { name, line, group, binding } = variable;
    const layout = layoutOf(variable, hasSampler && maySample(name, functions));
    if (!layout)
      throw new WgslMistake(line, `\`${name}\` is no buffer, texture or sampler. For a variable, write var<private>.`);
    if (group !== 1 || Number.isNaN(binding))
      throw new WgslMistake(
        line,
        `declare \`${name}\` with @group(1) and a @binding number: hooks have no other group.`,
      );
    const [minBytes, scalar] = [reach.get(name), scalarOf(variable.type)];
    return { name, line, layout, ...(minBytes && { minBytes }), ...(scalar && { scalar }) };
  });
}

export function readHook(name: HookName, text: string, problem: Problem): HookSource {
  try {
    // A comment could pass for one of the markers that the runtime looks for.
    const declarations = declarationsOf(tokensOf(text).map(withoutComments));
    checkDeclarations(declarations);
    const reflection = reflect(declarations, problem.precision);
    checkFitsInKernel(declarations, reflection);
    const signature = signatureOf(name, problem);
    checkSignature(name, signature, problem, reflection);
    const { workgroupVariables } = reflection;
    const resources = resourcesOf(declarations, reflection, reachOf(name, problem, declarations, reflection.resources));
    return { name, signature, declarations, resources, workgroupVariables };
  } catch (error) {
    if (error instanceof WgslMistake) throw hookError(name, error.line, error.message);
    if (!(error instanceof RangeError)) throw error;
    throw new HookError(`${name} hook: a chain of constants or types is too long to follow. Shorten it.`, {
      cause: error,
    });
  }
}
