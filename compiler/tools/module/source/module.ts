/** Writes a program as a module that imports only the runtime: TypeScript, or JavaScript with its declarations. */
import { createRequire } from "node:module";
import type * as morph from "ts-morph";
import type { Program } from "../../../../runtime/program.ts";
import { extensionsOf } from "../../../program/extensions.ts";
import { programSource } from "./literal.ts";
import { aliasesOf, runtimeTypesIn, summaryOf } from "./module-types.ts";

// `require` loads this CommonJS package in two thirds of the time, as `import` would first scan it for exports.
const { IndentationText, Project, StructureKind, VariableDeclarationKind }: typeof morph = createRequire(
  import.meta.url,
)("ts-morph");

export type ModuleKind = "ts" | "js" | "d.ts";

const project = new Project({
  useInMemoryFileSystem: true,
  skipLoadingLibFiles: true,
  manipulationSettings: { indentationText: IndentationText.TwoSpaces },
});

const BLANK_LINE = { leadingTrivia: "\n" };

function constant(name: string, initializer?: string, type?: string): morph.VariableStatementStructure {
  return {
    kind: StructureKind.VariableStatement,
    declarationKind: VariableDeclarationKind.Const,
    declarations: [{ name, type, initializer }],
    ...BLANK_LINE,
  };
}

export function moduleText(program: Program, kind: ModuleKind): string {
  const [typed, runs] = [kind !== "js", kind !== "d.ts"];
  const aliases = typed ? aliasesOf(program) : [];
  const extensions = extensionsOf(program);
  const source = runs ? programSource(program) : undefined;
  const values = source ? [...extensions, "loadFormat2", ...source.imports].sort().map((name) => ({ name })) : [];
  const types = typed ? runtimeTypesIn(aliases).map((name) => ({ name, isTypeOnly: true })) : [];
  const statements: morph.StatementStructures[] = [
    { kind: StructureKind.ImportDeclaration, moduleSpecifier: "fftgen/runtime", namedImports: [...values, ...types] },
    ...aliases.map(
      ({ name, type, doc }): morph.TypeAliasDeclarationStructure => ({
        kind: StructureKind.TypeAlias,
        isExported: true,
        name,
        type,
        docs: [doc],
        ...BLANK_LINE,
      }),
    ),
    {
      kind: StructureKind.Function,
      isExported: true,
      hasDeclareKeyword: !runs,
      name: "create",
      parameters: [
        { name: "device", type: typed ? "GPUDevice" : undefined },
        { name: "options", type: typed ? "LoadOptions" : undefined, hasQuestionToken: typed },
      ],
      returnType: typed ? "Promise<Transform>" : undefined,
      docs: [`Compiles the shaders of this transform on a device:\n\`${summaryOf(program)}\``],
      statements: runs ? [`return loadFormat2(device, program, [${extensions.join(", ")}], options);`] : undefined,
    },
    ...(source?.constants ?? []).map(({ name, initializer }) => constant(name, initializer)),
    {
      ...constant("program", source?.expression, typed ? "Format2Program" : undefined),
      isExported: true,
      hasDeclareKeyword: !runs,
      docs: ["The compiled transform as plain data, which `fftgen verify` reads."],
    },
  ];
  const file = project.createSourceFile(`module.${kind}`, { statements });
  const text = file.getFullText();
  file.forget();
  return text;
}
