/** Reads one hook's WGSL, and refuses what could not work inside a kernel. */
import type { ArrayInfo, TypeInfo } from "wgsl_reflect";
import { HookError } from "../../../runtime/errors.ts";
import type { HookResource } from "../../../runtime/program.ts";
import type { HookName, Problem } from "../../descriptor/problem.ts";
import { checkSyntax, type Library, type Reflection, reflect } from "../reflection.ts";
import { type Declaration, declarationsOf, WgslMistake } from "../tokens.ts";
import { layoutOf, maySample } from "./bindings.ts";

export interface HookSource {
  name: HookName;
  declarations: Declaration[];
  resources: (HookResource & { line: number })[];
  workgroupBytes: Map<string, number>;
}

export const hookError = (hook: HookName, line: number, message: string): HookError =>
  new HookError(`${hook} hook, line ${line}: ${message}`);

const hasAttribute = ({ tokens }: Declaration, names: RegExp): boolean =>
  tokens.some(({ text }, place) => text === "@" && names.test(tokens[place + 1].text));

function checkDeclarations(declarations: Declaration[]): void {
  const lines = new Map<string, number>();
  for (const declaration of declarations) {
    const { keyword, name, line, tokens } = declaration;
    if (name && lines.has(name))
      throw new WgslMistake(line, `\`${name}\` is already declared on line ${lines.get(name)}. Rename one of them.`);
    lines.set(name, line);
    if (hasAttribute(declaration, /^(compute|vertex|fragment|workgroup_size)$/))
      throw new WgslMistake(line, `\`${name}\` is an entry point, and the kernel has its own. Remove it.`);
    if (keyword === "override" && !tokens.some(({ text }) => text === "="))
      throw new WgslMistake(line, `nothing can set the override \`${name}\`. Give it a value, or use a uniform.`);
  }
}

function checkSignature(hook: HookName, problem: Problem, declarations: Declaration[], { module }: Reflection): void {
  const array = hook === "store" ? problem.output : problem.input;
  const value = hook === "product" || array.complex ? "Complex" : "Real";
  const position = `array<u32, ${array.shape.length}>`;
  const values = hook === "product" ? ["signal", "kernel"] : ["value"];
  const wanted = `fn ${hook}(${values.map((name) => `${name}: ${value}`).join(", ")}, at: ${position}) -> ${value}`;
  const found = module.getFunctionInfo(hook);
  const line = declarations.find(({ name }) => name === hook)?.line ?? 1;
  if (!found) throw new WgslMistake(line, `there is no function \`${hook}\`. Declare \`${wanted}\`.`);

  const nameOf = (type: TypeInfo | null): string | undefined =>
    type?.isArray ? `array<${nameOf((type as ArrayInfo).format)}, ${(type as ArrayInfo).count}>` : type?.getTypeName();
  const valueType = nameOf(module.getTypeInfoByName(value));
  const given = [...found.arguments.map(({ type }) => type), found.returnType].map(nameOf);
  if (given.join() !== [...values.map(() => valueType), position, valueType].join())
    throw new WgslMistake(
      line,
      `\`${hook}\` takes (${given.slice(0, -1).join(", ")}) and returns ${given.at(-1) ?? "nothing"}. For this transform, declare \`${wanted}\`.`,
    );
}

function resourcesOf(declarations: Declaration[], { module, resources }: Reflection): HookSource["resources"] {
  const bodies = declarations.flatMap(({ keyword, tokens }) => (keyword === "fn" ? tokens : []));
  return declarations.flatMap((declaration) => {
    const { keyword, name, line, tokens } = declaration;
    const space = tokens[tokens.findIndex(({ text }) => text === "var") + 2]?.text;
    if (keyword !== "var" || space === "private" || space === "workgroup") return [];
    const variable = resources.find((each) => each.name === name);
    if (!variable)
      throw new WgslMistake(line, `\`${name}\` is no buffer, texture or sampler. For a variable, write var<private>.`);
    if (variable.group !== 1 || !hasAttribute(declaration, /^binding$/))
      throw new WgslMistake(line, `declare \`${name}\` with @group(1) and a @binding: hooks have no other group.`);
    const sampled = module.samplers.length > 0 && maySample(name, bodies);
    return [{ name, line, layout: layoutOf(variable, module.uniforms.includes(variable), sampled) }];
  });
}

export function readHook(library: Library, name: HookName, text: string, problem: Problem): HookSource {
  try {
    const declarations = declarationsOf(text);
    checkDeclarations(declarations);
    checkSyntax(library, declarations);
    const reflection = reflect(library, declarations, problem.precision);
    checkSignature(name, problem, declarations, reflection);
    const { workgroupBytes } = reflection;
    return { name, declarations, resources: resourcesOf(declarations, reflection), workgroupBytes };
  } catch (error) {
    if (error instanceof WgslMistake) throw hookError(name, error.line, error.message);
    // The library has no message for some mistakes, such as a struct that contains itself.
    throw new HookError(`${name} hook: its declarations are not valid WGSL (${error}).`, { cause: error });
  }
}
