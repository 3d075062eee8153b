/** The exact types and the doc comments of a generated module. */
import { arrayTypeOf, idsOf, isPipeline } from "../../../../runtime/binding/job.ts";
import type { HookResource, Port, Program, Role, Size } from "../../../../runtime/program.ts";
import { isHookName } from "../../../descriptor/problem.ts";
import { propertyKey } from "./literal.ts";

export interface Alias {
  name: string;
  type: string;
  doc: string;
}

const RUNTIME_TYPES =
  /\b(BufferResource|ByteArray|(Cpu)?(Convolution|Pipeline|Stream)?Plan|HalfArray|Planar|Shaped|Texture)\b(?!:)/g;
const QUOTED = /"[^"]*"/g;

function sizeText(size: Size, nested = false): string {
  if (typeof size !== "object") return String(size);
  const [operator, left, right] = size;
  if (operator === "min" || operator === "max") return `${operator}(${sizeText(left)}, ${sizeText(right)})`;
  const text = `${sizeText(left, true)} ${operator} ${sizeText(right, true)}`;
  return operator === "/" ? `floor(${text})` : nested ? `(${text})` : text;
}

function portDoc(port: Port): string {
  const what = `${port.complex ? "Complex" : "Real"} ${port.type ? `${port.type} ` : ""}values of shape [${port.shape.map((size) => sizeText(size)).join(", ")}]`;
  if (port.texture) return `${what}, in the channels "${port.texture.channels}" of a ${port.texture.format} texture.`;
  const storage = [
    port.complex && (port.planar ? "in two planes" : "stored as re, im"),
    port.pairs && "each number a (high, low) pair",
    port.strides.length > 0 && `with strides [${port.strides.map((size) => sizeText(size)).join(", ")}]`,
    port.offset > 0 && `from element ${port.offset}`,
  ];
  return `${[what, ...storage.filter(Boolean)].join(", ")}.`;
}

/** The formats that have two kinds of typed array. */
const ARRAY_UNIONS: Record<string, string> = { f16: "HalfArray", u8: "ByteArray" };

function dataType({ precision }: Program, port: Port): string {
  const array = ARRAY_UNIONS[port.type ?? precision] ?? arrayTypeOf(precision, port).name;
  return port.texture ? "Texture" : port.planar ? `Planar<${array}>` : array;
}

function portAlias(name: string, program: Program, port?: Port): Alias {
  if (!port) return { name, type: "undefined", doc: "The `load` hook makes up the input." };
  return { name, type: dataType(program, port), doc: portDoc(port) };
}

/** What a pipeline's `run` takes or gives under a port's name. */
function namedType(program: Program, port: Port): string {
  const data = dataType(program, port);
  if (port.role !== "output") return port.shape.length === 0 && !port.texture ? `number | ${data}` : data;
  return `Shaped<${data}, [${port.shape.map((size) => (typeof size === "number" ? size : "number")).join(", ")}]>`;
}

function namedTypes(program: Program, role: Role): string {
  const fields = idsOf(program, role).map((id) => {
    const port = program.ports[id];
    return `  /** ${portDoc(port)} */\n  ${propertyKey(port.name)}: ${namedType(program, port)};\n`;
  });
  return fields.length > 0 ? `{\n${fields.join("")}}` : "Record<string, never>";
}

const pipelineAliases = (program: Program): Alias[] => [
  { name: "Inputs", type: namedTypes(program, "input"), doc: "What `run` takes." },
  { name: "Constants", type: namedTypes(program, "constant"), doc: "What `setConstants` takes." },
  { name: "Outputs", type: namedTypes(program, "output"), doc: "What `run` gives." },
  { name: "Transform", type: "PipelinePlan<Inputs, Outputs, Constants>", doc: "This pipeline, ready on one device." },
];

function resourceType({ layout }: HookResource): string {
  if (layout.buffer) return "BufferResource";
  if (layout.sampler) return "GPUSampler";
  return layout.externalTexture ? "GPUExternalTexture" : "Texture";
}

function plainAliases(program: Program): Alias[] {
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
        : `${program.stream ? "StreamPlan" : "Plan"}<Input, Output, Resources, OutputShape>`,
      doc: "This transform, ready on one device.",
    },
  ];
}

function cpuPlanType(program: Program): string {
  if (isPipeline(program)) return "CpuPipelinePlan<Inputs, Outputs, Constants>";
  if (program.ports.kernel) return "CpuConvolutionPlan<Input, Output, OutputShape, Kernel>";
  return `${program.stream ? "CpuStreamPlan" : "CpuPlan"}<Input, Output, OutputShape>`;
}

export const aliasesOf = (program: Program): Alias[] => [
  ...(isPipeline(program) ? pipelineAliases : plainAliases)(program),
  ...(program.cpu ? [{ name: "CpuTransform", type: cpuPlanType(program), doc: "The same, ready on the CPU." }] : []),
];

/** The types to import from the runtime: only those in use, since a project may forbid unused imports. */
export const runtimeTypesIn = (aliases: Alias[]): string[] =>
  [
    ...new Set([
      "LoadOptions",
      "Format2Program",
      ...aliases.flatMap(({ type }) => type.replace(QUOTED, "").match(RUNTIME_TYPES) ?? []),
    ]),
  ].sort();

/** The descriptor for a doc comment. Code and weights are left out, so no text of the user's can end the comment. */
export function summaryOf({ descriptor }: Program): string {
  const isCode = (key: string, value: unknown): boolean =>
    typeof value === "string" && (isHookName(key) || key === "source");
  const isWeights = (key: string, value: unknown): boolean =>
    Array.isArray(value) && (key === "filterbank" || value.length > 32);
  const brief = (key: string, value: unknown): unknown => (isCode(key, value) || isWeights(key, value) ? "..." : value);
  return JSON.stringify(descriptor, brief)
    .replace(/"(\w+)":/g, " $1: ")
    .replace(/,(?! )/g, ", ")
    .replace(/(?<!\{)\}/g, " }");
}
