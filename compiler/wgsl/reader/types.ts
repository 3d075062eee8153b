/** Resolves types, and lays them out by the specification's "Alignment and Size". */
import { roundUp } from "../../../runtime/device/gpu.ts";
import type { Precision } from "../../../runtime/program.ts";
import type { Expression } from "./expressions.ts";
import { type Definition, perDefinition, type Scope } from "./scope.ts";

export interface Type {
  /** Such as `f32`, `array` or `texture_2d`. */
  name: string;
  /** The template list, each entry spelled out. */
  parameters: string[];
  /** The same for every way to write one type. */
  spelling: string;
  /** In bytes, or NaN if there is none or it is not known. An array of open length counts as one element. */
  size: number;
  alignment: number;
  /** Of an array. It has no `length` if that is open. */
  array?: { element: Type; stride: number; length?: number };
  /** Of a struct, by name. */
  members?: Map<string, { offset: number; type: Type }>;
}

const SCALARS = ["f32", "i32", "u32", "bool"];
const SCALAR_BYTES = 4;

function typeOf(name: string, size = Number.NaN, alignment = size, parameters: string[] = []): Type {
  const spelling = parameters.length > 0 ? `${name}<${parameters.join(", ")}>` : name;
  return { name, parameters, spelling, size, alignment };
}

/** `Real` and `Complex`, which fftgen declares beside the text. */
export const numberTypes = (precision: Precision): Record<"Real" | "Complex", Type> =>
  precision === "f64"
    ? { Real: typeOf("Real", 8), Complex: typeOf("Complex", 16) }
    : { Real: typeOf("f32", 4), Complex: typeOf("vec2f", 8) };

/** A vector or a matrix, under its short name, such as `vec3f`. */
function numericType(name: string, element: string | undefined): Type | undefined {
  const [, shape, columns = 1, rows, suffix = element?.[0] ?? ""] =
    name.match(/^((?:vec|mat([234])x)([234]))([fiu])?$/) ?? [];
  if (!shape) return undefined;
  const alignment = SCALAR_BYTES * (rows === "2" ? 2 : 4);
  const size = shape.startsWith("vec") ? SCALAR_BYTES * Number(rows) : alignment * Number(columns);
  return typeOf(shape + suffix, size, alignment);
}

/** A function from a type's expression to the type. One that is not known has no size, and the device reports it. */
export function typeResolver(
  scope: Scope,
  integer: (expression: Expression | undefined) => number,
  precision: Precision,
): (expression: Expression | undefined) => Type {
  function layOutStruct({ name, fields }: Definition): Type {
    let [end, structAlignment] = [0, 1];
    const members: Type["members"] = new Map();
    for (const field of fields) {
      const type = resolve(field.type);
      const [size, alignment] = [field.attributes.get("size"), field.attributes.get("align")];
      const memberAlignment = alignment ? integer(alignment[0]) : type.alignment;
      const offset = roundUp(end, memberAlignment);
      members.set(field.name, { offset, type });
      end = offset + (size ? integer(size[0]) : type.size);
      structAlignment = Math.max(structAlignment, memberAlignment);
    }
    return { ...typeOf(`struct ${name}`, roundUp(end, structAlignment), structAlignment), members };
  }

  const declared = perDefinition((definition): Type => {
    if (definition.keyword === "struct") return layOutStruct(definition);
    return definition.keyword === "alias" ? resolve(definition.value) : typeOf(definition.name);
  });

  function resolve(expression: Expression | undefined): Type {
    if (expression?.kind !== "name") return typeOf("nothing");
    const { name, template } = expression;
    const definition = scope.find(name);
    if (definition) return declared(definition);
    if (name === "Real" || name === "Complex") return numberTypes(precision)[name];
    if (name === "array") {
      const element = resolve(template[0]);
      const { spelling, size, alignment } = element;
      const lengths = template.slice(1, 2).map(integer);
      const array = { element, stride: roundUp(size, alignment), length: lengths[0] };
      const parameters = [spelling, ...lengths.map(String)];
      return { ...typeOf(name, array.stride * (array.length ?? 1), alignment, parameters), array };
    }
    const parameters = template.slice(0, 2).map((each) => resolve(each).name);
    const size = SCALARS.includes(name) || name === "atomic" ? SCALAR_BYTES : Number.NaN;
    return numericType(name, parameters[0]) ?? typeOf(name, size, size, parameters);
  }

  return resolve;
}
