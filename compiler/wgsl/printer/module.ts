/** A whole kernel as WGSL: a compute shader, or a function for a user's own shader. */
import {
  type ArrayDeclaration,
  type FunctionDefinition,
  GROUP_INDEX,
  type Kernel,
  type TextureDeclaration,
  THREAD,
} from "../../ir/kernel.ts";
import { ExpressionPrinter, UNIFORMS } from "./expressions.ts";
import { printBody, printFunction } from "./statements.ts";

/** The class that lowers a kernel's precision. */
export type Printer = typeof ExpressionPrinter;

export interface Printed {
  /** Without the templates and the hooks that it calls. */
  code: string;
  /** What it needs from the templates. */
  templateNames: string[];
}

function printVariable(printer: ExpressionPrinter, variable: ArrayDeclaration | TextureDeclaration): string {
  const { name } = variable;
  if (variable.space === "texture") {
    const format = variable.storedFormat;
    return `var ${name}: ${format ? `texture_storage_2d_array<${format}, write>` : "texture_2d_array<f32>"};`;
  }
  if (variable.space === "constant") {
    const [type, values] = printer.constantList(variable);
    return `const ${name} = array<${type}, ${values.length}>(${values.join(", ")});`;
  }
  const element = printer.elementType(variable);
  if (variable.space === "workgroup") return `var<workgroup> ${name}: array<${element}, ${variable.length}>;`;
  return `var<storage, ${variable.writable ? "read_write" : "read"}> ${name}: array<${element}>;`;
}

/** Many kernels call the same butterflies, so each class of printer prints each once. */
const printedFunctions = new Map<Printer, WeakMap<FunctionDefinition, Printed>>();

function printCallee(printer: ExpressionPrinter, callee: FunctionDefinition): string {
  const Printer = printer.constructor as Printer;
  const known = printedFunctions.get(Printer) ?? new WeakMap<FunctionDefinition, Printed>();
  printedFunctions.set(Printer, known);
  let printed = known.get(callee);
  if (!printed) {
    const own = new Printer();
    printed = { code: printFunction(own, callee), templateNames: [...own.templateNames] };
    known.set(callee, printed);
  }
  for (const name of printed.templateNames) printer.template(name);
  return printed.code;
}

/** Puts the kernel's arrays and functions between the caller's first declarations and its `main`. */
function printModule(printer: ExpressionPrinter, kernel: Kernel, first: string[], main: string): Printed {
  const declarations = [
    ...first,
    ...kernel.arrays.map((array) => printVariable(printer, array)),
    ...kernel.functions.map((callee) => printCallee(printer, callee)),
  ];
  return { code: `${declarations.join("\n")}\n\n${main}\n`, templateNames: [...printer.templateNames] };
}

/** The uniforms are binding 0 of group 0, and the kernel's bindings follow. */
export function printShader(kernel: Kernel, Printer: Printer = ExpressionPrinter): Printed {
  const printer = new Printer();
  const bound = [
    `struct fft_Sizes { ${kernel.uniforms.map((name) => `${name}: u32`).join(", ")} }`,
    `@group(0) @binding(0) var<uniform> ${UNIFORMS}: fft_Sizes;`,
    ...kernel.bindings.map((each, place) => `@group(0) @binding(${place + 1}) ${printVariable(printer, each)}`),
  ];
  // A dispatch has a second dimension, as one alone is limited to 65535 workgroups.
  const main = `@compute @workgroup_size(${kernel.invocations})
fn ${kernel.main.name}(
  @builtin(local_invocation_index) ${THREAD}: u32,
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
) {
  let ${GROUP_INDEX} = group.x + group.y * groups.x;
${printBody(printer, kernel.main)}}`;
  return printModule(printer, kernel, bound, main);
}

/** For a kernel that has no uniforms and no bindings. */
export function printAsFunction(kernel: Kernel, Printer: Printer = ExpressionPrinter): Printed {
  const printer = new Printer();
  return printModule(printer, kernel, [], printFunction(printer, kernel.main));
}
