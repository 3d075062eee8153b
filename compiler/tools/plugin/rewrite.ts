/** Replaces each `plan(device, CONSTANT)` in a source file with a program compiled now. */

import MagicString from "magic-string";
import { type CallExpression, type ImportDeclaration, Node, Project } from "ts-morph";
import * as v from "valibot";
import { FftError } from "../../../runtime/errors.ts";
import type { Program } from "../../../runtime/program.ts";
import type { PlanOptions } from "../../api/plan.ts";
import { parseOptions } from "../../descriptor/options.ts";
import type { CompileOptions } from "../../index.ts";
import { extensionsOf } from "../../program/extensions.ts";
import { checkedProgram } from "../module/checked-program.ts";
import { ARITHMETIC_NAMES } from "../module/settings.ts";
import { programSource } from "../module/source/literal.ts";
import { Constants } from "./constants.ts";
import { UNKNOWN } from "./evaluate.ts";
import { usesOf } from "./scope.ts";

/** The compiler checks `target`, `gpu` and `tuning` itself. */
const callOptionsSchema = v.strictObject({
  target: v.optional(v.unknown()),
  gpu: v.optional(v.unknown()),
  tuning: v.optional(v.unknown()),
  arithmetic: v.optional(v.picklist(ARITHMETIC_NAMES)),
});

/** An error of ours, at the place in the user's file that caused it. */
export class PlacedError extends Error {
  readonly loc: { file: string; line: number; column: number };

  constructor(file: string, node: Node, cause: FftError) {
    const { line, column } = node.getSourceFile().getLineAndColumnAtPos(node.getStart());
    super(`${file}:${line}:${column}: ${cause.message}`);
    this.loc = { file, line, column: column - 1 };
  }
}

interface Importer {
  /** The specifier of `plan`, or the namespace. */
  binding: Node;
  uses: Node[];
}

function importersOf(declaration: ImportDeclaration): Importer[] {
  const namespace = declaration.getNamespaceImport();
  if (namespace) return [{ binding: namespace, uses: usesOf(namespace.getParentOrThrow(), namespace) }];
  const specifiers = declaration.getNamedImports().filter((specifier) => specifier.getName() === "plan");
  return specifiers.map((binding) => ({
    binding,
    uses: usesOf(binding, binding.getAliasNode() ?? binding.getNameNode()),
  }));
}

function callAt(use: Node, { binding }: Importer): CallExpression | undefined {
  const member = use.getParent();
  const callee = Node.isImportSpecifier(binding)
    ? use
    : Node.isPropertyAccessExpression(member) && member.getName() === "plan"
      ? member
      : undefined;
  const call = callee?.getParent();
  return Node.isCallExpression(call) && call.getExpression() === callee ? call : undefined;
}

/** The function that replaces `plan`. It is a declaration, so it is hoisted above every call. */
function loaderSource(name: string, program: Program, options: object): string {
  const { constants, expression } = programSource(program, "__fftgen.");
  const declarations = constants.map((constant) => `const ${constant.name} = ${constant.initializer};\n`).join("");
  const extensions = extensionsOf(program).map((extension) => `__fftgen.${extension}`);
  return `async function ${name}(device) {\n${declarations}return __fftgen.loadFormat2(device, ${expression}, [${extensions}], ${JSON.stringify(options)});\n}\n`;
}

function removeBinding(edited: MagicString, declaration: ImportDeclaration, binding: Node): void {
  const others = declaration.getNamedImports().filter((specifier) => specifier !== binding);
  const kept =
    others.length > 0 ? `import { ${others.map((specifier) => specifier.getText()).join(", ")} } from "fftgen";` : "";
  edited.overwrite(
    declaration.getStart(),
    declaration.getEnd(),
    others.every((specifier) => specifier.isTypeOnly())
      ? kept.replace(/type /g, "").replace("import", "import type")
      : kept,
  );
}

export async function rewrite(
  code: string,
  path: string,
  defaults: CompileOptions = {},
): Promise<MagicString | undefined> {
  const project = new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    compilerOptions: { allowJs: true, noLib: true, noResolve: true },
  });
  // The parser would drop a byte order mark, and shift every position.
  const file = project.createSourceFile(`source.${path.split(".").at(-1)}`, code.replace(/^\uFEFF/, " "));
  const imports = file
    .getImportDeclarations()
    .filter((declaration) => declaration.getModuleSpecifierValue() === "fftgen");
  const importers = imports.flatMap((declaration) =>
    importersOf(declaration).map((importer) => ({ ...importer, declaration })),
  );
  const calls = new Set<Node | undefined>(
    importers.flatMap((importer) => importer.uses.map((use) => callAt(use, importer))),
  );
  const constants = new Constants((call) => calls.has(call));
  const edited = new MagicString(code);
  const loaders = new Map<string, string>();

  async function compileWith(
    descriptor: unknown,
    options: unknown,
  ): Promise<{ program: Program; loadOptions: object }> {
    const given = parseOptions("plan", callOptionsSchema, options) as PlanOptions;
    const { target = defaults.target, gpu = defaults.gpu, tuning = defaults.tuning, ...loadOptions } = given;
    return { program: await checkedProgram(descriptor, { target, gpu, tuning }), loadOptions };
  }

  async function compileCall(call: CallExpression): Promise<boolean> {
    const [device, described, optional, ...surplus] = call.getArguments();
    const [descriptor, options = {}] = [constants.valueOf(described), optional && constants.valueOf(optional)];
    const hasOddArguments = Node.isSpreadElement(device) || surplus.length > 0;
    if (descriptor === UNKNOWN || options === UNKNOWN || hasOddArguments) return false;
    // Tuning needs the compiler in the page.
    if ((options as PlanOptions | null)?.tune !== undefined) return false;
    const key = JSON.stringify([descriptor, options]);
    const { program, loadOptions } = await compileWith(descriptor, options).catch((error) => {
      throw error instanceof FftError ? new PlacedError(path, described, error) : error;
    });
    if (!loaders.has(key)) {
      loaders.set(key, `__fftgen_plan${loaders.size}`);
      edited.append(`\n${loaderSource(loaders.get(key) as string, program, loadOptions)}`);
    }
    edited.overwrite(call.getStart(), device.getStart(), `${loaders.get(key)}(`);
    edited.overwrite(device.getEnd(), call.getEnd(), ")");
    return true;
  }

  for (const importer of importers) {
    let remaining = importer.uses.length;
    for (const use of importer.uses) {
      const call = callAt(use, importer);
      if (call && (await compileCall(call))) remaining--;
    }
    if (remaining === 0) removeBinding(edited, importer.declaration, importer.binding);
  }
  return loaders.size > 0 ? edited.append('import * as __fftgen from "fftgen/runtime";\n') : undefined;
}
