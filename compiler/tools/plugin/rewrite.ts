/** Replaces each `plan(device, CONSTANT)` and `planSync(CONSTANT)` in a source file with a program compiled now. */

import MagicString from "magic-string";
import { type CallExpression, Node, Project, type SourceFile, SyntaxKind } from "ts-morph";
import { FftError } from "../../../runtime/errors.ts";
import { melFilterbank } from "../../api/arrays/mel.ts";
import * as oneLineFunctions from "../../api/one-line/functions.ts";
import type { PlanOptions } from "../../api/plan.ts";
import type { CompileOptions } from "../../index.ts";
import { nextFastLength, prevFastLength } from "../../plan/fast-length.ts";
import { withCompactShaders } from "./compact.ts";
import { Constants } from "./constants.ts";
import type { PureFunction } from "./evaluate.ts";
import { removeBindings, type Use, usesOfPackage } from "./imports.ts";
import { describeObstacle } from "./obstacle.ts";
import { PlacedError } from "./placed-error.ts";
import { compileCall, replacementSource } from "./replacement.ts";

const PURE_FUNCTIONS = new Map<string | undefined, PureFunction>(
  Object.entries({ melFilterbank, nextFastLength, prevFastLength }),
);

function parseFile(code: string, path: string): SourceFile {
  const project = new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    compilerOptions: { allowJs: true, noLib: true, noResolve: true },
  });
  // The parser would drop a byte order mark, and shift every position.
  return project.createSourceFile(`source.${path.split(".").at(-1)}`, code.replace(/^\uFEFF/, " "));
}

/** `report` is told of each place that keeps the compiler in the bundle. */
export async function rewrite(
  code: string,
  path: string,
  defaults: CompileOptions = {},
  report?: (notice: PlacedError) => void,
  compact = false,
): Promise<MagicString | undefined> {
  const file = parseFile(code, path);
  const uses = usesOfPackage(file);
  const planUses = uses.filter(({ name }) => name === "plan" || name === "planSync");
  const pureCalls = new Map<Node, PureFunction>();
  for (const { name, call } of uses) {
    const pureFunction = PURE_FUNCTIONS.get(name);
    if (call && pureFunction) pureCalls.set(call, pureFunction);
  }
  const constants = new Constants(new Set(planUses.flatMap(({ call }) => call ?? [])), pureCalls);
  const edited = new MagicString(code);
  const replacements = new Map<string, string>();

  const placed = (node: Node, message: string): PlacedError =>
    new PlacedError(path, file.getLineAndColumnAtPos(node.getStart()), message);
  const reportKept = ({ node, name }: Use, reason: string): void =>
    report?.(placed(node, `This \`${name}\` keeps the compiler in the bundle: ${reason}.`));
  const placedIfOurs = (node: Node, error: unknown): unknown =>
    error instanceof FftError ? placed(node, error.message) : error;

  /** Gives the reason if the call has to stay. */
  async function replaceCall(call: CallExpression, isSync: boolean): Promise<string | undefined> {
    const given = call.getArguments();
    const device = isSync ? undefined : given.shift();
    if (Node.isSpreadElement(device) || given.length < 1 || given.length > (isSync ? 1 : 2))
      return isSync
        ? "its argument is not one descriptor"
        : "its arguments are not a device, a descriptor and any options";
    const values: unknown[] = [];
    for (const proof of given.map((argument) => constants.prove(argument))) {
      if ("obstacle" in proof) {
        const failure = constants.failureOf(proof.obstacle.node);
        if (failure) throw placedIfOurs(proof.obstacle.node, failure);
        return describeObstacle(proof.obstacle);
      }
      values.push(proof.value);
    }
    const [descriptor, options = {}] = values;
    const proven = device && constants.prove(device);
    const onlyCpu = !proven || ("value" in proven && proven.value === "cpu");
    if ((options as PlanOptions | null)?.tune !== undefined) return "`tune` plans on the user's GPU";
    const key = JSON.stringify([descriptor, options, onlyCpu, isSync]);
    const { program, loadOptions } = await compileCall(descriptor, options, defaults, onlyCpu).catch((error) => {
      throw placedIfOurs(given[0], error);
    });
    if (!replacements.has(key)) {
      replacements.set(key, `__fftgen_plan${replacements.size}`);
      const stored = compact ? withCompactShaders(program) : program;
      edited.append(`\n${replacementSource(replacements.get(key) as string, stored, loadOptions, isSync)}`);
    }
    if (device) {
      edited.overwrite(call.getStart(), device.getStart(), `${replacements.get(key)}(`);
      edited.overwrite(device.getEnd(), call.getEnd(), ")");
    } else edited.overwrite(call.getStart(), call.getEnd(), `${replacements.get(key)}()`);
    return undefined;
  }

  // Once the calls that read a constant are replaced, the bundler may drop it, and the function that made it.
  for (const call of pureCalls.keys())
    if ("value" in constants.prove(call)) edited.prependRight(call.getStart(), "/* @__PURE__ */ ");

  const replaced = new Set<Use>();
  for (const use of planUses) {
    const reason = use.call
      ? await replaceCall(use.call, use.name === "planSync")
      : "it is not called here, but handed on";
    if (reason) reportKept(use, reason);
    else replaced.add(use);
  }
  const runsHere = ({ node }: Use): boolean => !node.getFirstAncestorByKind(SyntaxKind.TypeQuery);
  for (const name of Object.keys(oneLineFunctions)) {
    const first = uses.find((use) => use.name === name && runsHere(use));
    if (first) reportKept(first, "it plans for the shape of each input. Use `plan` for a shape that is known now");
  }
  if (replaced.size === 0) return undefined;

  const stillUsed = new Set(uses.filter((use) => !replaced.has(use)).map(({ binding }) => binding));
  removeBindings(
    edited,
    file,
    new Set([...replaced].map(({ binding }) => binding).filter((each) => !stillUsed.has(each))),
  );
  return edited.append('import * as __fftgen from "fftgen/runtime";\n');
}
