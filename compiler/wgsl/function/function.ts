/** A transform as a WGSL function, for the user's own shader. */
import { link, standaloneDoubles } from "../../../templates/index.ts";
import type { Problem } from "../../descriptor/problem.ts";
import { refuse } from "../../descriptor/refuse.ts";
import { limitsOf, type Target } from "../../descriptor/target.ts";
import { doubleSupport } from "../doubles.ts";
import type { FunctionBody, Share } from "./body.ts";
import { checkName, prefixed } from "./names.ts";
import { batchOf, type Level, planFunction } from "./plan.ts";

export interface FunctionOptions {
  /** The function's name, and the prefix of all else that it declares. */
  name: string;
  /** Who computes one transform. Default: a workgroup. */
  level?: Level;
  /** Default: `portable`. */
  target?: Target;
}

const ENTRY_NAME = "fft_function";

/** To naga, an array of an alias is not an array of its type, and the caller's are of plain types. */
const withoutAliases = (code: string): string =>
  code
    .replace(/^alias .*\n/gm, "")
    .replace(/\bComplex\b/g, "vec2f")
    .replace(/\bReal\b/g, "f32");

function usageOf({ pass, input, output, workgroupBytes }: FunctionBody, level: Level): string[] {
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

function constantsOf({ pass, input, output, workgroupBytes }: FunctionBody, level: Level): string[] {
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
  { name, level = "workgroup", target = "portable" }: FunctionOptions,
): string {
  checkName(name);
  if (level !== "invocation" && level !== "workgroup") refuse("level", 'must be "invocation" or "workgroup".');
  const double = problem.precision === "f64";
  const body = planFunction(problem, level, limitsOf(target));

  const typeOf = (share: Share): string => `array<${share.complex ? "Complex" : "Real"}, ${share.values}>`;
  const parameters = `${level === "workgroup" ? "thread: u32, " : ""}values: ${typeOf(body.input)}`;
  const own = `${body.declarations.join("\n")}

fn ${ENTRY_NAME}(${parameters}) -> ${typeOf(body.output)} {
  var result: ${typeOf(body.output)};
${body.statements}
  return result;
}
`;
  const linked = double ? standaloneDoubles(own) + own : withoutAliases(link(own, "f32") + own);
  const preludes = double ? doubleSupport().arithmetics.map(({ prelude }) => prelude) : [];
  const [lines, shape] = batchOf(problem);
  const header = [
    `${name}: ${lines > 1 ? `${lines} times ` : ""}${problem.descriptor.op} of ${shape.join(" x ")} in ${problem.precision}.`,
    ...usageOf(body, level),
    ...(double ? ["It needs the text of f64Prelude(device) in the same shader."] : []),
  ];
  const code = `${constantsOf(body, level).join("\n")}\n\n${linked}`;
  const beside = double ? preludes.join("") + standaloneDoubles() : "";
  return `${header.map((line) => `// ${line}\n`).join("")}${prefixed(code, ENTRY_NAME, name, beside)}`;
}
