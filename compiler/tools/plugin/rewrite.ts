/** Replaces each `plan(device, CONSTANT)` and `planSync(CONSTANT)` in a source file with a program compiled now. */

import MagicString from "magic-string";
import { type CallExpression, Node, Project, type SourceFile, SyntaxKind } from "ts-morph";
import * as v from "valibot";
import { FftError, UnsupportedError } from "../../../runtime/errors.ts";
import type { Program } from "../../../runtime/program.ts";
import { melFilterbank } from "../../api/arrays/mel.ts";
import * as oneLineFunctions from "../../api/one-line/functions.ts";
import type { PlanOptions } from "../../api/plan.ts";
import { parseOptions } from "../../descriptor/options.ts";
import type { CompileOptions } from "../../index.ts";
import { nextFastLength, prevFastLength } from "../../plan/fast-length.ts";
import { cpuExtensionsOf, extensionsOf } from "../../program/extensions.ts";
import { checkedProgram } from "../module/checked-program.ts";
import { ARITHMETIC_NAMES } from "../module/settings.ts";
import { programSource } from "../module/source/literal.ts";
import { withCompactShaders } from "./compact.ts";
import { Constants } from "./constants.ts";
import type { PureFunction } from "./evaluate.ts";
import { removeBindings, type Use, usesOfPackage } from "./imports.ts";
import { describeObstacle } from "./obstacle.ts";
import { PlacedError } from "./placed-error.ts";

/** The compiler checks `target`, `gpu`, `zeroing` and `tuning` itself. */
const callOptionsSchema = v.strictObject({
  target: v.optional(v.unknown()),
  gpu: v.optional(v.unknown()),
  zeroing: v.optional(v.unknown()),
  tuning: v.optional(v.unknown()),
  arithmetic: v.optional(v.picklist(ARITHMETIC_NAMES)),
});

const PURE_FUNCTIONS = new Map<string | undefined, PureFunction>(
  Object.entries({ melFilterbank, nextFastLength, prevFastLength }),
);

/** The function that replaces `plan` or `planSync`. It is a declaration, so it is hoisted above every call. */
function loaderSource(name: string, program: Program, options: object, isSync: boolean): string {
  const { constants, expression } = programSource(program, "__fftgen.");
  const declarations = constants.map((constant) => `const ${constant.name} = ${constant.initializer};\n`).join("");
  const start = `function ${name}(device) {\n${declarations}const program = ${expression};\n`;
  const [forGpu, forCpu] = [extensionsOf, cpuExtensionsOf].map((of) => of(program).map((each) => `__fftgen.${each}`));
  if (isSync) return `${start}return __fftgen.loadCpuSync(program, [${forCpu}]);\n}\n`;
  const onCpu = `return __fftgen.loadCpu(program, [${forCpu}], ${JSON.stringify(options)});\n`;
  const onGpu = `return __fftgen.loadFormat2(device, program, [${forGpu}], ${JSON.stringify(options)});\n`;
  const body = !program.cpu ? onGpu : program.variants.length === 0 ? onCpu : `if (device === "cpu") ${onCpu}${onGpu}`;
  return `async ${start}${body}}\n`;
}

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
  const loaders = new Map<string, string>();

  const placed = (node: Node, message: string): PlacedError =>
    new PlacedError(path, file.getLineAndColumnAtPos(node.getStart()), message);
  const reportKept = ({ node, name }: Use, reason: string): void =>
    report?.(placed(node, `This \`${name}\` keeps the compiler in the bundle: ${reason}.`));
  const placedIfOurs = (node: Node, error: unknown): unknown =>
    error instanceof FftError ? placed(node, error.message) : error;

  async function compileWith(
    descriptor: unknown,
    options: unknown,
    onlyCpu: boolean,
  ): Promise<{ program: Program; loadOptions: object }> {
    const given = parseOptions("plan", callOptionsSchema, options) as PlanOptions;
    const {
      target = defaults.target,
      gpu = defaults.gpu,
      zeroing = defaults.zeroing,
      tuning = defaults.tuning,
      ...loadOptions
    } = given;
    // A call's own `target` names classes of GPU, and leaves the CPU as the plugin's options have it.
    const addsCpu = target !== defaults.target && [defaults.target].flat().includes("cpu");
    const targets = onlyCpu ? "cpu" : addsCpu ? [target ?? [], "cpu" as const].flat() : target;
    const settings = { gpu, zeroing, tuning };
    const program = await checkedProgram(descriptor, { target: targets, ...settings }).catch((error) => {
      if (onlyCpu || !(error instanceof UnsupportedError)) throw error;
      // A hook or a texture keeps this call on the GPU, though the app's others may run on the CPU.
      const classes = [targets ?? []].flat().filter((each) => each !== "cpu");
      return checkedProgram(descriptor, { target: classes.length > 0 ? classes : undefined, ...settings });
    });
    return { program: compact ? withCompactShaders(program) : program, loadOptions };
  }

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
    const { program, loadOptions } = await compileWith(descriptor, options, onlyCpu).catch((error) => {
      throw placedIfOurs(given[0], error);
    });
    if (!loaders.has(key)) {
      loaders.set(key, `__fftgen_plan${loaders.size}`);
      edited.append(`\n${loaderSource(loaders.get(key) as string, program, loadOptions, isSync)}`);
    }
    if (device) {
      edited.overwrite(call.getStart(), device.getStart(), `${loaders.get(key)}(`);
      edited.overwrite(device.getEnd(), call.getEnd(), ")");
    } else edited.overwrite(call.getStart(), call.getEnd(), `${loaders.get(key)}()`);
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
