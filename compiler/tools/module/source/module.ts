/** Writes a program as a module that imports only the runtime: TypeScript, or JavaScript with its declarations. */
import { createRequire } from "node:module";
import type * as morph from "ts-morph";
import type { Program } from "../../../../runtime/program.ts";
import { cpuExtensionsOf, extensionsOf } from "../../../program/extensions.ts";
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

/** `create`, and for a program that serves the CPU its overloads and `createSync`. */
function creators(program: Program, kind: ModuleKind): morph.FunctionDeclarationStructure[] {
  const [typed, runs] = [kind !== "js", kind !== "d.ts"];
  const exported = { kind: StructureKind.Function, isExported: true, hasDeclareKeyword: !runs } as const;
  const signature = (device: string, result: string, doc?: string) => ({
    parameters: [
      { name: "device", type: typed ? device : undefined },
      { name: "options", type: typed ? "LoadOptions" : undefined, hasQuestionToken: typed },
    ],
    returnType: typed ? `Promise<${result}>` : undefined,
    docs: doc ? [`${doc}:\n\`${summaryOf(program)}\``] : [],
  });
  const onGpu = signature("GPUDevice", "Transform", "Compiles the shaders of this transform on a device");
  const loadOnGpu = `return loadFormat2(device, program, [${extensionsOf(program).join(", ")}], options);`;
  if (!program.cpu) return [{ ...exported, name: "create", ...onGpu, statements: runs ? [loadOnGpu] : undefined }];

  const forCpu = `cpuProgram, [${cpuExtensionsOf(program).join(", ")}]`;
  const either = ['GPUDevice | "cpu"', "Transform | CpuTransform"] as const;
  const onEither = signature(...either, "Makes this transform ready on a GPU or the CPU");
  const overloads = [onGpu, signature('"cpu"', "CpuTransform", "Makes this transform ready on the CPU"), onEither];
  const createSync = {
    ...exported,
    name: "createSync",
    returnType: typed ? "CpuTransform" : undefined,
    docs: ["Makes it ready on the CPU, without promises. A bundle that uses only this leaves out the shaders."],
    statements: runs ? [`return loadCpuSync(${forCpu});`] : undefined,
  };
  if (!runs) return [...overloads.map((each) => ({ ...exported, name: "create", ...each })), createSync];
  const statements = [`if (device === "cpu") return loadCpu(${forCpu}, options);`, loadOnGpu];
  const declared = typed ? { ...signature(...either), overloads } : onEither;
  return [{ ...exported, name: "create", ...declared, statements }, createSync];
}

export function moduleText(program: Program, kind: ModuleKind): string {
  const [typed, runs] = [kind !== "js", kind !== "d.ts"];
  const aliases = typed ? aliasesOf(program) : [];
  const cpuImports = program.cpu ? [...cpuExtensionsOf(program), "loadCpu", "loadCpuSync"] : [];
  const imports = [...extensionsOf(program), "loadFormat2", ...cpuImports];
  const source = runs ? programSource(program) : undefined;
  const values = source ? [...new Set([...imports, ...source.imports])].sort().map((name) => ({ name })) : [];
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
    ...creators(program, kind),
    ...(source?.constants ?? []).map(({ name, initializer }) => constant(name, initializer)),
    ...(source?.cpuExpression
      ? [constant("cpuProgram", source.cpuExpression, typed ? "Format2Program" : undefined)]
      : []),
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
