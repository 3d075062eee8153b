/** What a WGSL text declares: its variables and functions, with their types, sizes and bindings worked out. */
import { roundUp } from "../../../runtime/device/gpu.ts";
import type { Precision } from "../../../runtime/program.ts";
import { integerEvaluator } from "./constants.ts";
import type { Declaration } from "./declarations.ts";
import { type Definition, Scope } from "./scope.ts";
import { type Type, typeResolver } from "./types.ts";

/** A number that is missing, or could not be evaluated, is NaN. */
export interface Variable {
  name: string;
  line: number;
  /** The address space, which a texture or a sampler does not have. */
  space?: string;
  writable: boolean;
  type: Type;
  group: number;
  binding: number;
}

export interface WgslFunction {
  line: number;
  parameters: Type[];
  result: Type;
  /** Only an entry point of the compute stage has it. */
  workgroupSize?: number[];
}

export interface Reflection {
  /** Buffers, textures and samplers. */
  resources: Variable[];
  workgroupVariables: Variable[];
  entryPoints: string[];
  functionNamed: (name: string) => WgslFunction | undefined;
}

const STAGE_ATTRIBUTES = ["compute", "vertex", "fragment", "workgroup_size"];
const WORKGROUP_GRANULE = 16;

/** The bytes that WebGPU counts against its limit on workgroup memory. */
export const workgroupBytesOf = (variables: Iterable<Variable>): number =>
  [...variables].reduce((total, { type }) => total + roundUp(type.size, WORKGROUP_GRANULE), 0);

const isEntryPoint = ({ tokens }: Declaration): boolean =>
  tokens.some(({ text }, place) => text === "@" && STAGE_ATTRIBUTES.includes(tokens[place + 1].text));

export function reflect(declarations: Declaration[], precision: Precision): Reflection {
  const scope = new Scope(declarations);
  const integer = integerEvaluator(scope);
  const resolve = typeResolver(scope, integer, precision);
  const variables = declarations
    .filter(({ keyword }) => keyword === "var")
    .map(({ name, line }): Variable => {
      const { qualifiers, type, attributes } = scope.find(name) as Definition;
      const [group, binding] = ["group", "binding"].map((key) => integer(attributes.get(key)?.[0]));
      const [space, access] = qualifiers;
      return { name, line, space, writable: access === "read_write", type: resolve(type), group, binding };
    });
  return {
    resources: variables.filter(({ space }) => space !== "private" && space !== "workgroup"),
    workgroupVariables: variables.filter(({ space }) => space === "workgroup"),
    entryPoints: declarations.filter(isEntryPoint).map(({ name }) => name),
    functionNamed(name) {
      const definition = scope.find(name);
      if (definition?.keyword !== "fn") return undefined;
      const { line, fields, type, attributes } = definition;
      const parameters = fields.map((field) => resolve(field.type));
      return { line, parameters, result: resolve(type), workgroupSize: attributes.get("workgroup_size")?.map(integer) };
    },
  };
}
