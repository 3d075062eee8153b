import { join } from "node:path";
import type TypeScript from "typescript";

/** Gives a function that returns what `tsc --strict` would print about the project and this package. Its calls share the files that they parse. */
export function typeChecker(ts: typeof TypeScript, folder: string) {
  const parsed = new Map<string, TypeScript.SourceFile | undefined>();
  return (files: string[], given: object): string => {
    const settings = {
      strict: true,
      module: "nodenext",
      target: "es2022",
      types: [],
      ...given,
    };
    const { options, errors } = ts.convertCompilerOptionsFromJson({ ...settings, noEmit: true }, folder);
    const host = { ...ts.createCompilerHost(options), getCurrentDirectory: () => folder };
    const { getSourceFile } = host;
    host.getSourceFile = (name, ...rest) => {
      if (!parsed.has(name)) parsed.set(name, getSourceFile(name, ...rest));
      return parsed.get(name);
    };
    const program = ts.createProgram(
      files.map((file) => join(folder, file)),
      options,
      host,
    );
    // Other packages' declarations would take most of the time. A clash with one of them shows in both files.
    const ours = program.getSourceFiles().filter(({ fileName }) => !/node_modules\/(?!fftgen\/)/.test(fileName));
    const found = ours.flatMap((file) => [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
    ]);
    return ts.formatDiagnostics(
      [...errors, ...program.getOptionsDiagnostics(), ...program.getGlobalDiagnostics(), ...found],
      host,
    );
  };
}
