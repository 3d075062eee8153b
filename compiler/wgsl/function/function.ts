/** A transform as a WGSL function, for the user's own shader. */

import { OPAQUE_PREFIX, unwrapper, wrapper } from "../../../templates/f64/opaque.ts";
import { SINGLE_LIBRARY, standalone } from "../../../templates/index.ts";
import type { Library } from "../../../templates/library.ts";
import { checkGpu, type GpuName } from "../../descriptor/gpu.ts";
import type { Problem } from "../../descriptor/problem.ts";
import { refuse } from "../../descriptor/refuse.ts";
import { hasFullAccuracy } from "../../descriptor/schema.ts";
import { limitsOf, type Target } from "../../descriptor/target.ts";
import { range } from "../../math/number-theory.ts";
import { DEVICE_MODELS } from "../../plan/devices/index.ts";
import { LOWERINGS } from "../doubles.ts";
import { link } from "../link.ts";
import { printAsFunction } from "../printer/module.ts";
import { type Declaration, declarationsOf } from "../reader/declarations.ts";
import { namesIn, tokensOf } from "../reader/tokens.ts";
import { STANDALONE_NAMES, standalonePrelude } from "../standalone.ts";
import type { FunctionBody, Level, Share } from "./body.ts";
import { checkName, prefixed } from "./names.ts";
import { batchOf, planFunction } from "./plan.ts";

export interface FunctionOptions {
  /** The function's name, and the prefix of all else that it declares. */
  name: string;
  /** Who computes one transform. Default: a workgroup. */
  level?: Level;
  /** Default: `portable`. */
  target?: Target;
  /** The family of GPUs to plan for. Default: `nvidia`. */
  gpu?: GpuName;
}

const OPAQUE_ENTRY = "fft_opaque_function";

/** In f32 the aliases are spelled out: to naga, an array of an alias is not an array of the type that it names. */
const PLAIN_TYPES = new Map([
  ["Real", "f32"],
  ["Complex", "vec2f"],
]);

const read = (code: string): Declaration[] => declarationsOf(tokensOf(code));

const elementType = ({ complex }: Share): "Real" | "Complex" => (complex ? "Complex" : "Real");

/** In f64 the caller's arrays are of the opaque types, so a second function converts them for the kernel. */
function opaqueEntry({ input, output, kernel }: FunctionBody, level: Level): string {
  const arrayType = (share: Share, prefix = ""): string => `array<${prefix}${elementType(share)}, ${share.values}>`;
  const converted = (array: string, share: Share, convert: string, prefix = ""): string =>
    `${arrayType(share, prefix)}(${range(share.values)
      .map((slot) => `${convert}(${array}[${slot}])`)
      .join(", ")})`;
  const [parameter, argument] = level === "workgroup" ? ["thread: u32, ", "thread, "] : ["", ""];
  return `fn ${OPAQUE_ENTRY}(${parameter}given: ${arrayType(input, OPAQUE_PREFIX)}) -> ${arrayType(output, OPAQUE_PREFIX)} {
  let result = ${kernel.main.name}(${argument}${converted("given", input, unwrapper(elementType(input)))});
  return ${converted("result", output, wrapper(elementType(output)), OPAQUE_PREFIX)};
}`;
}

/** The library functions that `own` needs, less the types and their conversions: the caller's shader has those. */
function libraryFor(own: Declaration[], library: Library): Declaration[] {
  const conversions = (["Real", "Complex"] as const).flatMap((type) => [wrapper(type), unwrapper(type)]);
  const linked = read(`\n\n${link(namesIn(own.flatMap(({ tokens }) => tokens)), library)}`);
  return linked.filter(
    ({ keyword, name }) => keyword !== "alias" && keyword !== "struct" && !conversions.includes(name),
  );
}

function usageOf({ pass, input, output, counts: { workgroupBytes } }: FunctionBody, level: Level): string[] {
  if (level === "invocation")
    return ["One invocation does it all, with no workgroup memory. Both arrays are in row-major order."];
  const { linesPerTile: lines, threadsPerLine: threads } = pass;
  const lane = lines > 1 ? `thread % ${threads}` : "thread";
  const ragged = [input, output].some(({ length, values }) => length !== values * threads);
  return [
    `Workgroup size: ${lines * threads}. All invocations call it together, with their local_invocation_index as thread.`,
    `Workgroup memory: ${workgroupBytes} bytes, declared here.`,
    `Data order: slot k of either array is the row-major element ${lane} + ${threads} * k${lines > 1 ? ` of transform thread / ${threads}` : ""}.`,
    ...(ragged ? ["Slots past the last element are ignored in the input, and zero in the result."] : []),
  ];
}

function constantsOf({ pass, input, output, counts: { workgroupBytes } }: FunctionBody, level: Level): string[] {
  const { linesPerTile, threadsPerLine } = pass;
  return Object.entries({
    INPUT_LENGTH: input.length,
    OUTPUT_LENGTH: output.length,
    INPUT_SLOTS: input.values,
    OUTPUT_SLOTS: output.values,
    STRIDE: threadsPerLine,
    ...(level === "workgroup" && { WORKGROUP_SIZE: linesPerTile * threadsPerLine, WORKGROUP_BYTES: workgroupBytes }),
  }).map(([name, value]) => `const ${name} = ${value}u;`);
}

export function writeFunction(
  problem: Problem,
  { name, level = "workgroup", target = "portable", gpu = "nvidia" }: FunctionOptions,
): string {
  checkName(name);
  if (level !== "invocation" && level !== "workgroup") refuse("level", 'must be "invocation" or "workgroup".');
  const full = hasFullAccuracy(problem);
  const double = problem.precision === "f64" ? LOWERINGS[full ? "full" : "fast"] : undefined;
  const body = planFunction(problem, level, limitsOf(target), DEVICE_MODELS[checkGpu(gpu)]);

  const constants = read(constantsOf(body, level).join("\n"));
  const own = read(`\n${printAsFunction(body.kernel, double?.Printer).code}${double ? opaqueEntry(body, level) : ""}`);
  const declarations = [...constants, ...libraryFor(own, double ? standalone(double.library) : SINGLE_LIBRARY), ...own];
  const preludes = double?.arithmetics.map(({ prelude }) => prelude) ?? [];
  const beside = double ? read(standalonePrelude(preludes.join(""), double.library)) : [];
  const entry = double ? OPAQUE_ENTRY : body.kernel.main.name;
  const code = prefixed(declarations, entry, name, double ? STANDALONE_NAMES : PLAIN_TYPES, beside);
  const [lines, shape] = batchOf(problem);
  const header = [
    `${name}: ${lines > 1 ? `${lines} times ` : ""}${problem.descriptor.op} of ${shape.join(" x ")} in ${problem.precision}.`,
    ...usageOf(body, level),
    ...(double
      ? [`It needs the text of f64Prelude(device${full ? ', { accuracy: "full" }' : ""}) in the same shader.`]
      : []),
  ];
  return header.map((line) => `// ${line}\n`).join("") + code;
}
