/** The exact types and the doc comments of a generated module. */
import { arrayTypeOf } from "../../../../runtime/binding/job.ts";
import type { HookResource, Port, Program, Size } from "../../../../runtime/program.ts";
import { isHookName } from "../../../descriptor/problem.ts";
import { propertyKey } from "./literal.ts";

export interface Alias {
  name: string;
  type: string;
  doc: string;
}

const RUNTIME_TYPES = /\b(BufferResource|ConvolutionPlan|HalfArray|Plan|Planar|Texture)\b(?!:)/g;

function sizeText(size: Size, nested = false): string {
  if (typeof size !== "object") return String(size);
  const [operator, left, right] = size;
  if (operator === "min" || operator === "max") return `${operator}(${sizeText(left)}, ${sizeText(right)})`;
  const text = `${sizeText(left, true)} ${operator} ${sizeText(right, true)}`;
  return operator === "/" ? `floor(${text})` : nested ? `(${text})` : text;
}

function portDoc(port: Port): string {
  const what = `${port.complex ? "Complex" : "Real"} values of shape [${port.shape.map((size) => sizeText(size)).join(", ")}]`;
  if (port.texture) return `${what}, in the channels "${port.texture.channels}" of a ${port.texture.format} texture.`;
  const storage = [
    port.complex && (port.planar ? "in two planes" : "stored as re, im"),
    port.pairs && "each number a (high, low) pair",
    `with strides [${port.strides.map((size) => sizeText(size)).join(", ")}]`,
    port.offset > 0 && `from element ${port.offset}`,
  ];
  return `${[what, ...storage.filter(Boolean)].join(", ")}.`;
}

function portAlias(name: string, { precision }: Program, port?: Port): Alias {
  if (!port) return { name, type: "undefined", doc: "The `load` hook makes up the input." };
  const array = precision === "f16" ? "HalfArray" : arrayTypeOf(precision, port).name;
  return { name, type: port.texture ? "Texture" : port.planar ? `Planar<${array}>` : array, doc: portDoc(port) };
}

function resourceType({ layout }: HookResource): string {
  if (layout.buffer) return "BufferResource";
  if (layout.sampler) return "GPUSampler";
  return layout.externalTexture ? "GPUExternalTexture" : "Texture";
}

export function aliasesOf(program: Program): Alias[] {
  const fields = program.hookResources.map((resource) => `${propertyKey(resource.name)}: ${resourceType(resource)}`);
  const shape = program.ports.output.shape.map((size) => (typeof size === "number" ? size : "null"));
  return [
    portAlias("Input", program, program.ports.input),
    portAlias("Output", program, program.ports.output),
    ...(program.ports.kernel ? [portAlias("Kernel", program, program.ports.kernel)] : []),
    {
      name: "Resources",
      type: fields.length > 0 ? `{ ${fields.join("; ")} }` : "Record<string, never>",
      doc: "What the hooks declare, to pass as `resources` to `bind` or `run`.",
    },
    {
      name: "OutputShape",
      type: `readonly [${shape.join(", ")}]`,
      doc: "A `null` size is settled by `bind` or `run`.",
    },
    {
      name: "Transform",
      type: program.ports.kernel
        ? "ConvolutionPlan<Input, Output, Resources, OutputShape, Kernel>"
        : "Plan<Input, Output, Resources, OutputShape>",
      doc: "This transform, ready on one device.",
    },
  ];
}

/** The types to import from the runtime: only those in use, since a project may forbid unused imports. */
export const runtimeTypesIn = (aliases: Alias[]): string[] =>
  [...new Set(["LoadOptions", "Program", ...aliases.flatMap(({ type }) => type.match(RUNTIME_TYPES) ?? [])])].sort();

/** The descriptor for a doc comment. Hooks and weights are left out, so no text of the user's can end the comment. */
export function summaryOf({ descriptor }: Program): string {
  const brief = (key: string, value: unknown): unknown =>
    isHookName(key) || key === "filterbank" || (Array.isArray(value) && value.length > 32) ? "..." : value;
  return JSON.stringify(descriptor, brief)
    .replace(/"(\w+)":/g, " $1: ")
    .replace(/,(?! )/g, ", ")
    .replaceAll("}", " }");
}
